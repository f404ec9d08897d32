/**
 * Finds meetings by number, link or search.
 * @module
 */
import { ambiguous, invalid, notFound } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { PageSource } from "../../../src/handler/context.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { formatUnixSeconds, type Period, resolveRange } from "../calendar/ranges.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { Api, Codec, Context, Handler } from "../types.ts";
import { searchInWindows } from "./windows.ts";

interface SearchArguments {
  query?: string;
  since?: Period;
  until?: Period;
  organizer?: string;
  participant?: string;
}

const RETENTION_DAYS = 90;
/** Meeting numbers are reused, so search the last day first, then Feishu's full retention period. */
const LOOK_BACK_DAYS = [1, RETENTION_DAYS - 1];
const MAX_HITS = 150;

function parseMeetingNumber(input: string): string {
  const number = /^(?:\S+\/j\/)?(\d{9})(?:[/?#]\S*)?$/.exec(input.replace(/(?<=\d)[ -](?=\d)/g, ""))?.[1];
  if (number) return number;
  throw invalid(
    `"${truncateText(input)}" is not a meeting number or link.`,
    "To find a meeting by topic, use vc.search_meetings.",
  );
}

export const meetingNumberCodec: Codec<"meetingNumber"> = (input) => ({ value: parseMeetingNumber(input) });

export const meetingCodec: Codec<"meeting"> = async (input, context) => {
  if (/^\d{15,}$/.test(input)) {
    const path = { meeting_id: input };
    const response = await loadForPreview(() => context.call("vc.v1.meeting.get", { path }), context);
    return { value: input, shown: { id: input, name: response?.meeting?.topic } };
  }
  const meeting_no = parseMeetingNumber(input);
  const { now } = context;
  for (const days of LOOK_BACK_DAYS) {
    const query = {
      meeting_no,
      start_time: formatUnixSeconds(now - days * DAY_MS),
      end_time: formatUnixSeconds(now),
      page_size: 20,
    };
    const { meeting_briefs: briefs = [] } = await context.call("vc.v1.meeting.listByNo", { query });
    const candidates = briefs.map(({ id, topic }) => ({ id: id!, name: topic }));
    if (candidates.length === 1) return { value: candidates[0].id, shown: candidates[0] };
    if (candidates.length > 1) {
      const hint = "Pass a meeting id. vc.list_meetings filters by day; vc.list_active_meetings lists ongoing ones.";
      throw ambiguous(`Several meetings have had the number ${meeting_no}.`, hint, { candidates });
    }
  }
  throw notFound(`No recent meeting has the number ${meeting_no}.`, "A meeting has no id until it starts.");
};

/** Formats a search hit. `display_info` starts with the topic, and wraps matched words in `<h>` tags. */
export function formatSearchHit(
  { id, display_info: text = "", meta_data: meta }: Api["vc.v1.meeting.search"]["item"],
): Record<"meeting_id" | "topic" | "about", string | undefined> {
  return { meeting_id: id, topic: text.split("\n")[0].replace(/<\/?h>/g, "").trim(), about: meta?.description };
}

/** Returns the meetings that match `search`. `convert` transforms each page's hits. */
export function findMeetings<Item>(
  { query, since, until, organizer, participant }: SearchArguments,
  convert: (hits: Api["vc.v1.meeting.search"]["item"][]) => Item[] | Promise<Item[]>,
  context: Context<"vc.v1.meeting.search">,
): PageSource<Item, Api["vc.v1.meeting.search"]["reply"]> {
  const range = since && resolveRange({ since, until }, { defaultEnd: context.now });
  const bounds = { since: range?.start, until: range?.end ?? until?.end ?? until?.start };
  return searchInWindows(bounds, (start_time) => async (position, size) => {
    const meeting_filter = {
      organizer_ids: organizer ? [organizer] : undefined,
      participant_ids: participant ? [participant] : undefined,
      start_time,
    };
    const page = await context.pages("vc.v1.meeting.search", { body: { query, meeting_filter } }, convert)(
      position,
      size,
    );
    if ((page.header?.total ?? 0) >= MAX_HITS) {
      context.reportTruncation(`Feishu returns at most ${MAX_HITS} hits. Narrow the range.`);
    }
    return page;
  }, context);
}

export const searchMeetings: Handler<"vc.search_meetings"> = (search, context) =>
  findMeetings(search, (hits) => hits.map(formatSearchHit), context);

export const listMeetings: Handler<"vc.list_meetings"> = ({ number: meeting_no, since, until }, context) => {
  if (since * 1000 < context.now - RETENTION_DAYS * DAY_MS) {
    context.tip(`Only meetings of the last ${RETENTION_DAYS} days are listed. For older ones, use vc.search_meetings.`);
  }
  const query = { meeting_no, start_time: String(since), end_time: String(until) };
  return context.pages("vc.v1.meeting.listByNo", { query });
};
