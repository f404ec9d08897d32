import {
  at,
  boolean,
  coded,
  id,
  list,
  object,
  text,
  time,
  type Tools,
  type Views,
} from "../../../src/declaration/mod.ts";
import { token } from "../shared/links.ts";
import { person } from "../shared/people.ts";

const minutes = token("minutes").to("minute_token");
const offset = coded({ name: "recordingOffset", yields: "number" });
const EXAMPLE = { minutes: "https://example.feishu.cn/minutes/obcn1a2b" };
const GENERATED_EVENT = { event_type: "minutes.minute.generated_v1" };

export const views: Views = {
  RecordingOffset: { takes: "string", gives: "string" },
};

export const tools: Tools = {
  "minutes.read_transcript": {
    description: "Read who said what in a recorded meeting (Minutes).",
    keywords: ["妙记", "逐字稿", "会议记录", "会上说了什么", "录音转文字", "会议纪要", "meeting notes"],
    effect: "read",
    calls: ["minutes.v1.minuteTranscript.get"],
    handler: true,
    params: { minutes: token("minutes"), timestamps: boolean().optional() },
    returns: "{ text: string }",
    long: "text",
    presets: ["default", "tasks"],
    example: EXAMPLE,
  },
  "minutes.get_summary": {
    description: "Get Feishu's AI summary, chapters and action items of a recorded meeting. Shorter than a transcript.",
    keywords: ["会议总结", "智能纪要", "会议待办", "妙记摘要", "章节", "recap", "todos"],
    effect: "read",
    calls: ["minutes.v1.minute.artifacts"],
    params: { minutes },
    returns: ["summary", "keywords", {
      chapters: at("minute_chapters", ["title", { start: "start_ms as RecordingOffset", summary: "summary_content" }]),
      action_items: at("minute_todos", ["content", "assignees", { done: "is_done" }]),
    }],
    presets: ["tasks"],
    example: EXAMPLE,
  },
  "minutes.get_info": {
    description: "Get the title, owner, date and length of a recorded meeting.",
    keywords: ["妙记信息", "录音时长", "妙记是谁的", "会议开了多久", "duration", "metadata"],
    effect: "read",
    calls: ["minutes.v1.minute.get"],
    params: { minutes },
    from: "minute",
    returns: ["title", "url", "duration as RecordingOffset", {
      owner: "owner_id as Person",
      created_at: "create_time as Millis",
    }],
    example: EXAMPLE,
  },
  "minutes.search_minutes": {
    description: "Find recorded meetings by words, people or date.",
    keywords: ["搜妙记", "找会议录音", "上周的会议记录", "我的妙记", "recordings"],
    effect: "read",
    calls: ["minutes.v1.minute.search"],
    handler: true,
    params: {
      query: text().max(50).optional(),
      owner: person().optional(),
      participants: list(person()).max(100).optional(),
      since: time("ms", undefined, { direction: "past" }).optional(),
      until: time("ms", undefined, { direction: "past", boundary: "end" }).optional(),
    },
    someOf: [["query", "owner", "participants", "since", "until"]],
    list: true,
    returns: [{ minutes_id: "token", snippet: "display_info as Unhighlighted", url: "meta_data.app_link" }],
    header: ["notice"],
    presets: ["tasks"],
    example: { query: "周会" },
  },
  "minutes.get_statistics": {
    description: "See how often a recorded meeting was viewed, and by whom.",
    keywords: ["妙记访问量", "谁看过妙记", "观看人数", "浏览统计", "views", "audience"],
    effect: "read",
    calls: ["minutes.v1.minuteStatistics.get"],
    params: { minutes },
    from: "statistics",
    returns: [{
      view_count: "page_view_count",
      viewer_count: "user_view_count",
      viewers: at("user_view_list", [{ user: "user_id as Person", at: "view_time as Millis" }]),
    }],
    example: EXAMPLE,
  },
  "minutes.get_recording_url": {
    description: "Get a temporary link that downloads the audio or video of a recorded meeting.",
    keywords: ["下载妙记", "下载会议录音", "录像文件", "导出音视频", "media", "mp4"],
    effect: "read",
    calls: ["minutes.v1.minuteMedia.get"],
    params: { minutes },
    returns: [{ url: "download_url" }],
    example: EXAMPLE,
  },
  "minutes.create_minutes": {
    description: "Have an audio or video file in the drive transcribed as Minutes.",
    keywords: ["生成妙记", "上传录音", "音频转文字", "视频转写", "speech to text"],
    effect: "write",
    undo: "The Minutes can be deleted in Feishu, but the transcription quota stays spent.",
    calls: ["minutes.v1.minute.upload"],
    handler: true,
    params: { file: token("file") },
    returns: "{ url: string }",
    example: { file: "https://example.feishu.cn/file/boxcn1a2b" },
  },
  "minutes.create_clip": {
    description: "Cut passages of a recorded meeting into new Minutes. The original stays.",
    keywords: ["妙记剪辑", "截取片段", "剪一段录音", "会议片段", "excerpt", "trim"],
    effect: "write",
    undo: "The clip can be deleted, in Feishu.",
    calls: ["minutes.v1.minute.clip"],
    handler: true,
    params: {
      minutes: token("minutes"),
      passages: list(
        object({ start: offset, end: offset }),
        'From the start of the recording, as "12:30" or "1:02:30".',
      )
        .max(50),
      title: id().optional(),
    },
    returns: "{ url: string }",
    example: { ...EXAMPLE, passages: [{ start: "12:30", end: "15:00" }] },
  },
  "minutes.update_title": {
    description: "Rename a recorded meeting.",
    keywords: ["妙记改名", "修改妙记标题", "重命名录音", "retitle"],
    effect: "write",
    undo: "It can be renamed back.",
    undoCalls: [],
    calls: ["minutes.v1.minute.patch", "minutes.v1.minute.get"],
    handler: true,
    params: { minutes: token("minutes"), title: id() },
    returns: "{ done: boolean }",
    example: { ...EXAMPLE, title: "Weekly sync" },
  },
  "minutes.subscribe_events": {
    description: "Have Feishu send this app an event whenever new Minutes of the user are ready.",
    keywords: ["订阅妙记", "妙记生成通知", "监听妙记事件", "webhook", "watch"],
    effect: "write",
    undo: "The subscription can be ended.",
    calls: ["minutes.v1.minute.subscription"],
    fixed: GENERATED_EVENT,
    example: {},
  },
  "minutes.unsubscribe_events": {
    description: "Stop the events that tell this app of the user's new Minutes.",
    keywords: ["取消订阅妙记", "退订妙记通知", "停止妙记事件", "webhook", "unwatch"],
    effect: "write",
    destructive: true,
    undo: "It can be subscribed to again, but events in between are lost.",
    calls: ["minutes.v1.minute.unsubscription"],
    fixed: GENERATED_EVENT,
    example: {},
  },
};
