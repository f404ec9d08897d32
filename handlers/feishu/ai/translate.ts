import { requireField } from "../../../src/handler/required_field.ts";
import type { Handler } from "../types.ts";

const MAX_CHARACTERS = 1000;
/** Split points in order of preference: after a line, a sentence or a word. */
const SPLIT_PATTERNS = [/^[^]*\n/, /^[^]*(?:[。！？]|[.!?]\s)/, /^[^]*\s/];

/** Splits `text` into chunks of at most `MAX_CHARACTERS`. Their concatenation equals `text`. */
export function splitText(text: string): string[] {
  const chunks: string[] = [];
  let rest = text;
  while (rest.length > MAX_CHARACTERS) {
    const head = rest.slice(0, MAX_CHARACTERS).replace(/[\ud800-\udbff]$/, "");
    const chunk = SPLIT_PATTERNS.map((pattern) =>
      pattern.exec(head)?.[0] ?? ""
    ).find(({ length }) => length > head.length / 3) ?? head;
    chunks.push(chunk);
    rest = rest.slice(chunk.length);
  }
  return [...chunks, rest];
}

export const translateText: Handler<"ai.translate_text"> = async (
  { text, from: sourceLanguage, to, glossary },
  context,
) => {
  const { call } = context;
  const [sample] = splitText(text.trim());
  const from = sourceLanguage ??
    requireField(
      (await call("translation.v1.text.detect", { body: { text: sample } })).language,
      "language",
      "Pass the source language as from.",
    );
  if (from === to) {
    // Detection returns an ISO 639-1 code, which does not distinguish `zh-Hant` from `zh`.
    if (!sourceLanguage) context.tip(`The text was detected as ${to} and is unchanged. If that is wrong, pass from.`);
    return { from, text };
  }
  const translatedChunks: string[] = [];
  for (const chunk of splitText(text)) {
    const trimmedChunk = chunk.trim();
    const body = { source_language: from, target_language: to, text: trimmedChunk, glossary };
    const result = trimmedChunk &&
      requireField((await call("translation.v1.text.translate", { body })).text, "text", "Retry the translation.");
    translatedChunks.push(chunk.replace(trimmedChunk, () => result));
  }
  return { from, text: translatedChunks.join("") };
};
