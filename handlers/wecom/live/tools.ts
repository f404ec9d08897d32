import type { Handler } from "../types.ts";

export const listStreams: Handler<"wecom_live.list_streams"> = ({ user }, { pages }) =>
  pages("living.stream.list", { body: { userid: user } }, (ids) => ids.map((stream_id) => ({ stream_id })));

interface ViewerStats {
  watch_time?: number;
  is_comment?: number;
  is_mic?: number;
}

function formatViewerStats(
  { watch_time, is_comment, is_mic }: ViewerStats,
): { seconds?: number; commented?: true; spoke?: true } {
  return { seconds: watch_time, commented: is_comment ? true : undefined, spoke: is_mic ? true : undefined };
}

export const listViewers: Handler<"wecom_live.list_viewers"> = ({ stream_id }, { pages }) => async (position, size) => {
  const { items, header, next } = await pages("living.viewer.list", { body: { livingid: stream_id } })(position, size);
  const memberViewers = items.map((viewer) => ({ user: viewer.userid, ...formatViewerStats(viewer) }));
  const externalViewers = (header?.stat_info?.external_users ?? []).map((viewer) => ({
    outsider: true,
    ...formatViewerStats(viewer),
  }));
  return { items: [...memberViewers, ...externalViewers], next };
};
