import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseRows } from "../../../handlers/feishu/spark/records.ts";
import { createMockedToolkit } from "../../support/mock_routes.ts";

const TABLE = { app: "app_1", table: "visits" };
const createFilterArgs = (column, operator, value) => ({ ...TABLE, where: [{ column, operator, value }] });

Deno.test("parseRows preserves values that a double can represent", async () => {
  await fc.assert(
    fc.property(fc.array(fc.dictionary(fc.string(), fc.jsonValue())), (rows) => {
      const json = JSON.stringify(rows);
      assert.deepEqual(parseRows(json), JSON.parse(json));
    }),
    { seed: 7 },
  );
});

Deno.test("each Spark condition becomes one filter clause", async () => {
  const { call, sent } = createMockedToolkit({});
  const conditions = [{ column: "n", operator: ">=", value: 3 }, { column: "备注", operator: "not_empty" }];
  await call("spark.query_records", { ...TABLE, where: conditions });
  assert.equal(sent[0].url.searchParams.get("filter"), "n=gte.3&备注=not.is.null");
});

for (
  const [tool, args, routes, expected] of [
    ["query_records", createFilterArgs("a", "=", "1&b=eq.2"), {}, /must not contain an ampersand/],
    ["query_records", createFilterArgs("or", "=", "1"), {}, /cannot be filtered/],
    ["query_records", createFilterArgs("a", "="), {}, /needs a value/],
    ["query_records", createFilterArgs("a", "empty", "1"), {}, /takes no value/],
    ["query_records", TABLE, { "/records": { items: "[{" } }, /not a JSON array of rows/],
    ["add_records", { ...TABLE, records: [{ a: 1 }, { a: 2 }] }, { "/records": { record_ids: ["r1"] } }, /1 of 2 rows/],
    ["update_records", { ...TABLE, records: [{ _id: "r1", a: 1 }] }, {}, /0 of 1 rows/],
    ["get_app_analytics", { app: "app_1" }, { "/query_analytics_data": { items: [{ value: 1 }] } }, /unknown format/],
  ]
) {
  Deno.test(`spark.${tool} does not succeed, and reports ${expected}`, async () => {
    const { state, summary } = await createMockedToolkit(routes).call(`spark.${tool}`, args);
    assert.notEqual(state, "done");
    assert.match(summary, expected);
  });
}

function createRowRoutes(row) {
  return {
    "/apps": { items: [{ app_id: "app_1", name: "访客登记" }] },
    "/tables": { items: [{ name: "visits", columns: [{ name: "_id", is_primary_key: true }] }] },
    "/records": () => ({ items: JSON.stringify([row]) }),
    "/records_batch_update": { record_ids: ["r1"] },
  };
}
const UPDATE_ARGS = { ...TABLE, records: [{ _id: "r1", floor: 5 }] };

Deno.test("a Chinese preview shows the app's name, the environment and each value before and after", async () => {
  const { call, questions } = createMockedToolkit(createRowRoutes({ _id: "r1", floor: 4 }), { language: "zh" });
  await call("spark.update_records", UPDATE_ARGS);
  assert.match(questions[0], /修改妙搭数据表的记录.*访客登记.*线上环境.*r1 · floor：4 → 5/s);
});

Deno.test("an edit of a row during approval is a conflict only in an overwritten column", async () => {
  for (const [edit, expected] of [[{ guest: "Bo" }, undefined], [{ floor: 9 }, "conflict"]]) {
    const row = { _id: "r1", guest: "Ann", floor: 4 };
    const { call } = createMockedToolkit(createRowRoutes(row));
    const { error } = await call("spark.update_records", UPDATE_ARGS, () => Object.assign(row, edit));
    assert.equal(error?.category, expected);
  }
});

Deno.test("a visibility change previews the previous audience, and is a conflict if that changes", async () => {
  const visibility = { scope: "Range", users: ["ou_a"] };
  const { call, questions } = createMockedToolkit({ "/access-scope": () => visibility });
  const args = { app: "app_1", audience: "public" };
  const { error } = await call("spark.set_app_visibility", args, () => visibility.users.push("ou_b"));
  assert.match(questions[0], /Sign-in required: Yes.*Ann.*Selected people → Anyone on the internet/s);
  assert.equal(error.category, "conflict");
});

Deno.test("undoing update_app restores the name, and keeps a description that was changed since", async () => {
  const app = { app_id: "app_1", name: "Old", description: "Old text" };
  const { call } = createMockedToolkit({
    "/apps": () => ({ items: [app] }),
    "/app_1": (body) => ({ app: Object.assign(app, body) }),
  });
  const { summary } = await call("spark.update_app", { app: "app_1", name: "New", description: "New text" });
  app.description = "Edited";
  const { state } = await call("feishu.undo_write", { write_id: JSON.parse(summary).write_id });
  assert.deepEqual([state, app.name, app.description], ["partial", "Old", "Edited"]);
});
