import type { UnknownRecord } from "../../utils/json.ts";
import { computeFingerprint } from "../../utils/digest.ts";
import { invalid } from "../../core/errors.ts";
import { isControlParameter } from "../resolve.ts";
import type { CallContext } from "../context.ts";

/** The position at which a listing resumes. It contains nothing secret from the caller, so it is not signed. */
export interface Cursor {
  /** The platform's token, offset or number of the page. */
  position?: string;
  /** The number of that page's items, or of a long text's characters, that were already returned. */
  skip: number;
  /** A hash of the content at `skip`, used to detect a change and to find the index again if the page has shifted. */
  anchor: string;
  /** The page size, which is constant across a listing. */
  size: number;
  /** The listing's start time, so that "-7d" resolves to the same instant on every page. */
  now: number;
}

const PAGE_TOKEN_PATTERN = /^(\w+)\.(\w+)\.(\d+)\.(\d+)\.(\w*)(?:\.(.+))?$/s;

function hashQuery({ args, tool: { spec } }: Pick<CallContext, "args" | "tool">): string {
  const queryArgs: UnknownRecord = Object.fromEntries(
    Object.entries(args).filter(([name]) => !isControlParameter(name, spec)),
  );
  return computeFingerprint(spec.name + JSON.stringify(queryArgs));
}

export function encodeCursor({ position, skip, anchor, size, now }: Cursor, call: CallContext): string {
  return [hashQuery(call), now.toString(36), size, skip, anchor, ...position ? [position] : []].join(".");
}

/** Decodes the call's `page_token`, if it has one. Throws if it is malformed or was issued for other arguments. */
export function decodeCursor(call: Pick<CallContext, "args" | "tool">): Cursor | undefined {
  const token = call.args.page_token;
  if (token === undefined || !isControlParameter("page_token", call.tool.spec)) return;
  const [, queryHash, now, size, skip, anchor, position] = PAGE_TOKEN_PATTERN.exec(String(token)) ?? [];
  if (queryHash === hashQuery(call) && now.length < 10 && Number(size) > 0) {
    return { position, skip: Number(skip), anchor, size: Number(size), now: parseInt(now, 36) };
  }
  const problem = queryHash ? "belongs to a call with other arguments" : "was not issued by this tool";
  throw invalid(`page_token ${problem}.`, "Repeat the earlier call's arguments with its page_token, or omit it.");
}
