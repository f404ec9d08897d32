/**
 * The steps that turn a tool's data into a result.
 * @module
 */
import { createErrorFactory } from "../../core/errors.ts";
import type { ToolResult } from "../../core/result.ts";
import { getSettingName } from "../../core/settings.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { truncateText } from "../../utils/text.ts";
import type { CallContext, Outcome } from "../context.ts";
import { paginateText } from "../pagination/long_text.ts";
import type { ResultStatus } from "./failures.ts";
import { mapStrings, redactKnownSecrets, redactResultText } from "./redact.ts";
import { createInjectionWarnings, scanForInjection } from "./scan.ts";
import { truncateList, truncateObject } from "./truncate.ts";

type CompletedCall = CallContext & Outcome & { status?: ResultStatus; maxDataLength: number };

/** The data with its JSON, so that a result which no step changes is serialized once. */
interface SerializedData {
  data: UnknownRecord;
  json: string;
}

const serializeData = (data: UnknownRecord): SerializedData => ({ data, json: JSON.stringify(data) });

/** Reduces the tool's `long` field, if it has one, to the part that the cursor and `maxDataLength` select. */
export function paginateLongText(call: CompletedCall): SerializedData {
  const { long } = call.tool.spec;
  if (!long) return serializeData(call.data);
  const redactText = (text: string): string => redactResultText(text, call);
  return serializeData(paginateText(call.data, long, { call, maxLength: call.maxDataLength, redact: redactText }));
}

/** Warns of text that looks like prompt injection, or withholds the result if `contentScan` is `block`. */
export function scanContent(call: CompletedCall & SerializedData): { warnings: string[] } {
  const { app: { settings, profile }, status, json, execution, usage } = call;
  if (settings.contentScan === "off") return { warnings: [] };
  const rules = scanForInjection((status ? JSON.stringify(status) : "") + json + [...execution.tips].join(" "));
  // Withholding the result of a write would hide that the write happened.
  const isBlocked = rules.length > 0 && settings.contentScan === "block" && usage.writes === 0 && !call.hasWritten;
  if (!isBlocked) return { warnings: createInjectionWarnings(rules) };
  throw createErrorFactory("content_safety", "injected_content_blocked")(
    `The result was withheld, since it has text that looks like instructions (${rules}).`,
    `A person should read it in ${profile.title}. The operator sets ${getSettingName(profile, "contentScan")}.`,
  );
}

/** Applies the host's `shape` hook to the data, or to each item of a list. */
export async function shapeData(call: CompletedCall): Promise<SerializedData & Partial<Outcome> | void> {
  const { toolkit: { shape }, data, info, getPageToken } = call;
  if (!shape) return;
  if (!getPageToken) return serializeData(await shape(data, info) ?? {});
  const items = await Promise.all((data.items as UnknownRecord[]).map((item) => shape(item, info)));
  const keptIndexes = [...items.keys()].filter((index) => items[index] !== undefined);
  return {
    ...serializeData({ ...data, items: keptIndexes.map((index) => items[index]) }),
    getPageToken: (count) => getPageToken(keptIndexes[count] ?? items.length),
  };
}

export function redactData(call: CompletedCall & SerializedData): SerializedData | void {
  const { toolkit, data, json, secrets } = call;
  if (!toolkit.maskPhones && redactKnownSecrets(json, secrets) === json) return;
  const redactedValues = mapStrings(data, (text) => redactResultText(text, call));
  // The second pass covers object keys. The page token must stay intact, even if it resembles a phone number.
  const redacted = JSON.parse(redactKnownSecrets(JSON.stringify(redactedValues), secrets));
  return serializeData({ ...redacted, page_token: data.page_token });
}

export function truncateData(call: CompletedCall & SerializedData): SerializedData | void {
  const { app, json, maxDataLength, getPageToken, execution } = call;
  if (json.length <= maxDataLength) return;
  const { data, omissions } = getPageToken
    ? truncateList(call.data, maxDataLength, getPageToken)
    : truncateObject(call.data, maxDataLength);
  if (omissions.length > 0) {
    const hint = `Ask for a smaller part, or have the operator raise ${getSettingName(app.profile, "maxResultChars")}.`;
    execution.tips.add(`Left out to fit: ${truncateText(omissions.join("; "), 400)}. ${hint}`);
  }
  return serializeData(data);
}

/** Renames the page token of a list of events to `cursor`. It is always set, so it does not imply `has_more`. */
export function exposeEventCursor({ data, latestCursor }: CompletedCall): SerializedData | void {
  if (latestCursor === undefined) return;
  return serializeData({ items: data.items, cursor: data.page_token, has_more: data.page_token !== latestCursor });
}

export function buildResult(call: CompletedCall & SerializedData & { warnings: string[] }): { result: ToolResult } {
  const { status, data, json, execution, args, tool } = call;
  const redactText = (text: string): string => redactResultText(text, call);
  const tips = [...call.warnings, ...execution.tips];
  if (data.has_more && !call.script && (args.fetch_all || tool.spec.long)) {
    tips.push("More follows: repeat the call with this page_token.");
  }
  return {
    result: {
      state: status?.state ?? "done",
      // The status comes first, and overrides data fields of the same name.
      summary: status ? JSON.stringify({ ...status, ...data, ...status }) : json,
      tips: tips.map(redactText),
      data,
      error: status?.error,
      ...(execution.image && { image: execution.image }),
      detail: execution.detail === undefined ? undefined : mapStrings(execution.detail, redactText),
    },
  };
}
