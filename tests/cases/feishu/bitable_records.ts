import { baseArgs, listFields, listTables, TABLE, TABLE_ID, tableArgs } from "../../support/base_cases.ts";

const toTextSegments = (text) => [{ type: "text", text }];
const getFirstRecord = (fields) => [`POST ${TABLE}/records/batch_get`, { record_ids: ["rec1"] }, {
  records: [{ record_id: "rec1", fields }],
}];
const getAttachments = getFirstRecord({ Files: [{ file_token: "box1", name: "a.pdf" }] });
const getOpenRecord = getFirstRecord({ Name: toTextSegments("A"), Status: "Open", Due: 1772413200000 });
const createNameFilter = (characters) => ({
  conjunction: "or",
  conditions: [...characters].map((character) => ({ field_name: "Name", operator: "contains", value: [character] })),
});

export const cases = [{
  tool: "bitable.query_records",
  when: "from a wiki link with a table and a view",
  args: { base: `https://example.feishu.cn/wiki/Qx7Lm2?table=${TABLE_ID}&view=vewB` },
  expectedRequests: [
    ["GET /wiki/v2/spaces/get_node?token=Qx7Lm2", { node: { obj_token: "Zk9", obj_type: "bitable" } }],
    listFields,
    [`POST ${TABLE}/records/search?page_size=50`, { view_id: "vewB" }, {
      total: 1,
      items: [{
        record_id: "rec1",
        fields: {
          Name: [...toTextSegments("See "), { type: "url", text: "this", link: "https://example.com/a" }],
          Due: 1772413200000,
          Owner: [{ id: "ou_a", name: "Ann", email: "ann@example.com", avatar_url: "https://example.com/a.png" }],
          Files: [{ file_token: "box1", name: "a.pdf", size: 4, url: "https://example.com/box1" }],
          Tax: { type: 2, value: [0.30000000000000004] },
          New: [...toTextSegments("just "), ...toTextSegments("added")],
        },
      }],
    }],
  ],
  expectedResult: {
    total: 1,
    view_id: "vewB",
    items: [{
      record_id: "rec1",
      fields: {
        Name: "See [this](https://example.com/a)",
        Due: "2026-03-02T09:00:00+08:00",
        Owner: [{ id: "ou_a", name: "Ann" }],
        Files: [{ name: "a.pdf", file: "media:box1" }],
        Tax: 0.3,
        New: "just added",
      },
    }],
    has_more: false,
  },
  invalidInput: [{ where: ["Stats = Done"] }, /no field "Stats"/],
}, {
  tool: "bitable.query_records",
  when: "with conditions, in the only table",
  args: { ...baseArgs, where: ["Status in open, Done", "Owner != ou_a"], sort: ["cost desc"], fields: ["Name"] },
  expectedRequests: [listTables, listFields, [`POST ${TABLE}/records/search?page_size=50`, {
    field_names: ["Name"],
    sort: [{ field_name: "Cost", desc: true }],
    filter: {
      conjunction: "and",
      children: [{
        conjunction: "or",
        conditions: [
          { field_name: "Status", operator: "is", value: ["Open"] },
          { field_name: "Status", operator: "is", value: ["Done"] },
        ],
      }, { conjunction: "or", conditions: [{ field_name: "Owner", operator: "doesNotContain", value: ["ou_a"] }] }],
    },
  }, { total: 0 }]],
  expectedResult: { total: 0, items: [], has_more: false },
}, {
  tool: "bitable.aggregate_records",
  args: { ...tableArgs, where: ["Cost > 0"], group_by: ["Status"], sum: "Cost" },
  expectedRequests: [listFields, [`POST ${TABLE}/records/search?page_size=500`, {
    field_names: ["Status", "Cost"],
    filter: { conjunction: "and", conditions: [{ field_name: "Cost", operator: "isGreater", value: ["0"] }] },
  }, {
    items: [{ fields: { Status: "Open", Cost: 0.1 } }, { fields: { Status: "Open", Cost: 0.2 } }, {
      fields: { Cost: 3 },
    }],
  }]],
  expectedResult: {
    ...{ count: 3, sum: 3.3, average: 1.1, min: 0.1, max: 3 },
    groups: [
      { group: { Status: null }, count: 1, sum: 3, average: 3, min: 3, max: 3 },
      { group: { Status: "Open" }, count: 2, sum: 0.3, average: 0.15, min: 0.1, max: 0.2 },
    ],
  },
  invalidInput: [{ sum: "Name" }, /Name is not a number field/],
}, {
  tool: "bitable.get_records",
  args: { ...tableArgs, record_ids: ["rec1"] },
  expectedRequests: [listFields, [`POST ${TABLE}/records/batch_get`, { record_ids: ["rec1"], with_shared_url: true }, {
    records: [{
      record_id: "rec1",
      fields: { Name: toTextSegments("001") },
      shared_url: "https://example.feishu.cn/record/1",
    }],
  }]],
  expectedResult: {
    items: [{ record_id: "rec1", fields: { Name: "001" }, url: "https://example.feishu.cn/record/1" }],
    has_more: false,
  },
  invalidInput: [{ record_ids: [] }, /record_ids is required/],
}, {
  tool: "bitable.add_records",
  args: {
    ...tableArgs,
    records: [{ Name: "001", Due: "2026-03-02T09:00:00+08:00", Cost: "$1,200.50", Owner: "ou_a" }],
  },
  expectedRequests: [listFields, [`POST ${TABLE}/records/search?page_size=1`, {}, { total: 3 }], [
    `POST ${TABLE}/records/batch_create?client_token=<key>`,
    {
      records: [{ fields: { Name: "001", Due: 1772413200000, Cost: 1200.5, Owner: [{ id: "ou_a" }] } }],
    },
    { records: [{ record_id: "rec1" }] },
  ]],
  expectedResult: { added: 1, record_ids: ["rec1"] },
  invalidInput: [{ records: [{ Cost: "¥5" }] }, /Cost: "¥5" is not in USD/],
}, {
  tool: "bitable.update_records",
  args: { ...tableArgs, records: [{ record_id: "rec1", fields: { Status: "done", Due: null } }] },
  expectedRequests: [listTables, listFields, getOpenRecord, getOpenRecord, [`POST ${TABLE}/records/batch_update`, {
    records: [{ record_id: "rec1", fields: { Status: "Done", Due: null } }],
  }, { records: [{ record_id: "rec1" }] }]],
  expectedResult: { updated: 1 },
  invalidInput: [
    { records: [1, 2].map((Cost) => ({ record_id: "rec1", fields: { Cost } })) },
    /records contains record_id rec1 twice/,
  ],
}, {
  tool: "bitable.upsert_records",
  args: { ...tableArgs, records: [{ Name: "A", Cost: 2 }, { Name: "B", Cost: 3 }] },
  expectedRequests: [
    listTables,
    listFields,
    [`POST ${TABLE}/records/search?page_size=500`, {
      field_names: ["Name", "Cost"],
      filter: createNameFilter("aAＡａbBＢｂ"),
    }, {
      items: [{ record_id: "rec1", fields: { Name: toTextSegments("A ") } }, {
        record_id: "rec2",
        fields: { Name: toTextSegments("AB") },
      }],
    }],
    getFirstRecord({ Name: toTextSegments("A ") }),
    [`POST ${TABLE}/records/search?page_size=500`, {
      field_names: ["Name"],
      filter: createNameFilter("bBＢｂ"),
    }, { items: [{ record_id: "rec2", fields: { Name: toTextSegments("AB") } }] }],
    [`POST ${TABLE}/records/batch_update`, { records: [{ record_id: "rec1", fields: { Cost: 2 } }] }, {
      records: [{}],
    }],
    [`POST ${TABLE}/records/batch_create?client_token=<key>`, { records: [{ fields: { Name: "B", Cost: 3 } }] }, {
      records: [{ record_id: "rec3" }],
    }],
  ],
  expectedResult: { added: 1, updated: 1, unchanged: 0, record_ids: ["rec3"] },
  invalidInput: [{ records: [{ Cost: 2 }] }, /records\[0\] has no Name/],
}, {
  tool: "bitable.import_records",
  args: { ...tableArgs, file: "https://example.feishu.cn/file/box1" },
  expectedRequests: [
    listTables,
    listFields,
    ["GET /drive/v1/files/box1/download", new Response('name,COST\n001,"$1,200"\nTotal,1200')],
    [`POST ${TABLE}/records/search?page_size=1`, {}, { total: 0 }],
    [`POST ${TABLE}/records/batch_create?client_token=<key>`, { records: [{ fields: { Name: "001", Cost: 1200 } }] }, {
      records: [{ record_id: "rec1" }],
    }],
  ],
  expectedResult: { added: 1, record_ids: ["rec1"], skipped_rows: "3" },
  invalidInput: [{ header_row: -1 }, /header_row/],
}, {
  tool: "bitable.delete_records",
  args: { ...tableArgs, record_ids: ["rec1", "rec1"] },
  expectedRequests: [listTables, listFields, getOpenRecord, listFields, getOpenRecord, [
    `POST ${TABLE}/records/batch_delete`,
    { records: ["rec1"] },
    {
      records: [{ record_id: "rec1", deleted: true }],
    },
  ]],
  expectedResult: { deleted: 1 },
  invalidInput: [{ table: "Task" }, /no table "Task"/],
}, {
  tool: "bitable.add_attachment",
  args: { ...tableArgs, record_id: "rec1", field: "Files", file: "export:box2" },
  expectedRequests: [
    listFields,
    getAttachments,
    [
      "GET /drive/v1/export_tasks/file/box2/download",
      new Response("%PDF", { headers: { "content-disposition": 'attachment; filename="b.pdf"' } }),
    ],
    getAttachments,
    ["POST /drive/v1/medias/upload_all", {
      file_name: "b.pdf",
      parent_type: "bitable_file",
      parent_node: "Zk9",
      size: "4",
      file: "<b.pdf: 4 bytes>",
    }, { file_token: "box3" }],
    [`POST ${TABLE}/records/batch_update`, {
      records: [{ record_id: "rec1", fields: { Files: [{ file_token: "box1" }, { file_token: "box3" }] } }],
    }, { records: [{}] }],
  ],
  expectedResult: { name: "b.pdf", file: "media:box3" },
  invalidInput: [{ field: "Name" }, /not an attachment field/],
}];
