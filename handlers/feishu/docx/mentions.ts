/**
 * Converts `@name` in new content to a mention of the one person with exactly that name.
 * @module
 */
import { ambiguous, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { normalizeName } from "../../../src/handler/matching.ts";
import { type PeopleContext, searchPeople } from "../shared/people.ts";
import type { Element, Node } from "./blocks.ts";
import { MENTION_SIGN } from "./markdown/render_text.ts";

const MAX_SEARCHES = 50;
const MAX_REPORTED_NAMES = 10;
const MENTION = new RegExp(`${MENTION_SIGN.source}([\\p{L}\\p{N}_·]{1,80})(?=((?: \\p{Lu}\\p{L}{0,30}){0,2}))`, "gu");
/** A Chinese name before a word that often follows one without a space. */
const UNSPACED_NAME = /^\p{sc=Han}{2,4}?(?=请|你|您|帮|负责|跟进|麻烦|记得|辛苦)/u;

/** Returns the names that a match of `MENTION` may start with, longest first. */
function listPossibleNames([, word, followingWords]: RegExpMatchArray): string[] {
  const words = [word, .../^\p{Lu}/u.test(word) ? followingWords.split(" ").slice(1) : []];
  const names = words.map((_, index) => words.slice(0, words.length - index).join(" "));
  return [...names, ...UNSPACED_NAME.exec(word) ?? []];
}

/** Returns a function that finds the open_id of the person named `name`. It throws if there may be several. */
function createPersonFinder(context: PeopleContext): (name: string) => Promise<string | undefined> {
  const ids = new Map<string, string | undefined>();
  let hasFailed = false;
  return async (name) => {
    if (/^ou_\w+$/.test(name)) return name;
    if (ids.has(name) || hasFailed || ids.size >= MAX_SEARCHES) return ids.get(name);
    const results = await tryCall(searchPeople(name, context));
    if (results instanceof ToolError) {
      hasFailed = true;
      return void context.tip(`Names after @ could not be searched. ${results.message} ${results.info.hint}`);
    }
    const matches = results.hits.filter((hit) => normalizeName(hit.name ?? "") === normalizeName(name));
    const candidates = [...new Map(matches.map((hit) => [hit.id, hit])).values()];
    if (candidates.length > (results.isTruncated ? 0 : 1)) {
      const hint = "Replace the name after @ with one person's id, or write \\@ for a literal @.";
      throw ambiguous(`"@${name}" may refer to more than one person.`, hint, { candidates });
    }
    return ids.set(name, candidates[0]?.id).get(name);
  };
}

/** Replaces the names in the text of `nodes` in place, except in code and links. Descendants are not visited. */
export async function resolveMentions(nodes: readonly Node[], context: PeopleContext): Promise<void> {
  const findPerson = createPersonFinder(context);
  const unresolved = new Set<string>();

  async function resolveElement(element: Element): Promise<Element[]> {
    const run = element.text_run;
    if (!run || run.text_element_style?.inline_code || run.text_element_style?.link) return [element];
    const sliceRun = (start: number, end = run.content.length): Element[] =>
      start < end ? [{ text_run: { ...run, content: run.content.slice(start, end) } }] : [];
    const elements: Element[] = [];
    let offset = 0;
    for (const match of run.content.matchAll(MENTION)) {
      for (const name of listPossibleNames(match)) {
        const id = await findPerson(name);
        if (!id) continue;
        elements.push(...sliceRun(offset, match.index), { mention_user: { user_id: id } });
        offset = match.index + 1 + name.length;
        break;
      }
      if (offset <= match.index) unresolved.add(match[0]);
    }
    return offset === 0 ? [element] : [...elements, ...sliceRun(offset)];
  }

  for (const { type, data } of nodes) {
    if (type === "code" || !data.elements?.some(({ text_run }) => /[@＠]/.test(text_run?.content ?? ""))) continue;
    const groups: Element[][] = [];
    for (const element of data.elements) groups.push(await resolveElement(element));
    data.elements = groups.flat();
  }
  if (unresolved.size === 0) return;
  const names = [...unresolved].slice(0, MAX_REPORTED_NAMES).join(", ");
  context.tip(`These stayed text and notify nobody: ${names}. A mention needs a full name and a space, or an ou_ id.`);
}
