/**
 * The inline syntax that differs from CommonMark: CJK emphasis, bare URLs, math and footnote references.
 * @module
 */
import { StateInline } from "markdown-exit/core";
import { matchAt } from "../utils/text.ts";
import { matchProduct } from "./products.ts";

const CJK = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\u3001-\u303f\uff01-\uff65]/u;
const CLOSING_PUNCTUATION = /[\s,.;:!?，。；：、！？\p{Pe}]/u;
const OPENING_PUNCTUATION = /[\s\p{Ps}]/u;

/** The characters that a bare URL may contain. Punctuation outside ASCII ends it. */
const URL_CHARACTER = /[\p{L}\p{N}\p{M}_\-.~:/?#@!$&+,;=%()[\]]/u;
/** The rest of a path segment, if an extension or another segment follows it. */
const SEGMENT_CONTINUATION = /[\p{L}\p{N}_%-]{1,200}(?:\.[a-z\d]|[/?]\w)/iuy;
/** The rest of a query's name or value, if a value or another parameter follows it. */
const QUERY_CONTINUATION = /[\p{L}\p{N}_%+.-]{1,200}(?:=|&[\w.-]{1,40}=)/uy;
/** The start of a value that is free text, as in `?q=2027年预算`. */
const SEARCH_VALUE = /(?<=[?&](?:q|query|wd|kw|word|keywords?|search|title|name)=[\w%.+-]{1,40})/iy;
const CLOSED_WORD = /[\p{L}\p{N}]{1,40}\*(?![*\p{L}\p{N}])/uy;
const LATER_ASTERISK = /[^*\n]{0,200}\*(?!\*)/y;
const SINGLE_DOLLAR_MATH = /\$`([^`$\n]+)`\$|\$(?!\s)((?:[^\\$`\n]|\\[^$\n]|\\\$(?=\d))+)(?<!\s)\$(?![\w$])/y;
/** The `*` in `10cm*20cm` or `签字笔*10`. */
const MULTIPLICATION_SIGN = /(?<=[\p{L}\p{N}])\*\d/uy;
/** Emphasis that resembles a multiplication, as in `共*3天*。`. */
const EMPHASIZED_NUMBER = /\*[\p{L}\p{N}.%]{1,20}\*(?![\d*])/uy;
/** A `*` inside a word, if the next one is inside a word of another clause or term, as in `张*三、李*四`. */
const UNPAIRED_ASTERISK = /(?<=[\p{L}\p{N}])\*[\p{L}\p{N}]{1,20}[，、；=+][^*\n]{0,20}[\p{L}\p{N}]\*[\p{L}\p{N}]/uy;
/** A drive or UNC path from its first backslash, whose separators are not escaped. */
const WINDOWS_PATH = /(?:(?<=(?<![a-z\d])[a-z]:)|\\\\[\w.-]{1,63})\\[\p{L}\p{N}][^\s，。；：、|<>"`[\]]*/iuy;
const FOOTNOTE_REFERENCE = /\[\^([^\s[\]]+)\]/y;

export class DialectInlineState extends StateInline {
  /** The range of the last Windows path in `src`. */
  pathRange: [start: number, end: number] = [0, 0];
  /** Whether an earlier `*` may have opened emphasis that is not closed yet. */
  isEmphasisOpen = false;

  override scanDelims(start: number, canSplitWord: boolean): ReturnType<StateInline["scanDelims"]> {
    const run = this.#classifyRun(start, canSplitWord);
    if (this.src[start] === "*" && run.length % 2 === 1) {
      this.isEmphasisOpen = this.isEmphasisOpen ? !run.can_close : run.can_open;
    }
    return run;
  }

  /**
   * CommonMark ignores a delimiter between punctuation and a letter, as in `**注意：**请`, which is common in languages
   * without spaces. It also reads `2*3*4` and `__init__.py` as emphasis.
   */
  #classifyRun(start: number, canSplitWord: boolean): ReturnType<StateInline["scanDelims"]> {
    const run = super.scanDelims(start, canSplitWord);
    const end = start + run.length;
    const before = [...this.src.slice(Math.max(start - 2, 0), start)].at(-1) ?? " ";
    const [after = " "] = this.src.slice(end, Math.min(end + 2, this.posMax));
    if (!canSplitWord) return /^\.[a-z]/.test(this.src.slice(end, end + 2)) ? { ...run, can_close: false } : run;
    if (this.src[start] === "*" && /^\d\d$/.test(before + after)) return { ...run, can_open: false, can_close: false };
    if (matchAt(UNPAIRED_ASTERISK, this.src, start)) return { ...run, can_open: false };
    if (matchAt(MULTIPLICATION_SIGN, this.src, start) && !matchAt(EMPHASIZED_NUMBER, this.src, start)) {
      return { ...run, can_open: false };
    }
    const isCjk = CJK.test(before + after);
    const endsLabel = run.length === 2 && before === ":";
    return {
      length: run.length,
      can_open: run.can_open || (isCjk && !CLOSING_PUNCTUATION.test(after)),
      can_close: run.can_close || ((isCjk || endsLabel) && !OPENING_PUNCTUATION.test(before)),
    };
  }
}

/** Keeps the asterisks of a product such as `a*b*c`. The token's `info` has them with one character of each side. */
export function tokenizeProduct(inlineState: StateInline, isSilent: boolean): boolean {
  const state = inlineState as DialectInlineState;
  const { src, pos } = state;
  const product = !isSilent && src[pos] === "*" && matchProduct(src, pos);
  if (!product || pos + product.length > state.posMax) return false;
  // In `*甲*及*乙*`, the inner asterisks pair with the outer ones.
  const end = pos + product.length;
  if (state.delimiters.length > 0 && matchAt(CLOSED_WORD, src, end)) return false;
  if (state.isEmphasisOpen && matchAt(LATER_ASTERISK, src, src.indexOf("*", pos + 1) + 1)) return false;
  Object.assign(state.push("product", "", 0), { content: product, info: src.slice(pos - 1, end + 1).toWellFormed() });
  state.pos = end;
  return true;
}

/** Keeps a backslash in a Windows path, which CommonMark drops before punctuation, as in `D:\资料\_备份`. */
export function tokenizePathSeparator(inlineState: StateInline, isSilent: boolean): boolean {
  const state = inlineState as DialectInlineState;
  const { src, pos, pathRange: [start, end] } = state;
  if (src[pos] !== "\\") return false;
  if (pos < start || pos >= end) {
    const path = matchAt(WINDOWS_PATH, src, pos);
    if (!path) return false;
    state.pathRange = [pos, pos + path[0].length];
  }
  // A backslash at the end of a line is a hard break, and one before `|`, `[` or `<` is an escape.
  if (/[\n|<>"`[\]]/.test(src[pos + 1] ?? "")) return false;
  if (!isSilent) state.pending += "\\";
  state.pos++;
  return true;
}

/** Prose follows a URL without a space, so CJK at `index` must start a segment or value, or precede more of the URL. */
function continuesUrl(text: string, index: number, isQuery: boolean): boolean {
  if (!isQuery) return text[index - 1] === "/" || matchAt(SEGMENT_CONTINUATION, text, index) !== null;
  return /[=?#&/+:-]/.test(text[index - 1]) ||
    [QUERY_CONTINUATION, SEARCH_VALUE].some((pattern) => matchAt(pattern, text, index));
}

/** Returns the index after the bare URL whose host starts at `start`. */
function findUrlEnd(text: string, start: number, limit: number): number {
  let part: "host" | "path" | "query" = "host";
  let isCjkSegment = false;
  let bracketDepth = 0;
  let end = start;
  for (; end < limit && URL_CHARACTER.test(text[end]) && !text.startsWith("~~", end); end++) {
    const character = text[end];
    if (part === "host" && /[^\w.:@%-]/.test(character) && !"/?#".includes(character)) {
      if (text[start] !== "[" || !"[]".includes(character)) break;
    }
    if ("?#".includes(character)) [part, isCjkSegment] = ["query", false];
    else if (character === "/" && part !== "query") [part, isCjkSegment] = ["path", false];
    else if (character === (part === "query" ? "&" : ".")) isCjkSegment = false;
    else if (character === "[" && part === "path") break;
    else if ("([".includes(character)) bracketDepth++;
    else if (")]".includes(character) && --bracketDepth < 0) break;
    else if (",;!".includes(character) && part === "query") isCjkSegment = false;
    else if (CJK.test(character) && !isCjkSegment) {
      isCjkSegment = continuesUrl(text, end, part === "query");
      if (!isCjkSegment) break;
    }
  }
  while (end > start && /[?!.,:;_~([]/.test(text[end - 1])) end--;
  return end;
}

/** Runs at the colon of a URL, when its scheme is already pending text. */
export function tokenizeBareUrl(state: StateInline, isSilent: boolean): boolean {
  const { src, pos } = state;
  if (isSilent || state.linkLevel > 0 || !src.startsWith("://", pos)) return false;
  const scheme = /https?$/.exec(src.slice(Math.max(pos - 5, 0), pos))?.[0];
  if (!scheme || state.pending.length < scheme.length) return false;
  const end = findUrlEnd(src, pos + 3, state.posMax);
  if (end === pos + 3) return false;
  const url = scheme + src.slice(pos, end);
  state.pending = state.pending.slice(0, -scheme.length);
  state.push("link_open", "a", 1).attrs = [["href", url]];
  state.push("text", "", 0).content = url;
  state.push("link_close", "a", -1);
  state.pos = end;
  return true;
}

/** Returns the TeX at `start` and the index after its closing delimiter, unless the dollar signs are prices or variables. */
function matchMath(text: string, start: number): [tex: string, end: number] | undefined {
  if (text[start + 1] === "$") {
    const closerIndex = text.indexOf("$$", start + 2);
    const tex = closerIndex < 0 ? "" : text.slice(start + 2, closerIndex).trim();
    return tex && !tex.startsWith("$") ? [tex, closerIndex + 2] : undefined;
  }
  const match = matchAt(SINGLE_DOLLAR_MATH, text, start);
  if (!match || /[a-z\d$]/i.test(text[start - 1] ?? "")) return;
  const tex = match[1] ?? match[2];
  const end = start + match[0].length;
  const isVariable = "({".includes(tex[0]) && text[end] === tex[0];
  const isProse = !tex.includes("\\") && (tex.includes("](") || /^[\d.,]+ [a-z]{2}|^[,;，。、)）]/i.test(tex) ||
    (/^\d/.test(tex) && CJK.test(tex)));
  return isVariable || isProse || tex.includes("://") ? undefined : [tex, end];
}

export function tokenizeMath(state: StateInline, isSilent: boolean): boolean {
  const match = state.src[state.pos] === "$" && matchMath(state.src, state.pos);
  if (!match || match[1] > state.posMax) return false;
  if (!isSilent) state.push("math_inline", "", 0).content = match[0];
  state.pos = match[1];
  return true;
}

export function tokenizeFootnoteReference(state: StateInline, isSilent: boolean): boolean {
  const match = !isSilent && matchAt(FOOTNOTE_REFERENCE, state.src, state.pos);
  if (!match || !(state.env.footnotes as Set<string> | undefined)?.has(match[1].toLowerCase())) return false;
  state.push("footnote_reference", "", 0).content = match[1];
  state.pos += match[0].length;
  return true;
}
