import { text, type Tools } from "../../../src/declaration/mod.ts";
import { EVENT_FIELDS, period } from "../calendar/params.ts";
import { URL_LOOKUPS } from "../shared/links.ts";
import { TASK_FIELDS } from "../task/params.ts";

const TASKS = `{ ${TASK_FIELDS} }[]`;

export const tools: Tools = {
  "workflow.get_standup_report": {
    description:
      "Gather the user's stand-up for a day: events, clashes, tasks due, and what was done since the weekday before.",
    keywords: ["站会", "晨会汇报", "今日摘要", "写日报", "今天要做什么", "daily briefing"],
    effect: "read",
    calls: ["task.v2.task.list", "calendar.v4.calendarEvent.instanceView", "calendar.v4.calendar.primary"],
    handler: true,
    params: { day: period("A day or a week.").default("today") },
    returns: `{
      events?: { ${EVENT_FIELDS} }[]; clashes?: string[][]; due?: ${TASKS}; other_open_tasks?: number; done?: ${TASKS};
    }`,
    presets: ["calendar", "tasks"],
    example: {},
  },
  "workflow.list_meeting_notes": {
    description:
      "Gather the video meetings of a period, each with its times, host and links to its notes and transcript.",
    keywords: ["会议纪要汇总", "本周会议总结", "会议周报", "回顾开过的会", "meeting digest", "recap"],
    effect: "read",
    calls: ["vc.v1.meeting.search", "vc.v1.meeting.get"],
    lookups: URL_LOOKUPS,
    handler: true,
    params: {
      since: period("Alone, that day or week.", { direction: "past" }).default("this week"),
      until: period(undefined, { direction: "past" }).optional(),
      query: text().max(50).optional(),
    },
    list: true,
    returns: `{
      meeting_id?: string; topic?: string; about?: string; start?: Seconds; end?: Seconds; host?: Person;
      notes_url?: string; transcript_url?: string; unavailable?: string;
    }`,
    presets: ["calendar"],
    example: { since: "last week" },
  },
};
