/**
 * The everyday jobs. Each writes through the tools, and reads the end state back.
 * @module
 */
import type { Scenario } from "../suite.ts";
import { createBase, createDocument, createSpreadsheet, listValues, readRows } from "./fixtures.ts";
import { isSameJson } from "../../utils/json.ts";

export const JOBS: readonly Scenario[] = [{
  name: "edit_document",
  creates: ["document"],
  async run(context) {
    const { callTool, expect } = context;
    const original = "## Plan\n\nShip on **Friday**.\n\n| Item | Owner |\n| --- | --- |\n| 预算 | Finance |";
    const document = await createDocument(context, original);
    await callTool("docx.append_content", { document, markdown: "- [ ] Book the room" });
    await callTool("docx.replace_text", { document, find: "Friday", replace: "Monday" });
    const markdown = String((await callTool("docx.read_document", { document })).markdown);
    expect(/\| 预算 +\| Finance/.test(markdown), "the document has the table");
    expect(markdown.trimEnd().endsWith("- [ ] Book the room"), "the document ends with the appended item");
    expect(markdown.includes("Ship on **Monday**."), "the replaced text keeps its style");
  },
}, {
  name: "comment_on_document",
  creates: ["document"],
  async run(context) {
    const { callTool, expect } = context;
    const file = await createDocument(context, "Draft");
    const { comment_id } = await callTool("drive.add_comment", { file, text: "Reviewed" });
    const comments = await callTool("drive.list_comments", { file });
    expect(listValues(comments, "items.comment_id").includes(comment_id), "the comment is listed");
  },
}, {
  name: "export_document",
  creates: ["document"],
  async run(context) {
    const file = await createDocument(context, "Draft");
    const { bytes } = await context.callTool("drive.export_file", { file, format: "pdf" });
    context.expect(Number(bytes) > 0, "the exported file is not empty");
  },
}, {
  name: "edit_spreadsheet",
  creates: ["spreadsheet"],
  async run(context) {
    const { callTool, expect } = context;
    const spreadsheet = await createSpreadsheet(context, [["Code", "Price"], ["A", "12.5"]]);
    await callTool("sheets.append_rows", { spreadsheet, rows: [["007", "3"]] });
    await callTool("sheets.write_range", { spreadsheet, range: "B2", rows: [["14"]], overwrite: true });
    const rows = await readRows(context, { spreadsheet });
    expect(isSameJson(rows, [["Code", "Price"], ["A", "14"], ["007", "3"]]), "the sheet has the written rows");
  },
}, {
  name: "edit_base",
  creates: ["base"],
  async run(context) {
    const { callTool, expect } = context;
    const table = await createBase(context, { name: "Status", type: "select", options: ["Open", "Done"] });
    const records = ["First", "Second"].map((Name) => ({ Name, Status: "Open" }));
    const [record_id] = listValues(await callTool("bitable.add_records", { ...table, records }), "record_ids");
    await callTool("bitable.update_records", { ...table, records: [{ record_id, fields: { Status: "Done" } }] });
    const matches = await callTool("bitable.query_records", { ...table, where: ["Status = Done"] });
    expect(isSameJson(listValues(matches, "items.fields.Name"), ["First"]), "only the updated record matches");
  },
}, {
  name: "reschedule_event",
  creates: ["event"],
  async run({ callTool, expect, title }) {
    const { event_id: event } = await callTool("calendar.create_event", { summary: title, start: "tomorrow 05:00" });
    await callTool("calendar.update_event", { event, start: "06:00" });
    const { start } = await callTool("calendar.get_event", { event });
    expect(/[T ]06:00/.test(String(start)), "the event starts at the new time");
  },
}, {
  name: "complete_task",
  creates: ["task"],
  async run({ callTool, expect, title }) {
    const { task_id: task } = await callTool("task.create_task", { summary: title, due: "tomorrow 18:00" });
    await callTool("task.update_task", { task, description: "Updated" });
    await callTool("task.complete_task", { task });
    const { due, description, completed_at } = await callTool("task.get_task", { task });
    expect(/[T ]18:00/.test(String(due)), "the task has its due time");
    expect(description === "Updated", "the task has the new description");
    expect(completed_at !== undefined, "the task is completed");
  },
}, {
  name: "send_message",
  creates: ["message"],
  async run({ callTool, expect, title, userId }) {
    const { message_id: message } = await callTool("im.send_message", { to: userId, text: `**${title}**` });
    const { text } = await callTool("im.get_message", { message });
    expect(String(text).includes(title), "the message has the sent text");
  },
}];
