import type { Router } from "./server.ts";
import { type Approvals, serveApprovals } from "./approvals.ts";
import { type Bases, serveBases } from "./bases/routes.ts";
import { type Calendars, serveCalendars } from "./calendars/routes.ts";
import { type Chats, serveChats } from "./chats/routes.ts";
import { serveContacts } from "./contacts.ts";
import { serveDirectorySearch } from "./directory_search.ts";
import { type Documents, serveDocuments } from "./documents/routes.ts";
import { type Drive, serveDrive } from "./drive.ts";
import { type Files, serveFiles } from "./files.ts";
import { serveMail } from "./mail/routes.ts";
import type { Mailboxes } from "./mail/store.ts";
import { type Meetings, serveMeetings } from "./meetings.ts";
import { type Minutes, serveMinutes } from "./minutes.ts";
import { type People, servePeople } from "./people.ts";
import { serveSpreadsheets, type Spreadsheets } from "./spreadsheets/routes.ts";
import { serveTasks, type Tasks } from "./tasks.ts";

/** The state of the fictional tenant, by domain. Tests may read and modify it. */
export interface Tenant {
  /** The directory. */
  people: People;
  /** Every file's title, owner and collaborators. */
  files: Files;
  /** The groups, and the messages that were sent. */
  chats: Chats;
  /** The employees' mail. */
  mailboxes: Mailboxes;
  /** The documents' blocks. */
  documents: Documents;
  /** The Bases' tables and records. */
  bases: Bases;
  /** The spreadsheets' cells. */
  spreadsheets: Spreadsheets;
  /** The events and meeting rooms. */
  calendars: Calendars;
  /** The tasks of all users. */
  tasks: Tasks;
  /** The video meetings that have ended. */
  meetings: Meetings;
  /** The meetings' recordings. */
  minutes: Minutes;
  /** The approval forms and requests. */
  approvals: Approvals;
  /** Uploads and exports. */
  drive: Drive;
}

export function serveTenant(api: Router): Tenant {
  const people = servePeople(api);
  serveContacts(api, people);
  serveDirectorySearch(api, people);
  const files = serveFiles(api);
  const documents = serveDocuments(api, files);
  const chats = serveChats(api, people);
  const bases = serveBases(api, people, files);
  const spreadsheets = serveSpreadsheets(api, files, people);
  return {
    people,
    files,
    chats,
    mailboxes: serveMail(api, people),
    documents,
    bases,
    spreadsheets,
    calendars: serveCalendars(api, people, chats),
    tasks: serveTasks(api, people),
    meetings: serveMeetings(api, documents, files),
    minutes: serveMinutes(api),
    approvals: serveApprovals(api, people),
    drive: serveDrive(api, { people, files, documents, bases, spreadsheets }),
  };
}
