import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Codec, View } from "../types.ts";

export const ailyAppCodec: Codec<"ailyApp"> = (input) => {
  const id = /^(?:https?:\/\/[^/]+\/ai\/([\w-]+)|([\w-]+)$)/.exec(input)?.slice(1).find(Boolean);
  if (id) return { value: id };
  throw invalid(
    `"${truncateText(input)}" is not an Aily app's link or id.`,
    "The id follows /ai/ in the app's URL.",
  );
};

/** Selects the `zh_cn` variant of each localized text, or else the first non-empty one. */
export const ailyTextView: View<"AilyText"> = (texts) =>
  texts.map((text) => text.zh_cn || Object.values(text).find(Boolean));
