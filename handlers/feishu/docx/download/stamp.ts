/**
 * The comment at the end of a downloaded page. It records what the file was made from, so that a repeated call skips
 * the pages that are current, in any process and without other state.
 * @module
 */
import { computeFingerprint } from "../../../../src/utils/digest.ts";

/** What a file was made from, apart from the paths of the pages that it links to. */
interface Source {
  token: string;
  title: string;
  /** Changes when the document is edited. Without one, no file is current. */
  version?: string;
}

type PagePaths = ReadonlyMap<string, string>;

const STAMP = /<!-- feishu-tools v1 (complete|incomplete) (\w+) links:([\w,-]*) -->\s*$/;

const hashSource = ({ token, title, version }: Source, linkedTokens: readonly string[], pagePaths: PagePaths): string =>
  computeFingerprint(JSON.stringify([token, title, version, linkedTokens.map((linked) => pagePaths.get(linked))]));

export function formatStamp(
  source: Source,
  { linkedTokens, isComplete }: { linkedTokens: readonly string[]; isComplete: boolean },
  pagePaths: PagePaths,
): string {
  const tokens = linkedTokens.filter((token) => /^[\w-]+$/.test(token));
  const state = isComplete ? "complete" : "incomplete";
  return `<!-- feishu-tools v1 ${state} ${hashSource(source, tokens, pagePaths)} links:${tokens} -->`;
}

/** Compares the file that contains `text` with `source`. An incomplete file is current, but lacks some assets. */
export function getFileState(text: string, source: Source, pagePaths: PagePaths): "complete" | "incomplete" | "stale" {
  const [, state, hash, links = ""] = STAMP.exec(text) ?? [];
  const isCurrent = source.version && hash === hashSource(source, links.split(",").filter(Boolean), pagePaths);
  return isCurrent ? state as "complete" | "incomplete" : "stale";
}
