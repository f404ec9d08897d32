/**
 * The block syntax that CommonMark lacks: math, footnote definitions, and HTML that may contain blank lines.
 * @module
 */
import type { RuleBlock, StateBlock } from "markdown-exit/core";

const getLine = (state: StateBlock, line: number): string =>
  state.src.slice(state.bMarks[line] + state.tShift[line], state.eMarks[line]);

const isIndentedCode = (state: StateBlock, line: number): boolean => state.sCount[line] - state.blkIndent >= 4;

interface DelimitedSyntax {
  tokenType: string;
  opener: RegExp;
  closer: RegExp;
  allowsBlankLines: boolean;
}

/** Returns a rule for the lines from `opener` to `closer`. Without a closer, the opener is ordinary text. */
function createDelimitedRule({ tokenType, opener, closer, allowsBlankLines }: DelimitedSyntax): RuleBlock {
  /** Where the last failed search ended. No line is searched twice, so that parsing takes linear time. */
  const searchEnds = new WeakMap<StateBlock, number>();
  return (state, startLine, endLine, isSilent) => {
    if (isIndentedCode(state, startLine) || startLine < (searchEnds.get(state) ?? 0)) return false;
    const prefix = opener.exec(getLine(state, startLine))?.[0];
    if (!prefix) return false;
    let line = startLine;
    while (!closer.test(getLine(state, line).slice(line === startLine ? prefix.length : 0))) {
      line++;
      if (line < endLine && (state.isEmpty(line) ? allowsBlankLines : state.sCount[line] >= state.blkIndent)) continue;
      searchEnds.set(state, line);
      return false;
    }
    if (isSilent) return true;
    state.line = line + 1;
    const token = state.push(tokenType, "", 0);
    token.content = state.getLines(startLine, state.line, state.blkIndent, false).trim();
    token.map = [startLine, state.line];
    token.children = [];
    return true;
  };
}

export const tokenizeMathBlock: RuleBlock = createDelimitedRule({
  tokenType: "math_block",
  opener: /^\$\$(?!\$|.*\$\$)/,
  closer: /^(?:[^$]|\\\$)*\$\$\s*$/,
  allowsBlankLines: false,
});

/** The token is inline content, so that text after the comment on its last line is kept. */
export const tokenizeComment: RuleBlock = createDelimitedRule({
  tokenType: "inline",
  opener: /^<!(?=--)(?!.*-->\s*\S)/,
  closer: /-->/,
  allowsBlankLines: true,
});

export const tokenizePreformatted: RuleBlock = createDelimitedRule({
  tokenType: "preformatted",
  opener: /^<pre(?=[\s>])/i,
  closer: /<\/pre>/i,
  allowsBlankLines: true,
});

/** A definition that nothing references is ordinary text. */
export function tokenizeFootnote(state: StateBlock, startLine: number, endLine: number, isSilent: boolean): boolean {
  const [prefix, label] = /^\[\^([^\s[\]]+)\]:[ \t]*/.exec(getLine(state, startLine)) ?? [];
  if (!prefix || isIndentedCode(state, startLine)) return false;
  if (!(state.env.footnoteReferences as Set<string>).has(label.toLowerCase())) return false;
  if (isSilent) return true;
  (state.env.footnotes as Set<string>).add(label.toLowerCase());
  const token = state.push("footnote_open", "", 1);
  const { bMarks, tShift, sCount } = state;
  const savedOffsets = [bMarks[startLine], tShift[startLine], sCount[startLine]];
  state.blkIndent += 4;
  bMarks[startLine] += tShift[startLine] + prefix.length;
  [tShift[startLine], sCount[startLine]] = [0, state.blkIndent];
  state.md.block.tokenize(state, startLine, endLine);
  state.blkIndent -= 4;
  [bMarks[startLine], tShift[startLine], sCount[startLine]] = savedOffsets;
  token.info = label;
  token.map = [startLine, state.line];
  state.push("footnote_close", "", -1);
  return true;
}

/**
 * Ends a list item's paragraph at an indented `2.`, as when an item is nested and keeps its number. CommonMark lets
 * only `1.` interrupt a paragraph, and would join the two items.
 */
export const startsNestedList: RuleBlock = (state, line, _endLine, isSilent) =>
  isSilent && state.listIndent >= 0 && state.sCount[line] >= state.blkIndent && !isIndentedCode(state, line) &&
  /^\d{1,2}[.)] +\S/.test(getLine(state, line));
