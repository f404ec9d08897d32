/**
 * The behaviours of Feishu that the tools depend on and that no source confirms. `docs/selftest.md` lists them.
 * @module
 */
import type { Assumption } from "../../suite.ts";
import { BASE_ASSUMPTIONS } from "./bases.ts";
import { CALENDAR_ASSUMPTIONS } from "./calendar.ts";
import { CHAT_ASSUMPTIONS } from "./chat.ts";
import { DIRECTORY_ASSUMPTIONS } from "./directory.ts";
import { DOCUMENT_ASSUMPTIONS } from "./documents.ts";
import { ENDPOINT_ASSUMPTIONS } from "./endpoints.ts";
import { INBOX_ASSUMPTIONS } from "./inbox.ts";
import { MAIL_ASSUMPTIONS } from "./mail.ts";
import { SHEET_ASSUMPTIONS } from "./sheets.ts";
import { TASK_ASSUMPTIONS } from "./tasks.ts";

export const ASSUMPTIONS: readonly Assumption[] = [
  ...BASE_ASSUMPTIONS,
  ...CALENDAR_ASSUMPTIONS,
  ...CHAT_ASSUMPTIONS,
  ...INBOX_ASSUMPTIONS,
  ...DIRECTORY_ASSUMPTIONS,
  ...DOCUMENT_ASSUMPTIONS,
  ...MAIL_ASSUMPTIONS,
  ...SHEET_ASSUMPTIONS,
  ...TASK_ASSUMPTIONS,
  ...ENDPOINT_ASSUMPTIONS,
];
