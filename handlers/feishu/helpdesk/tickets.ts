import { invalid } from "../../../src/core/errors.ts";
import { millisecondsView } from "../../../src/handler/time/codec.ts";
import { isRecord, parseJson } from "../../../src/utils/json.ts";
import { resolveActingUser } from "../shared/me.ts";
import type { Handler, View } from "../types.ts";

const MAX_LISTED_TICKETS = 10_000;

/** Escapes `<at>` tags, so that `text` cannot mention anyone. */
const toMessageContent = (text: string): string => JSON.stringify({ text: text.replace(/<(?=\/?at\b)/gi, "＜") });

/** Feishu returns -1 for an unset ticket timestamp. */
export const ticketTimeView: View<"TicketTime"> = (times, context) =>
  millisecondsView(times.map((ms) => Math.max(ms, 0)), context);

/** Extracts the text of a text message. Other message types have no documented format, and are returned unchanged. */
export const ticketTextView: View<"TicketText"> = (contents) =>
  contents.map((content) => {
    const parsed = parseJson(content);
    return isRecord(parsed) && typeof parsed.content === "string" ? parsed.content : content;
  });

export const listTickets: Handler<"helpdesk.list_tickets"> = ({ status, user, agent, since, until }, context) => {
  // Feishu requires both bounds of the range, or neither.
  const range = (since ?? until) !== undefined &&
    { create_time_start: since ?? 1, create_time_end: until ?? context.now };
  const query = { status_list: status, guest_id: user, agent_id: agent, ...range };
  const source = context.pages("helpdesk.v1.ticket.list", { query });
  return async (position, size) => {
    const page = await source(position, size);
    if ((page.header?.total ?? 0) >= MAX_LISTED_TICKETS) {
      context.reportTruncation(
        `Feishu counts and lists at most ${MAX_LISTED_TICKETS} tickets. Narrow since and until for the rest.`,
      );
    }
    return page;
  };
};

export const createTicket: Handler<"helpdesk.create_ticket"> = async ({ user, human, agents, note }, context) => {
  if (agents && !human) throw invalid("agents is not allowed when human is false.", "Omit agents or human.");
  await resolveActingUser(user, context);
  const body = { open_id: user, human_service: human, appointed_agents: agents, customized_info: note };
  return context.plan.add("helpdesk.v1.ticket.startService", { body });
};

export const sendTicketMessage: Handler<"helpdesk.send_ticket_message"> = ({ ticket, text }, { plan }) =>
  plan.add("helpdesk.v1.ticketMessage.create", {
    path: { ticket_id: ticket },
    body: { msg_type: "text", content: toMessageContent(text) },
  });

export const sendBotMessage: Handler<"helpdesk.send_bot_message"> = ({ to, text, via }, { plan }) =>
  plan.add("helpdesk.v1.botMessage.create", {
    query: { user_id_type: "open_id" },
    body: { msg_type: "text", content: toMessageContent(text), receiver_id: to, receive_type: via },
  });
