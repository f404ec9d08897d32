/**
 * An in-memory Feishu tenant behind a `fetch` function, for the demo and for tests. All of its data is fictional.
 *
 * ```ts
 * import { feishu, Toolkit } from "@mud/feishu-tools";
 * import { createSandbox } from "@mud/feishu-tools/sandbox";
 *
 * const sandbox = createSandbox();
 * const toolkit = new Toolkit({ apps: [feishu({ ...sandbox.app, login: sandbox.login() })] });
 * ```
 * @module
 */
import type { UserLogin } from "../core/caller.ts";
import type { EventSocket } from "../core/event_hub.ts";
import { APP_ID } from "./feishu/api.ts";
import { type Events, serveEvents } from "./feishu/events.ts";
import { serveTenant, type Tenant } from "./feishu/mod.ts";
import { type OAuth, serveOAuth } from "./feishu/oauth.ts";
import { DEMO_USER_ID } from "./feishu/people.ts";
import { type AppRegistration, serveRegistration } from "./feishu/registration.ts";
import { APP_SECRET, createRouter, type SandboxOptions, type Server } from "./feishu/server.ts";

export type { ApprovalDefinition, ApprovalField, ApprovalRequest, Approvals } from "./feishu/approvals.ts";
export type { Base, Cells, Condition, Field, Table, View } from "./feishu/bases/model.ts";
export type { Bases } from "./feishu/bases/routes.ts";
export type { Attendee, CalendarEvent, Room } from "./feishu/calendars/model.ts";
export type { Calendars } from "./feishu/calendars/routes.ts";
export type { Chats } from "./feishu/chats/routes.ts";
export type { Chat, Message, Upload } from "./feishu/chats/store.ts";
export type { Block, Document, Draft } from "./feishu/documents/model.ts";
export type { Documents, Media } from "./feishu/documents/routes.ts";
export type { Drive } from "./feishu/drive.ts";
export type { WebhookTarget } from "./feishu/event_webhook.ts";
export type { EventDelivery } from "./feishu/events.ts";
export type { ExportJob, Exports } from "./feishu/exports.ts";
export type { DriveFile, Files, Role } from "./feishu/files.ts";
export type { AppScopes } from "./feishu/gateway/scopes.ts";
export type { Mail, MailAddress, Mailbox, Mailboxes, MailDraft } from "./feishu/mail/store.ts";
export type { Meeting, Meetings } from "./feishu/meetings.ts";
export type { Minutes, Recording } from "./feishu/minutes.ts";
export type { ContactRange, Department, People, Person } from "./feishu/people.ts";
export type { RecordedRequest } from "./feishu/server.ts";
export type { Cell, Sheet, Value } from "./feishu/spreadsheets/grid.ts";
export type { Spreadsheets } from "./feishu/spreadsheets/routes.ts";
export type { Tasklist } from "./feishu/tasklists.ts";
export type { Task, TaskComment, Tasks } from "./feishu/tasks.ts";
export type { AppRegistration, Events, EventSocket, OAuth, SandboxOptions, Server, Tenant };

/** A tenant's state and its entry points. */
export interface Sandbox extends Tenant, Server {
  /** The options that connect an app to it. */
  app: {
    appId: string;
    appSecret: string;
    baseUrl: string;
    fetch: Server["fetch"];
    createWebSocket(url: string): EventSocket;
  };
  /** Event delivery, by webhook or long connection. */
  events: Events;
  /** The settings and state of the OAuth endpoints. */
  oauth: OAuth;
  /** The settings and state of app registration. */
  registration: AppRegistration;
  /** Returns a login for the user `openId`. The default is the demo user, 陈静. It has all of the app's user scopes. */
  login(openId?: string): UserLogin;
}

/** Creates a tenant. Its meetings, messages and due dates are seeded relative to `options.now()`. */
export function createSandbox(options: SandboxOptions = {}): Sandbox {
  const router = createRouter(options);
  const { fetch, requests, tokens, scopes, routes } = router;
  const tenant = serveTenant(router);
  const { events, createWebSocket } = serveEvents(router, tenant.chats);
  return {
    ...tenant,
    events,
    oauth: serveOAuth(router, tenant.people),
    registration: serveRegistration(router, tenant.people),
    fetch,
    requests,
    tokens,
    scopes,
    routes,
    app: { appId: APP_ID, appSecret: APP_SECRET, baseUrl: "https://sandbox.invalid", fetch, createWebSocket },
    login(openId = DEMO_USER_ID) {
      const token = `u-sandbox-${openId}`;
      tokens.set(token, openId);
      return { id: openId, token: () => Promise.resolve(token) };
    },
  };
}
