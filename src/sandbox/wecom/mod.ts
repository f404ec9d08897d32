/**
 * A small in-memory WeCom tenant behind a `fetch` function: a directory, messages, events, approvals and customers.
 * All of its data is fictional.
 *
 * ```ts
 * import { Toolkit } from "@mud/feishu-tools";
 * import { wecom } from "@mud/feishu-tools/wecom";
 * import { createWecomSandbox } from "@mud/feishu-tools/wecom/sandbox";
 *
 * const toolkit = new Toolkit({ apps: [wecom(createWecomSandbox().app)] });
 * ```
 * @module
 */
import { type ApprovalRequest, serveApprovals } from "./approvals.ts";
import { type Broadcast, serveCustomers } from "./customers.ts";
import { DEMO_USER_ID, type Directory, serveDirectory } from "./directory.ts";
import { type CalendarEvent, serveEvents } from "./events.ts";
import { type Message, serveMessages } from "./messages.ts";
import { createServer, CREDENTIALS, type Server } from "./server.ts";

export type { Member } from "./directory.ts";
export type { RecordedRequest } from "./server.ts";
export type { ApprovalRequest, Broadcast, CalendarEvent, Directory, Message, Server };

/** A tenant's state, which tests may read and modify, and its entry points. */
export interface WecomSandbox extends Server {
  /** The options that connect an app to the sandbox, with 陈静 as the requester. */
  app:
    & Record<"corpId" | "secret" | "contactSecret" | "agentId" | "baseUrl" | "requester", string>
    & Pick<Server, "fetch">;
  /** The people and departments. */
  directory: Directory;
  /** The messages that the app has sent. */
  messages: Message[];
  /** The calendar's events. */
  events: CalendarEvent[];
  /** The submitted requests. */
  approvals: ApprovalRequest[];
  /** The broadcasts to customers. */
  broadcasts: Broadcast[];
}

/** Creates a tenant. Its history is seeded relative to `now()`. */
export function createWecomSandbox({ now = Date.now }: { now?: () => number } = {}): WecomSandbox {
  const server = createServer(now);
  const { fetch, requests, tokens, routes } = server;
  const directory = serveDirectory(server);
  return {
    fetch,
    requests,
    tokens,
    routes,
    app: { ...CREDENTIALS, baseUrl: "https://sandbox.invalid", requester: DEMO_USER_ID, fetch },
    directory,
    messages: serveMessages(server, directory),
    events: serveEvents(server, directory),
    approvals: serveApprovals(server, directory),
    broadcasts: serveCustomers(server),
  };
}
