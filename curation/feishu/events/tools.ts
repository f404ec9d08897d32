import { choice, type Endpoints, type Events, id, integer, list, type Tools } from "../../../src/declaration/mod.ts";
import { chat } from "../shared/people.ts";

const MESSAGE = { domain: "im", lookups: ["im.v1.message.get"] };
const REACTION = { ...MESSAGE, scopes: ["im:message.reactions:read"] };
const APPROVAL = {
  domain: "approval",
  scopes: ["approval:approval:readonly"],
  lookups: ["approval.v4.instance.get", "approval.v4.instance.detail"],
};
const TASK = { domain: "task", lookups: ["task.v2.task.get"] };
const DOCUMENT = { domain: "drive", lookups: ["drive.v1.meta.batchQuery"] };

const EVENTS: Events = {
  "im.message.receive_v1": {
    ...MESSAGE,
    scopes: ["im:message.p2p_msg:readonly", "im:message.group_at_msg:readonly"],
    echo: {
      endpoints: ["im.v1.message.create", "im.v1.message.reply"],
      responseId: "message_id",
      payloadId: "event.message.message_id",
    },
  },
  "im.message.recalled_v1": { ...MESSAGE, scopes: ["im:message:readonly"] },
  "im.message.reaction.created_v1": REACTION,
  "im.message.reaction.deleted_v1": REACTION,
  "card.action.trigger": { domain: "im", scopes: [] },
  "approval_instance": APPROVAL,
  "approval_task": APPROVAL,
  "task.task.updated_v1": { ...TASK, scopes: ["task:task"] },
  // This type is in the SDK and the official CLI, and not in the API reference.
  "task.task.update_user_access_v2": { ...TASK, scopes: ["task:task:read"] },
  "drive.file.edit_v1": { ...DOCUMENT, scopes: ["docs:event.document_edited:read"] },
  "drive.file.title_updated_v1": { ...DOCUMENT, scopes: ["docs:event.document_edited:read"] },
  "drive.notice.comment_add_v1": { ...DOCUMENT, scopes: ["docs:document.comment:read"] },
};

export const endpoints: Endpoints = {
  "bot.v3.info.get": {
    manual: "GET /open-apis/bot/v3/info",
    as: "tenant",
    scopes: [],
    reply: "{ bot?: { open_id?: string } }",
  },
};

export const tools: Tools = {
  "feishu.wait_for_events": {
    description: "Wait for new messages, reactions, card clicks, or changes to approvals, tasks and documents. " +
      "Pass each result's cursor to the next call.",
    keywords: ["等待回复", "监听消息", "事件订阅", "有新消息时", "listen", "long poll", "webhook"],
    effect: "read",
    role: "events",
    events: EVENTS,
    calls: [],
    lookups: ["authen.v1.userInfo.get", "bot.v3.info.get"],
    handler: true,
    params: {
      types: list(choice(Object.keys(EVENTS))).optional(),
      chat: chat("Only this chat's events: name or id.").optional(),
      cursor: id("Omit it to start from now.").optional(),
      timeout_seconds: integer("At most 45 is used.").range(0, 3600).default(25),
    },
    list: true,
    returns: `{
      type: string; cursor: string; time?: Millis; withheld?: boolean;
      message_id?: string; chat?: NamedChat; sender?: Sender; text?: string; reply_to?: string; thread_id?: string;
      direct?: boolean; mentions_bot?: boolean; mentions_me?: boolean;
      user?: Sender; emoji?: string;
      action?: {
        tag?: string; name?: string; value?: unknown; form_value?: Record<string, unknown>; input_value?: string;
        option?: string; options?: string[]; checked?: boolean;
      };
      instance_id?: string; task_id?: string; status?: string; changes?: string[];
      file?: { token: string; type: string }; editors?: Sender[]; comment_id?: string; reply_id?: string;
    }`,
    presets: ["default", "chat"],
    example: { types: ["im.message.receive_v1"], timeout_seconds: 1 },
  },
};
