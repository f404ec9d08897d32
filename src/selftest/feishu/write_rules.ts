/**
 * The only writes that the self-test may send. Each creates a resource, or names one that the run has created.
 * @module
 */
import type { ApiRequest } from "../../declaration/profile.ts";
import { getByPath, isEmpty } from "../../utils/json.ts";
import type { Suite, WriteRule, WriteScope } from "../suite.ts";

export const RESOURCE_KINDS: Suite["resourceKinds"] = {
  document: {
    description: "document, in the root folder",
    tools: [
      "docx.create_document",
      "docx.replace_text",
      "drive.add_comment",
      "drive.list_comments",
      "drive.export_file",
      "drive.delete_file",
    ],
  },
  spreadsheet: {
    description: "spreadsheet, in the root folder",
    tools: ["sheets.create_spreadsheet", "sheets.append_rows", "sheets.write_range", "drive.delete_file"],
  },
  base: {
    description: "Base, in the root folder",
    tools: [
      "bitable.create_base",
      "bitable.add_records",
      "bitable.query_records",
      "bitable.update_records",
      "bitable.create_field",
      "drive.delete_file",
    ],
  },
  event: {
    description: "event, in the primary calendar, with no attendee but you",
    tools: ["calendar.create_event", "calendar.update_event", "calendar.delete_event"],
  },
  task: {
    description: "task, with no member but you",
    tools: ["task.create_task", "task.update_task", "task.delete_task"],
  },
  message: { description: "message, to you only", tools: ["im.send_message", "im.get_message", "im.recall_message"] },
};

const getField = (request: ApiRequest, path: string): unknown => getByPath(request, path.split("."));

const isUser = (id: unknown, { userId }: WriteScope): boolean => userId !== undefined && id === userId;

/** Whether each item of the list `members`, if there is one, has the user's id in `idKey`. */
const hasOnlyUser = (members: unknown, idKey: string, scope: WriteScope): boolean =>
  [members ?? []].flat().every((member) => isUser(getByPath(member, [idKey]), scope));

/** An occurrence has the id of its series, with its start time in place of the suffix `_0`. */
const isCreatedEvent: WriteRule["isAllowed"] = ({ path }, { isCreated }) =>
  isCreated(String(path?.event_id).replace(/_\d+$/, "_0"));

const isPrimaryCalendar: WriteRule["isAllowed"] = ({ path }, { listExchanges }) =>
  listExchanges("calendar.v4.calendar.primary")
    .flatMap(({ reply }) => getByPath(reply, ["calendars", "calendar", "calendar_id"]) ?? [])
    .includes(path?.calendar_id as string);

const requireCreated = (parameter: string): WriteRule => (
  { isAllowed: ({ path }, { isCreated }) => isCreated(path?.[parameter]) }
);

const defineRemoval = (parameter: string): WriteRule => ({ ...requireCreated(parameter), removes: parameter });

const defineEdits = (parameter: string, endpoints: string[]): Record<string, WriteRule> =>
  Object.fromEntries(endpoints.map((endpoint) => [endpoint, requireCreated(parameter)]));

const defineFileCreation = (kind: string, type: string, idPath: string): WriteRule => ({
  isAllowed: (request) => isEmpty(getField(request, "body.folder_token")),
  creates: {
    kind,
    idPath,
    getRemoval: (file_token) => ["drive.v1.file.delete", { path: { file_token }, query: { type } }],
  },
});

const BASE_CREATION = defineFileCreation("base", "bitable", "app.app_token");

export const WRITE_RULES: Suite["writeRules"] = {
  "docx.v1.document.create": defineFileCreation("document", "docx", "document.document_id"),
  ...defineEdits("document_id", [
    "docx.v1.documentBlock.batchUpdate",
    "docx.v1.documentBlockChildren.batchDelete",
    "docx.v1.documentBlockDescendant.create",
  ]),
  "sheets.v3.spreadsheet.create": defineFileCreation("spreadsheet", "sheet", "spreadsheet.spreadsheet_token"),
  ...defineEdits("spreadsheet_token", [
    "sheets.v2.cells.merge",
    "sheets.v2.dimension.add",
    "sheets.v2.dimension.insert",
    "sheets.v2.sheet.batchUpdate",
    "sheets.v2.style.batchUpdate",
    "sheets.v2.values.append",
    "sheets.v2.values.batchUpdate",
    "sheets.v2.values.update",
  ]),
  "bitable.v1.app.create": BASE_CREATION,
  "bitable.v1.app.copy": {
    ...BASE_CREATION,
    isAllowed: (request, scope) => scope.isCreated(request.path?.app_token) && BASE_CREATION.isAllowed(request, scope),
  },
  ...defineEdits("app_token", [
    "bitable.v1.appTable.create",
    "bitable.v1.appTable.delete",
    "bitable.v1.appTable.patch",
    "bitable.v1.appTableField.create",
    "bitable.v1.appTableRecord.batchCreate",
    "bitable.v1.appTableRecord.batchUpdate",
  ]),
  ...defineEdits("file_token", ["drive.v1.fileComment.create", "drive.v1.fileCommentReply.create"]),
  "drive.v1.permissionMember.create": {
    isAllowed: (request, scope) =>
      scope.isCreated(request.path?.token) && isUser(getField(request, "body.member_id"), scope),
  },
  "drive.v1.file.delete": defineRemoval("file_token"),

  "calendar.v4.calendarEvent.create": {
    isAllowed: isPrimaryCalendar,
    creates: {
      kind: "event",
      idPath: "event.event_id",
      getRemoval: (event_id, { path }) => [
        "calendar.v4.calendarEvent.delete",
        { path: { ...path, event_id }, query: { need_notification: "false" } },
      ],
    },
  },
  "calendar.v4.calendarEvent.patch": { isAllowed: isCreatedEvent },
  "calendar.v4.calendarEventAttendee.create": {
    isAllowed: (request, scope) =>
      isCreatedEvent(request, scope) && hasOnlyUser(getField(request, "body.attendees"), "user_id", scope),
  },
  "calendar.v4.calendarEvent.delete": { isAllowed: isCreatedEvent, removes: "event_id" },

  "task.v2.task.create": {
    isAllowed: (request, scope) =>
      isEmpty(getField(request, "body.tasklists")) && hasOnlyUser(getField(request, "body.members"), "id", scope),
    creates: {
      kind: "task",
      idPath: "task.guid",
      getRemoval: (task_guid) => ["task.v2.task.delete", { path: { task_guid } }],
    },
  },
  "task.v2.task.patch": requireCreated("task_guid"),
  "task.v2.task.delete": defineRemoval("task_guid"),

  "im.v1.message.create": {
    isAllowed: (request, scope) => isUser(getField(request, "body.receive_id"), scope),
    creates: {
      kind: "message",
      idPath: "message_id",
      getRemoval: (message_id) => ["im.v1.message.delete", { path: { message_id } }],
    },
  },
  ...defineEdits("message_id", ["im.v1.message.patch", "im.v1.messageReaction.create"]),
  "im.v1.message.delete": defineRemoval("message_id"),
};
