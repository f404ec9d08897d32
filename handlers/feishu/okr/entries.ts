/**
 * Codecs that add an OKR entry's text and owner to the approval prompt, where an id alone is not informative.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Resolved } from "../../../src/handler/context.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Codec, Context } from "../types.ts";
import { type RichText, toPlainTexts } from "./text.ts";

interface Entry {
  content?: RichText;
  owner?: { user_id?: string };
}

async function resolveEntry(
  id: string,
  fetchEntry: () => Promise<Entry | undefined>,
  context: Context<"contact.v3.user.batch">,
): Promise<Resolved<string>> {
  if (!/^\d+$/.test(id)) {
    throw invalid(`"${truncateText(id)}" is not an OKR id.`, "okr.list_objectives returns the ids.");
  }
  const entry = await loadForPreview(fetchEntry, context);
  if (!entry) return { value: id };
  const [text] = await toPlainTexts([entry.content], context);
  const ownerId = entry.owner?.user_id ?? "";
  const owner = (await lookUpUserNames([ownerId], context)).get(ownerId);
  return { value: id, shown: owner ? { label: "owned_entry", values: { text, owner } } : { id, name: text } };
}

export const objectiveCodec: Codec<"objective"> = (objective_id, context) => {
  const fetchEntry = async (): Promise<Entry | undefined> =>
    (await context.call("okr.v2.okrObjective.get", { path: { objective_id } })).objective;
  return resolveEntry(objective_id, fetchEntry, context);
};

export const keyResultCodec: Codec<"keyResult"> = (key_result_id, context) => {
  const fetchEntry = async (): Promise<Entry | undefined> =>
    (await context.call("okr.v2.okrKeyResult.get", { path: { key_result_id } })).key_result;
  return resolveEntry(key_result_id, fetchEntry, context);
};
