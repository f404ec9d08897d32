import type { Handlers } from "../../../generated/feishu/api.ts";
import { signInRequired } from "../../../src/core/errors.ts";
import { findRequester } from "../shared/me.ts";
import type { Handler } from "../types.ts";
import { readCardAction, readMessageEvent, readReactionEvent, readRecallEvent } from "./chats.ts";
import { readApprovalEvent, readCommentEvent, readFileEvent, readTaskEvent } from "./resources.ts";
import type { EventReader } from "./scope.ts";

type EventType = NonNullable<Handlers["feishu.wait_for_events"]["args"]["types"]>[number];

const READERS: Record<EventType, EventReader<never>> = {
  "im.message.receive_v1": readMessageEvent,
  "im.message.recalled_v1": readRecallEvent,
  "im.message.reaction.created_v1": readReactionEvent,
  "im.message.reaction.deleted_v1": readReactionEvent,
  "card.action.trigger": readCardAction,
  "approval_instance": readApprovalEvent,
  "approval_task": readApprovalEvent,
  "task.task.updated_v1": readTaskEvent,
  "task.task.update_user_access_v2": readTaskEvent,
  "drive.file.edit_v1": readFileEvent,
  "drive.file.title_updated_v1": readFileEvent,
  "drive.notice.comment_add_v1": readCommentEvent,
};

export const waitForEvents: Handler<"feishu.wait_for_events"> = async ({ chat }, context) => {
  const viewer = context.isSignedIn ? await findRequester(context) : undefined;
  if (context.isSignedIn && !viewer) {
    throw signInRequired(
      "The signed-in user has no open_id, so no event can be authorized.",
      "Ask them to sign in again.",
    );
  }
  return ({ type, payload }) => READERS[type as EventType]((payload.event ?? {}) as never, { context, viewer, chat });
};
