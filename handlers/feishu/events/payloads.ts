/**
 * The `event` objects of Feishu's event bodies, with only the fields that are read.
 * @module
 */
import type { UnknownRecord } from "../../../src/utils/json.ts";

type UserId = { open_id?: string };

export interface MessagePayload {
  sender?: { sender_id?: UserId; sender_type?: string };
  message?: {
    message_id?: string;
    parent_id?: string;
    thread_id?: string;
    create_time?: string;
    chat_id?: string;
    chat_type?: string;
    message_type?: string;
    content?: string;
    mentions?: { key?: string; id?: UserId; name?: string }[];
  };
}

export interface RecallPayload {
  message_id?: string;
  chat_id?: string;
}

export interface ReactionPayload {
  message_id?: string;
  reaction_type?: { emoji_type?: string };
  operator_type?: string;
  user_id?: UserId;
}

export interface CardActionPayload {
  operator?: UserId;
  action?: { tag?: string; value?: unknown; form_value?: UnknownRecord };
  context?: { open_message_id?: string; open_chat_id?: string };
}

/** `task_id` and `open_id` are set only for a change to an approval task. */
export interface ApprovalPayload {
  instance_code?: string;
  status?: string;
  task_id?: string;
  open_id?: string;
}

/** Version 1 has `task_id` and `obj_type`, and version 2 has `task_guid` and `event_types`. */
export interface TaskPayload {
  task_id?: string;
  obj_type?: number;
  task_guid?: string;
  event_types?: string[];
}

export interface FilePayload {
  file_token?: string;
  file_type?: string;
  operator_id?: UserId;
  operator_id_list?: UserId[];
}

export interface CommentPayload {
  notice_meta?: FilePayload & { from_user_id?: UserId; to_user_id?: UserId };
  comment_id?: string;
  reply_id?: string;
  is_mentioned?: boolean;
}
