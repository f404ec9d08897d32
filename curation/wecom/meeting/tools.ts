import { at, id, labels, time, type Tools } from "../../../src/declaration/mod.ts";
import { createMemberParam, MEMBER_DESCRIPTION } from "../shared/directory.ts";
import { createTimeRangeParams } from "../shared/ranges.ts";

const ROLES = {
  0: "member",
  1: "creator",
  2: "host",
  3: "creator_and_host",
  4: "guest",
  5: "guest_and_host",
  6: "cohost",
  7: "creator_and_cohost",
};

const meeting = id("From wecom_meeting.list_meetings.");

export const tools: Tools = {
  "wecom_meeting.list_meetings": {
    description: "List the ids of a colleague's WeCom meetings that this app created. Upcoming ones ignore until.",
    keywords: ["会议列表", "我的会议", "开过哪些会", "预约的会议", "video calls"],
    effect: "read",
    calls: ["meeting.meeting.list"],
    handler: true,
    params: { user: createMemberParam(MEMBER_DESCRIPTION), ...createTimeRangeParams(180) },
    list: true,
    returns: "{ meeting_id: string }",
    example: { user: "zhangsan" },
  },
  "wecom_meeting.get_meeting": {
    description: "Get a WeCom meeting's title, time and invited colleagues. Its link and passwords are withheld.",
    keywords: ["会议详情", "会议号", "会议几点", "邀请了谁", "video call"],
    effect: "read",
    calls: ["meeting.meeting.get"],
    params: {
      meeting_id: meeting.to("meetingid").optional(),
      meeting_code: id("The number that people dial.").optional(),
    },
    oneOf: [["meeting_id", "meeting_code"]],
    returns: ["title", "description", "location", "meeting_code", {
      status: labels("status", { 1: "upcoming", 2: "running", 3: "ended", 4: "cancelled", 5: "expired" }),
      start: "meeting_start as Seconds",
      seconds: "meeting_duration",
      organizer: "admin_userid as Person",
      invited: at("attendees.member", [{
        user: "userid as Person",
        status: labels("status", { 1: "attended", 2: "not_attended" }),
      }]),
      occurrences: at("sub_meetings", [{ occurrence_id: "sub_meetingid", start: "start_time as Seconds" }]),
    }],
    example: { meeting_id: "hy1a2b" },
  },
  "wecom_meeting.list_attendees": {
    description: "List who really joined a WeCom meeting, and when. An item with no user is an outsider.",
    keywords: ["参会人", "谁参加了会议", "入会时间", "参会记录", "participants"],
    effect: "read",
    calls: ["meeting.attendee.list"],
    handler: true,
    params: {
      meeting_id: meeting,
      occurrence_id: id("For a recurring meeting.").optional(),
      since: time("s", undefined, { direction: "past" }).optional(),
      until: time("s", "At most 31 days after since.", { direction: "past", boundary: "end" }).optional(),
    },
    list: true,
    returns: [{
      user: "userid as Person",
      role: labels("role", ROLES),
      joined: "join_time as Seconds",
      left: "quit_time as Seconds",
    }],
    example: { meeting_id: "hy1a2b" },
  },
};
