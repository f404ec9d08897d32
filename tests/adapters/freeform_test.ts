/** Gemini and OpenAI's strict mode cannot fill an object with arbitrary keys, so models get a string of JSON. */
import assert from "node:assert/strict";
import { Validator } from "@cfworker/json-schema";
import { aiSdkTools } from "../../src/adapters/ai_sdk.ts";
import { geminiTools } from "../../src/adapters/gemini.ts";
import { openAiResponsesTools } from "../../src/adapters/openai.ts";
import { connectTestClient } from "../support/sandbox.ts";
import { createWecomTestToolkit } from "../support/wecom.ts";

const BASE = "https://example.feishu.cn/base/bascnSales";

function* findFreeformPaths({ type, items, properties = {} }, path) {
  if (type === "object" && Object.keys(properties).length === 0 && path.includes(".")) yield path;
  if (items) yield* findFreeformPaths(items, `${path}[]`);
  for (const [name, child] of Object.entries(properties)) yield* findFreeformPaths(child, `${path}.${name}`);
}

for (const expose of ["direct", "auto"]) {
  Deno.test(`with expose ${expose}, no served schema has an object without properties`, async () => {
    await using session = await connectTestClient({ app: { expose } });
    const schemas = (await session.client.listTools()).tools.map(({ name, inputSchema }) => [name, inputSchema]);
    for (const toolkit of [session.toolkit, createWecomTestToolkit({ app: { expose } }).toolkit]) {
      const [{ functionDeclarations }] = (await geminiTools(toolkit)).tools;
      schemas.push(
        ...functionDeclarations.map(({ name, parametersJsonSchema }) => [name, parametersJsonSchema]),
        ...(await openAiResponsesTools(toolkit)).tools.map(({ name, parameters }) => [name, parameters]),
        ...Object.entries((await aiSdkTools(toolkit)).tools).map(([name, tool]) => [name, tool.inputSchema.jsonSchema]),
      );
    }
    assert.deepEqual(schemas.flatMap(([name, schema]) => [...findFreeformPaths(schema, name)]), []);
  });
}

Deno.test("a free-form parameter takes a string that matches the served schema, or an object", async () => {
  await using session = await connectTestClient();
  const { tools } = await session.client.listTools();
  const createArguments = (record) => ({ base: BASE, table: "客户", records: [record] });
  const stringArguments = createArguments(JSON.stringify({ "客户名称": '甲 "一", 二' }));
  const batchArguments = {
    calls: [{ tool: "bitable_add_records", arguments: JSON.stringify(createArguments({ "客户名称": "丙" })) }],
  };
  for (const [name, args] of [["bitable_add_records", stringArguments], ["feishu_run_batch", batchArguments]]) {
    assert.ok(new Validator(tools.find((tool) => tool.name === name).inputSchema).validate(args).valid);
    // In strict mode a model sends null for each optional parameter.
    await session.ok(name, { ...args, dry_run: null, idempotency_key: null });
  }
  await session.ok("bitable_add_records", createArguments({ "客户名称": "丁" }));
  const { items } = await session.ok("bitable_query_records", { base: BASE, table: "客户", fetch_all: true });
  assert.match(JSON.stringify(items), /甲 \\"一\\", 二.*丙.*丁/);
  assert.equal(
    (await session.call("bitable_add_records", createArguments('{"客户名称": '))).error.subtype,
    "invalid_args",
  );
});

Deno.test("the AI SDK gives the host objects, as the input types declare", async () => {
  await using session = await connectTestClient();
  const { inputSchema } = (await aiSdkTools(session.toolkit)).tools.bitable_update_records;
  const { value } = await inputSchema.validate({ table: "{}", records: [{ fields: '{"a":1}' }, { fields: "{" }] });
  assert.deepEqual(value, { table: "{}", records: [{ fields: { a: 1 } }, { fields: "{" }] });
});
