import { id, labels, type Tools } from "../../../src/declaration/mod.ts";
import { createMemberParam, MEMBER_DESCRIPTION } from "../shared/directory.ts";

const stream = id("From wecom_live.list_streams.");

export const tools: Tools = {
  "wecom_live.list_streams": {
    description: "List the ids of a colleague's WeCom live streams that this app created.",
    keywords: ["直播列表", "直播记录", "开过哪些直播", "webcasts", "living"],
    effect: "read",
    calls: ["living.stream.list"],
    handler: true,
    params: { user: createMemberParam(MEMBER_DESCRIPTION) },
    list: true,
    returns: "{ stream_id: string }",
    example: { user: "zhangsan" },
  },
  "wecom_live.get_stream": {
    description: "Get a WeCom live stream's title, host, time and audience figures.",
    keywords: ["直播详情", "直播多少人看", "直播回放", "直播状态", "webcast"],
    effect: "read",
    calls: ["living.stream.get"],
    params: { stream_id: stream.to("livingid") },
    from: "living_info",
    returns: [{ title: "theme" }, "description", {
      status: labels("status", { 0: "booked", 1: "live", 2: "ended", 3: "expired", 4: "cancelled" }),
      host: "anchor_userid as Person",
      booked_for: "reserve_start as Seconds",
      started: "living_start as Seconds",
      seconds: "living_duration",
      viewers: "viewer_num",
      watching_now: "online_count",
      comments: "comment_num",
      replay: labels("replay_status", { 0: "ready", 1: "in_progress", 2: "deleted", 3: "failed" }),
    }],
    example: { stream_id: "lv1a2b" },
  },
  "wecom_live.list_viewers": {
    description: "List who watched a WeCom live stream, and for how long. Outsiders are not identified.",
    keywords: ["直播观看明细", "谁看了直播", "观看时长", "培训签到", "audience", "watch time"],
    effect: "read",
    calls: ["living.viewer.list"],
    handler: true,
    params: { stream_id: stream },
    list: true,
    returns: "{ user?: Person; outsider?: boolean; seconds?: number; commented?: boolean; spoke?: boolean }",
    example: { stream_id: "lv1a2b" },
  },
};
