import assert from "node:assert/strict";
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import { connectTestClient } from "../support/sandbox.ts";

Deno.test("only an insert into a Spark table requests the defaults of omitted columns", async () => {
  const preferences = [];
  function intercept({ pathname }, { headers }) {
    preferences.push(headers.prefer);
    return pathname.includes("/spark/") ? Response.json({ code: 0, data: { record_ids: ["1"] } }) : undefined;
  }
  await using session = await connectTestClient({ intercept });
  const { manual } = await feishuPlatform.registry.manual();
  await session.ok("im.list_chats");
  await session.ok("spark.add_records", manual.tools["spark.add_records"].example);
  assert.deepEqual([preferences[0], preferences.at(-1)], [undefined, "missing=default"]);
});
