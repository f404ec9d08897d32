import { type Api, type ApiCall, APP_ID, getPage, throwApiError } from "./api.ts";
import { DAY_MS, HOUR_MS } from "./calendars/model.ts";
import { createTextBlock } from "./documents/drafts.ts";
import type { Documents } from "./documents/routes.ts";
import type { Files } from "./files.ts";
import { DEMO_USER_ID } from "./people.ts";

/** A video meeting that has ended. */
export interface Meeting {
  /** The meeting id, which differs from its 9-digit number. */
  id: string;
  /** The title, which search matches. */
  topic: string;
  /** The open_id of the owner and host. Nobody else can read the meeting's details. */
  owner: string;
  /** The open_ids of everyone who joined. */
  participants: string[];
  /** The start time in Unix ms. */
  start: number;
  /** The end time in Unix ms. */
  end: number;
  /** The token of the document with the AI notes. */
  notesToken?: string;
}

/** The tenant's video meetings. */
export interface Meetings {
  /** The meetings of all owners. */
  all: Meeting[];
}

/** The time filter of a meeting or Minutes search. */
export type SearchRange = { start_time?: string; end_time?: string };
type Filter = { organizer_ids?: string[]; participant_ids?: string[]; start_time?: SearchRange };

const MAX_HITS = 150;
const RETENTION_MS = 90 * DAY_MS;

/** Returns a predicate for the times in a search's range. Calls `reject` if the range is reversed or exceeds a month. */
export function createRangeFilter(range: SearchRange = {}, reject: () => never): (ms: number) => boolean {
  const [start, end] = [range.start_time, range.end_time].map((time) => Date.parse(time ?? ""));
  const limit = new Date(start);
  if (start > end || end > limit.setUTCMonth(limit.getUTCMonth() + 1)) reject();
  return (ms) => !(ms < start || ms >= end + 1000);
}

function seedMeetings(now: number, documents: Documents, files: Files): Meeting[] {
  const content = [createTextBlock("联调已完成一半，下周继续。")];
  const { token } = documents.add(
    { token: "doxcnMeetingNotes", title: "智能纪要：联调同步", owner: "ou_wangfang1" },
    content,
  );
  for (const reader of [DEMO_USER_ID, APP_ID]) files.all.get(token)!.members.set(reader, "view");
  const createMeeting = (id: string, topic: string, owner: string, start: number): Meeting => ({
    ...{ id, topic, owner, start, end: start + HOUR_MS / 2 },
    participants: [DEMO_USER_ID, "ou_zhangsan", "ou_lisi"],
  });
  return [
    { ...createMeeting("7000000000000000001", "联调同步", DEMO_USER_ID, now - 2 * HOUR_MS), notesToken: token },
    createMeeting("7000000000000000002", "设计走查", "ou_lisi", now - 7 * DAY_MS),
    createMeeting("7000000000000000003", "立项讨论", DEMO_USER_ID, now - 45 * DAY_MS),
  ];
}

export function serveMeetings(api: Api, documents: Documents, files: Files): Meetings {
  const all = seedMeetings(api.now(), documents, files);

  function getMeeting({ path, actor }: ApiCall): Meeting {
    const meeting = all.find(({ id, start }) => id === path.meeting_id && start > api.now() - RETENTION_MS) ??
      throwApiError(121004, "data not exist", 404);
    return meeting.owner === actor ? meeting : throwApiError(121005, "no permission", 403);
  }

  api.addRoute<{ query?: string; meeting_filter?: Filter }>("POST /vc/v1/meetings/search", (call) => {
    const { query = "", meeting_filter: { organizer_ids, participant_ids, start_time } = {} } = call.body;
    const isInRange = createRangeFilter(start_time, () => throwApiError(121012, "invalid filter", 500));
    const hits = all.filter(({ topic, owner, participants, start }) =>
      participants.includes(call.actor) && topic.includes(query) && isInRange(start) &&
      (organizer_ids?.includes(owner) ?? true) && (participant_ids?.some((id) => participants.includes(id)) ?? true)
    ).sort((a, b) => b.start - a.start);
    const items = hits.slice(0, MAX_HITS)
      .map(({ id, topic }) => ({ id, display_info: topic.replace(query, (word) => word && `<h>${word}</h>`) }));
    return { ...getPage(items, call, 30), total: hits.length };
  }, "user");
  api.addRoute("GET /vc/v1/meetings/:meeting_id", (call) => {
    const { id, topic, owner, participants, start, end, notesToken = "" } = getMeeting(call);
    if (call.query.get("query_mode") === "1") {
      return { related_artifacts: { note_doc_token: notesToken, verbatim_doc_token: "" } };
    }
    const [start_time, end_time] = [start, end].map((ms) => String(Math.floor(ms / 1000)));
    const times = { first_join_time: start_time, final_leave_time: end_time };
    return {
      meeting: {
        ...{ id, topic, start_time, end_time, status: 3, host_user: { id: owner, user_type: 1 } },
        participant_count_accumulated: String(participants.length),
        participants: call.query.get("with_participants") === "true"
          ? participants.map((id) => ({ id, ...times, status: 4 }))
          : undefined,
      },
    };
  });
  return { all };
}
