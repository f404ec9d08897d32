import { isRecord, isSameJson, type UnknownRecord } from "../../../utils/json.ts";
import type { Assumption } from "../../suite.ts";
import { catchRejection, createBase, listRecords, listReplyRecords, listValues } from "../fixtures.ts";

/** The most conditions that a filter of the tools has. Each can be in a child of its own. */
const MAX_FILTER_CONDITIONS = 50;
const SELECT_FIELD_TYPES: readonly unknown[] = [3, 4];

export const BASE_ASSUMPTIONS: readonly Assumption[] = [{
  name: "select_lookup_shows_names",
  statement: "A look-up of a select field can be shown as option names, and not as option ids.",
  method: "Queries the discovered table, if it has such a cell.",
  async run(context) {
    const table = { base: await context.getValue("base"), table: await context.getValue("table") };
    const result = await context.callTool("bitable.query_records", table);
    const recordIds = listValues(result, "items.record_id");
    const hasLookup = listReplyRecords(context, "bitable.v1.appTableRecord.search", "items")
      .filter(({ record_id }) => recordIds.includes(record_id)).flatMap(({ fields }) => Object.values(fields ?? {}))
      .some((cell) => isRecord(cell) && SELECT_FIELD_TYPES.includes(cell.type));
    return hasLookup ? !/"opt[A-Za-z\d]{7}"/.test(JSON.stringify(result.items)) : undefined;
  },
}, {
  name: "formula_field_is_accepted",
  statement: "A formula field can be created as `bitable.create_field` sends it.",
  method: "Creates one.",
  creates: ["base"],
  async run(context) {
    const field = { ...await createBase(context), name: "Total", type: "formula", formula: "1 + 1" };
    return await catchRejection(context.callTool("bitable.create_field", field)) !== undefined;
  },
}, {
  name: "email_field_is_accepted",
  statement: "An e-mail field, which a new table may not have, can be added to an existing one.",
  method: "Adds one, and reads the field's type.",
  creates: ["base"],
  async run(context) {
    const table = await createBase(context);
    const field = { ...table, name: "Address", type: "email" };
    if (!await catchRejection(context.callTool("bitable.create_field", field))) return false;
    return listValues(await context.callTool("bitable.list_fields", table), "items.type").includes("email");
  },
}, {
  name: "filter_children_limit",
  statement: "A record filter may have 50 `children` and over 2,000 characters, and all of it applies.",
  method: "Searches two records with 50 children, of which only the last excludes one.",
  creates: ["base"],
  async run(context) {
    const { base, table } = await createBase(context);
    await context.callTool("bitable.add_records", { base, table, records: [{ Name: "ab" }, { Name: "a" }] });
    const children = Array.from({ length: MAX_FILTER_CONDITIONS }, (_, index) => ({
      conjunction: "or",
      conditions: [{
        field_name: "Name",
        operator: "contains",
        value: [index < MAX_FILTER_CONDITIONS - 1 ? "a" : "b"],
      }],
    }));
    const request = { path: { app_token: base, table_id: table }, body: { filter: { conjunction: "and", children } } };
    const reply = await catchRejection(context.sendRequest("bitable.v1.appTableRecord.search", request));
    return listRecords(reply, "items").length === 1;
  },
}, {
  name: "record_key_prevents_duplicate",
  statement: "A repeated `client_token` adds no second record, whether it is replayed or rejected.",
  method: "Adds one record twice, and counts the records.",
  creates: ["base"],
  async run(context) {
    const { base, table } = await createBase(context);
    const addRecord = context.sendRequest.bind(undefined, "bitable.v1.appTableRecord.batchCreate", {
      path: { app_token: base, table_id: table },
      query: { client_token: crypto.randomUUID() },
      body: { records: [{ fields: { Name: "a" } }] },
    });
    await addRecord();
    await catchRejection(addRecord());
    return listRecords(await context.callTool("bitable.query_records", { base, table }), "items").length === 1;
  },
}, {
  name: "new_records_are_last",
  statement: "A search without a sort returns the records in table order, with new ones last.",
  method: "Adds records in two requests, and searches.",
  creates: ["base"],
  async run(context) {
    const table = await createBase(context);
    for (const names of [["c"], ["a", "b"]]) {
      await context.callTool("bitable.add_records", { ...table, records: names.map((Name) => ({ Name })) });
    }
    const result = await context.callTool("bitable.query_records", table);
    return isSameJson(listValues(result, "items.fields.Name"), ["c", "a", "b"]);
  },
}, {
  name: "negation_selects_empty_cells",
  statement: "The operators `isNot` and `doesNotContain` select empty cells.",
  method: "Searches a record that has an empty cell with each.",
  creates: ["base"],
  async run(context) {
    const { base, table } = await createBase(context, { name: "Status", type: "select", options: ["Open"] });
    await context.callTool("bitable.add_records", { base, table, records: [{ Name: "a" }] });
    const conditions = ["isNot", "doesNotContain"].map((operator) => ({
      field_name: "Status",
      operator,
      value: ["Open"],
    }));
    const request = {
      path: { app_token: base, table_id: table },
      body: { filter: { conjunction: "and", conditions } },
    };
    return listRecords(await context.sendRequest("bitable.v1.appTableRecord.search", request), "items").length === 1;
  },
}, {
  name: "base_copy_keeps_time_zone",
  statement: "A copy of a Base has the time zone of its source.",
  method: "Creates a Base in another time zone, copies it, and reads the copy.",
  creates: ["base", "base"],
  async run({ sendRequest, title: name }) {
    const time_zone = "Pacific/Auckland";
    const getPath = (reply: unknown): UnknownRecord => ({ app_token: listValues(reply, "app.app_token")[0] });
    const source = await sendRequest("bitable.v1.app.create", { body: { name, time_zone } });
    const copy = await sendRequest("bitable.v1.app.copy", { path: getPath(source), body: { name } });
    return listValues(await sendRequest("bitable.v1.app.get", { path: getPath(copy) }), "app.time_zone")[0] ===
      time_zone;
  },
}, {
  name: "field_update_keeps_form_question",
  statement: "A field update that omits `description.disable_sync` does not change a form's question.",
  method: "It needs a form with a question that was edited in the client.",
}, {
  name: "role_update_keeps_field_permissions",
  statement: "A role's `field_perm` survives an update that omits it.",
  method: "It needs advanced permissions, which write mode does not enable.",
}, {
  name: "attachment_extra_stays_valid",
  statement: "The `extra` of an attachment's URL stays valid after the table is edited.",
  method: "It needs advanced permissions, which write mode does not enable.",
}];
