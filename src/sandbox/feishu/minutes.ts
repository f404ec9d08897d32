import { type Api, type ApiCall, APP_ID, getPage, throwApiError } from "./api.ts";
import { createRangeFilter, type SearchRange } from "./meetings.ts";
import { DEMO_USER_ID, TENANT_DOMAIN } from "./people.ts";

/** A recorded meeting. */
export interface Recording {
  /** The recording's id, which is the last segment of its URL. */
  token: string;
  /** The meeting's topic, which search matches. */
  title: string;
  /** The owner's open_id. */
  owner: string;
  /** The open_ids and app ids, besides `owner`, that may read and export the recording. */
  readers: string[];
  /** The creation time in Unix ms. */
  createdAt: number;
  /** The transcript. `speaker` is a name, and `seconds` is the offset from the start of the recording. */
  utterances: { speaker: string; seconds: number; text: string }[];
  /** The AI summary. */
  summary?: string;
  /** The AI action items. `assignees` contains names, not ids. */
  todos?: { content: string; assignees: string[] }[];
}

/** The tenant's Minutes. */
export interface Minutes {
  /** The recordings of all owners. */
  all: Recording[];
}

const HOUR_MS = 3_600_000;

const seedWeeklyMeeting = (now: number): Recording => ({
  token: "obcnWeekly",
  title: "Atlas 项目周会",
  owner: DEMO_USER_ID,
  readers: [APP_ID, "ou_zhangsan", "ou_lisi"],
  createdAt: now - HOUR_MS,
  utterances: [
    { speaker: "陈静", seconds: 2, text: "我们过一下 Atlas 的进度。张三，登录接口怎么样了？" },
    { speaker: "张三", seconds: 14, text: "还差联调。我周五之前完成登录接口。" },
    { speaker: "陈静", seconds: 41, text: "好。设计稿呢？" },
    { speaker: "李四", seconds: 47, text: "首页还在改，我下周一之前交付设计稿。" },
    { speaker: "陈静", seconds: 75, text: "那就两项待办：张三周五前完成登录接口，李四下周一前交付设计稿。散会。" },
  ],
  summary: "登录接口还差联调，首页设计仍在修改。",
  todos: [
    { content: "周五前完成登录接口", assignees: ["张三"] },
    { content: "下周一前交付设计稿", assignees: ["李四"] },
  ],
});

export function serveMinutes(api: Api): Minutes {
  const all = [seedWeeklyMeeting(api.now())];
  const canRead = ({ owner, readers }: Recording, { actor }: ApiCall): boolean => [owner, ...readers].includes(actor);
  const buildUrl = ({ token }: Recording): string => `https://${TENANT_DOMAIN}/minutes/${token}`;

  function openRecording(call: ApiCall): Recording {
    const recording = all.find(({ token }) => token === call.path.token) ??
      throwApiError(2091002, "resource not found", 404);
    return canRead(recording, call) ? recording : throwApiError(2091005, "permission deny", 403);
  }

  api.addRoute("GET /minutes/v1/minutes/:token", (call) => {
    const recording = openRecording(call);
    const { token, title, owner: owner_id, createdAt, utterances } = recording;
    const duration = String(((utterances.at(-1)?.seconds ?? 0) + 10) * 1000);
    return { minute: { token, title, owner_id, create_time: String(createdAt), duration, url: buildUrl(recording) } };
  });
  api.addRoute("GET /minutes/v1/minutes/:token/transcript", (call) => {
    const isRequested = (name: string): boolean => call.query.get(name) === "true";
    const paragraphs = openRecording(call).utterances.map(({ speaker, seconds, text }) => {
      const timestamp = new Date(seconds * 1000).toISOString().slice(11, 23);
      const heading = [isRequested("need_speaker") && speaker, isRequested("need_timestamp") && timestamp].filter(
        Boolean,
      ).join(" ");
      return heading ? `${heading}\n${text}` : text;
    });
    return new Response(paragraphs.join("\n\n"), { headers: { "content-type": "text/plain; charset=utf-8" } });
  });
  api.addRoute("GET /minutes/v1/minutes/:token/artifacts", (call) => {
    const { summary, todos } = openRecording(call);
    return { summary, minute_todos: todos };
  });
  api.addRoute<
    {
      query?: string;
      filter?: { owner_ids?: string[]; participant_ids?: string[]; create_time?: SearchRange };
    }
  >(
    "POST /minutes/v1/minutes/search",
    (call) => {
      const { query = "", filter: { owner_ids, participant_ids, create_time } = {} } = call.body;
      const isInRange = createRangeFilter(create_time, () => throwApiError(2094003, "invalid filter"));
      const hits = all.filter((recording) => {
        const { title, owner, readers, createdAt } = recording;
        return canRead(recording, call) && title.includes(query) && isInRange(createdAt) &&
          (owner_ids?.includes(owner) ?? true) &&
          (participant_ids?.some((id) => [owner, ...readers].includes(id)) ?? true);
      });
      const items = hits.map((recording) => ({
        token: recording.token,
        display_info: recording.title.replace(query, (word) => word && `<h>${word}</h>`),
        meta_data: { app_link: buildUrl(recording) },
      }));
      return getPage(items, call, 30);
    },
    "user",
  );
  return { all };
}
