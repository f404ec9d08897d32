/**
 * Applies an edit of a block's text to its stored elements, so that unchanged characters keep every attribute.
 * @module
 */
import { alignEnds, alignSequences, listGaps, type Pair, splitWords } from "../../../src/utils/sequence_diff.ts";
import type { Element, TextStyle } from "./blocks.ts";
import { parseInlineMarkdown } from "./markdown/parse.ts";
import { createTextRun } from "./markdown/parse_text.ts";
import { renderText } from "./markdown/render_text.ts";

type Style = TextStyle & Record<string, unknown> & { comment_ids?: string[] };

/** One code point of a text run, or one other `element`, whose `key` is its Markdown. */
interface Character {
  key: string;
  style: Style;
  element?: Element;
}

/** Returns the style of `edited`, given the style that it has in the document or inherits there. */
type StyleMerger = (storedStyle: Style, edited: Character) => Style;

/** Represents a non-text element, such as a mention, so that no match spans it. Arguments cannot contain it. */
export const NON_TEXT_SENTINEL = "\0";
const MARKDOWN_STYLES = ["bold", "italic", "strikethrough", "underline", "inline_code", "link"];

const isSameValue = (a: unknown, b: unknown): boolean => JSON.stringify(a || null) === JSON.stringify(b || null);
const keepStoredStyle: StyleMerger = (style) => style;

/** Returns the ids of the comments that are anchored in `elements`. */
export const listCommentIds = (elements: readonly Element[] = []): string[] =>
  elements.flatMap((element) =>
    Object.values(element).flatMap((value) => value?.text_element_style?.comment_ids ?? [])
  );

/** Markdown shows a document mention as a link, so a link that is in `mentions` becomes that mention again. */
function splitCharacters(elements: readonly Element[], mentions?: ReadonlyMap<string, Element>): Character[] {
  return elements.flatMap((element): Character[] => {
    const { text_run: run } = element;
    if (!run) return [{ key: NON_TEXT_SENTINEL + renderText([element]), style: {}, element }];
    const style = run.text_element_style ?? {};
    const mention = style.link && mentions?.get(renderText([createTextRun(run.content, { link: style.link })]));
    return mention ? splitCharacters([mention]) : [...run.content].map((key) => ({ key, style: style as Style }));
  });
}

function joinCharacters(characters: readonly Character[]): Element[] {
  const elements: Element[] = [];
  characters.forEach(({ key, style, element }, index) => {
    const previous = characters[index - 1];
    const lastRun = elements.at(-1)?.text_run;
    if (element) elements.push(element);
    else if (lastRun && (previous.style === style || isSameValue(previous.style, style))) lastRun.content += key;
    else elements.push(createTextRun(key, style));
  });
  return elements.length > 0 ? elements : [createTextRun("")];
}

function groupIntoWords(characters: readonly Character[]): { key: string; characters: Character[] }[] {
  const text = characters.map(({ key, element }) => element ? NON_TEXT_SENTINEL : key.toWellFormed()).join("");
  let end = 0;
  return splitWords(text).map((word) => {
    const members = characters.slice(end, end += [...word].length);
    return { key: members.map(({ key }) => key).join(""), characters: members };
  });
}

/** Returns the attributes that all of `characters` have. */
function getSharedStyle(characters: readonly Character[]): Style {
  const [first = {}, ...rest] = new Set(characters.map(({ style }) => style));
  return Object.fromEntries(
    Object.entries(first).filter(([name, value]) => rest.every((style) => isSameValue(style[name], value))),
  );
}

/** Returns the most frequent style of `replaced`, with the comments that no character in `keptCommentIds` retains. */
function getReplacementStyle(replaced: readonly Character[], keptCommentIds: ReadonlySet<string>): Style {
  const groups = [...Map.groupBy(replaced, ({ style }) => style).values()];
  const [{ style }] = groups.reduce((largest, group) => group.length > largest.length ? group : largest);
  const orphanedIds = groups.flatMap(([{ style }]) => style.comment_ids ?? []).filter((id) => !keptCommentIds.has(id));
  if (orphanedIds.length === 0) return style;
  return { ...style, comment_ids: [...new Set([...style.comment_ids ?? [], ...orphanedIds])] };
}

/** Aligns whole words, and then the common prefix and suffix of each replaced range of words. */
function alignCharacters(stored: readonly Character[], edited: readonly Character[]): Pair<Character>[] {
  const [storedWords, editedWords] = [stored, edited].map(groupIntoWords);
  const wordPairs = alignSequences(storedWords, editedWords);
  return listGaps(wordPairs, storedWords, editedWords).flatMap((gap, index) => {
    const [removed, added] = gap.map((words) => words.flatMap(({ characters }) => characters));
    const [before, after] = wordPairs[index] ?? [];
    const unchanged = before?.characters.map((character, offset) => [character, after.characters[offset]] as const);
    return [...alignEnds([removed, added]), ...unchanged ?? []];
  });
}

/** New text takes the style of what it replaces, or else of the word that it extends, or else of both neighbours. */
function mergeCharacters(stored: Character[], edited: Character[], mergeStyle: StyleMerger): Character[] {
  const pairs = alignCharacters(stored, edited);
  const keptCommentIds = new Set(pairs.flatMap(([{ style }]) => style.comment_ids ?? []));
  return listGaps(pairs, stored, edited).flatMap(([removed, added], index) => {
    const previous: Character | undefined = pairs[index - 1]?.[0];
    const [next, nextEdited] = pairs[index] ?? [];
    const unchanged = next ? [next.element ? next : { ...next, style: mergeStyle(next.style, nextEdited) }] : [];
    if (added.length === 0) return unchanged;
    const addedText = added.map(({ key }) => key).join("");
    const extendsWord = (text: string): boolean => splitWords(text).length === 1;
    const style = removed.length > 0
      ? getReplacementStyle(removed, keptCommentIds)
      : previous && extendsWord(previous.key + addedText)
      ? previous.style
      : next && extendsWord(addedText + next.key)
      ? next.style
      : getSharedStyle(previous && next ? [previous, next] : stored);
    return [...added.map((character) => ({ ...character, style: mergeStyle(style, character) })), ...unchanged];
  });
}

/** An attribute is edited only if it differs from what the stored style reads back as, since some URLs are normalised. */
function createMarkdownStyleMerger(): StyleMerger {
  const cache = new Map<Style, Map<Style, Style>>();
  return (storedStyle, { style: editedStyle }) => {
    const styles = cache.get(storedStyle) ?? cache.set(storedStyle, new Map()).get(storedStyle)!;
    if (styles.has(editedStyle)) return styles.get(editedStyle)!;
    const [styleAsRead] = splitCharacters(parseInlineMarkdown(renderText([createTextRun("x", storedStyle)])) ?? []);
    const style = { ...storedStyle };
    for (const name of MARKDOWN_STYLES) {
      if (isSameValue(editedStyle[name], styleAsRead?.style[name])) continue;
      if (editedStyle[name]) style[name] = editedStyle[name];
      else delete style[name];
    }
    styles.set(editedStyle, style);
    return style;
  };
}

/** Returns `stored`, changed to read as the parsed Markdown `edited`. */
export function mergeMarkdownText(stored: readonly Element[], edited: readonly Element[]): Element[] {
  const mentions = stored.filter((element) => element.mention_doc ?? element.link_preview);
  const before = splitCharacters(stored);
  const after = splitCharacters(edited, new Map(mentions.map((mention) => [renderText([mention]), mention])));
  // Markdown omits leading and trailing whitespace, so its absence is not an edit.
  const countSpaces = (characters: Character[]): number => Math.max(characters.findIndex(({ key }) => key.trim()), 0);
  const countHidden = (a: Character[], b: Character[]): number => Math.max(countSpaces(a) - countSpaces(b), 0);
  const start = after.length && countHidden(before, after);
  const end = before.length - (after.length && countHidden(before.toReversed(), after.toReversed()));
  const merged = mergeCharacters(before.slice(start, end), after, createMarkdownStyleMerger());
  return joinCharacters([...before.slice(0, start), ...merged, ...before.slice(end)]);
}

/** Returns `stored`, changed to have the plain `text`. */
export const mergePlainText = (stored: readonly Element[], text: string): Element[] =>
  joinCharacters(mergeCharacters(splitCharacters(stored), splitCharacters([createTextRun(text)]), keepStoredStyle));

export const getSearchText = (elements: readonly Element[] = []): string =>
  elements.map(({ text_run }) => text_run?.content ?? NON_TEXT_SENTINEL).join("");

/** Replaces each `phrase`, which may span several text runs. What it shares with `replacement` is unchanged. */
export function replaceInElements(elements: readonly Element[], phrase: string, replacement: string): Element[] {
  const characters = splitCharacters(elements);
  const phraseLength = [...phrase].length;
  const edited = splitCharacters([createTextRun(replacement)]);
  let end = 0;
  return joinCharacters(
    getSearchText(elements).split(phrase).flatMap((text, index) => [
      ...index > 0 ? mergeCharacters(characters.slice(end, end += phraseLength), edited, keepStoredStyle) : [],
      ...characters.slice(end, end += [...text].length),
    ]),
  );
}

/** Splits `elements` at line breaks. */
export function splitLines(elements: readonly Element[]): Element[][] {
  const lines: Character[][] = [[]];
  for (const character of splitCharacters(elements)) {
    if (character.key === "\n") lines.push([]);
    else lines.at(-1)!.push(character);
  }
  return lines.map(joinCharacters);
}

/** Returns `elements` without their first `count` code points. */
export const dropCharacters = (elements: readonly Element[], count: number): Element[] =>
  joinCharacters(splitCharacters(elements).slice(count));
