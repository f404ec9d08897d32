/**
 * Finds a member by phone or e-mail. After too many misses, WeCom locks these lookups company-wide for a day, so
 * results are cached and misses are limited.
 * @module
 */
import { createErrorFactory, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import type { MemberContext } from "../types.ts";
import { isUnknownMemberError } from "./names.ts";
import { DAY_SECONDS } from "./ranges.ts";

/** WeCom's limit is 20% of the company's headcount, which an app cannot read. */
const MAX_MISSES_PER_DAY = 10;
/** Short, so that a newly added member is found soon. */
const MISS_CACHE_SECONDS = 3600;
const EMAIL = /^[^\s@|]+@[^\s@|.]+(\.[^\s@|.]+)+$/;
const [COMPANY_MAILBOX, PERSONAL_MAILBOX] = [1, 2] as const;

function parsePhone(input: string): string | undefined {
  const digits = input.normalize("NFKC").replace(/[\s()-]/g, "").replace(/^(\+|00)?86(?=1\d{10}$)/, "");
  return /^(1[3-9]\d{9}|\+\d{7,15})$/.test(digits) ? digits : undefined;
}

export const isContactDetail = (input: string): boolean => EMAIL.test(input) || parsePhone(input) !== undefined;

async function lookUpWithMissLimit(
  { kind, key }: { kind: "phone" | "e-mail"; key: string },
  sendRequest: () => Promise<{ userid?: string }>,
  { cache, now }: MemberContext,
): Promise<string | undefined> {
  const cachedUserid = cache.get<string>(`${kind}:${key}`);
  if (cachedUserid !== undefined) return cachedUserid || undefined;
  const getRecentMisses = (): number[] =>
    (cache.get<number[]>(`${kind} misses`) ?? []).filter((timestamp) => now - timestamp < DAY_SECONDS * 1000);
  if (getRecentMisses().length >= MAX_MISSES_PER_DAY) {
    throw createErrorFactory("policy", "lookups_paused")(
      `${MAX_MISSES_PER_DAY} ${kind} lookups missed in the last day, and more could make WeCom lock them.`,
      "Pass the member's name or userid.",
    );
  }
  const reply = await tryCall(sendRequest());
  if (reply instanceof ToolError && !isUnknownMemberError(reply)) throw reply;
  const userid = reply instanceof ToolError ? undefined : reply.userid;
  cache.set(`${kind}:${key}`, userid ?? "", userid ? undefined : MISS_CACHE_SECONDS);
  if (!userid) cache.set(`${kind} misses`, [...getRecentMisses(), now], DAY_SECONDS);
  return userid;
}

/** Returns the userid for a phone number or e-mail address, or undefined if there is no match. */
export async function lookUpUserid(detail: string, context: MemberContext): Promise<string | undefined> {
  const { call } = context;
  const mobile = parsePhone(detail);
  const email = detail.toLowerCase();
  if (mobile) {
    return await lookUpWithMissLimit(
      { kind: "phone", key: mobile },
      () => call("contacts.user.findByPhone", { body: { mobile } }),
      context,
    );
  }
  for (const email_type of [COMPANY_MAILBOX, PERSONAL_MAILBOX]) {
    const sendRequest = (): Promise<{ userid?: string }> =>
      call("contacts.user.findByEmail", { body: { email, email_type } });
    const userid = await lookUpWithMissLimit({ kind: "e-mail", key: `${email_type}:${email}` }, sendRequest, context);
    if (userid) return userid;
  }
}
