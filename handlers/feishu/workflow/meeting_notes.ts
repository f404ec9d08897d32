import { ToolError } from "../../../src/core/errors.ts";
import { tryEach } from "../../../src/handler/concurrency.ts";
import type { Context, Handler } from "../types.ts";
import { findMeetings, formatSearchHit } from "../vc/find.ts";
import { fetchNoteUrls } from "../vc/meetings.ts";

async function fetchMeetingDetails(
  meeting_id: string,
  context: Context<"vc.v1.meeting.get" | "tenant.v2.tenant.query">,
): Promise<Record<string, string | undefined>> {
  const { meeting = {} } = await context.call("vc.v1.meeting.get", { path: { meeting_id } });
  const { topic, start_time: start, end_time: end, host_user: host } = meeting;
  return { topic, start, end, host: host?.id, ...await fetchNoteUrls(meeting_id, context) };
}

export const listMeetingNotes: Handler<"workflow.list_meeting_notes"> = (search, context) =>
  findMeetings(search, async (page) => {
    const hits = page.map(formatSearchHit);
    return (await tryEach(hits, (hit) => fetchMeetingDetails(hit.meeting_id!, context))).map((details, index) => {
      if (!(details instanceof ToolError)) return { meeting_id: hits[index].meeting_id, ...details };
      // The search also returns other users' meetings, whose details the caller cannot read.
      context.tip(`Some meetings could not be read. ${details.info.hint}`);
      return { ...hits[index], unavailable: details.message };
    });
  }, context);
