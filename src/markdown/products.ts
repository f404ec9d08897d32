/**
 * Distinguishes the multiplication signs in `长*宽*高` from the emphasis in `这是*重点*内容`. CommonMark reads both as
 * emphasis. Asterisks inside a word are text, which loses no character, unless the words around them are prose.
 * @module
 */
import { matchAt, truncateText } from "../utils/text.ts";

/** A caller may reject a match and retry at each later asterisk, so this bound keeps parsing linear. */
const MAX_FACTORS = 16;
/** An asterisk and a factor, between two other factors. A factor cannot contain markup. */
const INNER_FACTOR =
  /(?<=[\p{L}\p{N}%)）])\*(?! )(?:[\p{L}\p{N} .%+/=^()（）-]|_(?=[a-z\d])){1,40}(?<! )(?=\*[\p{L}\p{N}(（])/iuy;
/** The particles, adverbs and verbs that precede an emphasized phrase, and that do not end the name of a quantity. */
const PROSE_BEFORE =
  /(?:[是的很最不也都就在把被了和与或于到这那共须\p{sc=Hiragana}]|(?<![申邀])请|注意|务必|非常|特别|一定|需要|不要|这个|一个|参见|详见|点击)$/u;
const PROSE_AFTER = /^(?:[的了是吗呢吧和与或\p{sc=Hiragana}]|之[前后内]|以[前后内上下])/u;
/** The words that are commonly emphasized and are not quantities. */
const EMPHASIZED_WORD =
  /^(?:重点|重要|必须|务必|一定|非常|特别|立即|尽快|禁止|严禁|切勿|请勿|所有|全部|不[要能得可会是]?|[仅只未])$/;

/** Returns the tip for the `products` of a parsed text, which must not be empty. */
export const formatProductTip = (products: readonly string[]): string =>
  `Asterisks inside a word were kept as text: ${
    truncateText(products.join(", "))
  }. If italics were meant, write <i>…</i>.`;

/** Returns the product whose first asterisk is at `start`, from that asterisk up to and including its last one. */
export function matchProduct(text: string, start: number): string | undefined {
  const factor = matchAt(INNER_FACTOR, text, start)?.[0];
  if (!factor) return;
  let lastIndex = start + factor.length;
  const isProse = PROSE_BEFORE.test(text.slice(Math.max(start - 2, 0), start)) ||
    EMPHASIZED_WORD.test(factor.slice(1)) || PROSE_AFTER.test(text.slice(lastIndex + 1, lastIndex + 3));
  if (isProse) return;
  for (let count = 1; count < MAX_FACTORS; count++) {
    const nextFactor = matchAt(INNER_FACTOR, text, lastIndex)?.[0];
    if (!nextFactor) break;
    lastIndex += nextFactor.length;
  }
  return text.slice(start, lastIndex + 1);
}
