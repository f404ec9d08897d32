import assert from "node:assert/strict";
import { createHttpApp } from "../../mod.ts";
import { createModernRequest } from "../support/hosts.ts";
import { createTestToolkit, readResult } from "../support/sandbox.ts";

const ENABLED_TOOLS = {
  tools: ["im.list_chats", "im.list_members", "contact.get_user"],
  writeTools: ["im.send_message"],
};

async function sendRequest(query, { headers = {}, caller = {}, method = "tools/list", params = {} } = {}) {
  const app = createHttpApp(createTestToolkit({ app: ENABLED_TOOLS }).toolkit, {
    authenticate: () => ({ id: "ann", ...caller }),
  });
  const response = await app.fetch(createModernRequest(`http://127.0.0.1/mcp${query}`, method, params, headers));
  return { status: response.status, ...await response.json() };
}

const JOURNAL_TOOL_NAMES = "feishu_list_writes feishu_run_batch feishu_undo_write";
const READ_TOOL_NAMES = "contact_get_user im_list_chats im_list_members";

for (
  const [label, query, options, expectedNames] of [
    ["a domain", "?tools=im", {}, `${JOURNAL_TOOL_NAMES} im_list_chats im_list_members im_send_message`],
    ["an exclusion", "?tools=-im", {}, "contact_get_user"],
    ["read_only", "?read_only", {}, READ_TOOL_NAMES],
    ["a header", "?read_only=false", { headers: { "x-mcp-read-only": "true" } }, READ_TOOL_NAMES],
    ["a URL and a header", "?tools=im.*", { headers: { "x-mcp-tools": "contact, im_list_chats" } }, "im_list_chats"],
    ["a preset", "?tools=@default&tools=im.list_chats,im.send_message", {}, "im_list_chats"],
    ["a disabled tool", "?tools=im.recall_message", {}, ""],
    ["a pattern wider than the caller's tools", "?tools=*", { caller: { tools: ["contact.*"] } }, "contact_get_user"],
    [
      "read_only=false from a read-only caller",
      "?read_only=false&tools=*",
      { caller: { maxRisk: "read" } },
      READ_TOOL_NAMES,
    ],
  ]
) {
  Deno.test(`a request with ${label} lists ${expectedNames || "no tools"}`, async () => {
    assert.equal((await sendRequest(query, options)).result.tools.map(({ name }) => name).join(" "), expectedNames);
  });
}

Deno.test("a tool that the request excludes cannot be called", async () => {
  const params = { name: "im_send_message", arguments: { to: "oc_project", text: "Hello" } };
  const { result } = await sendRequest("?read_only=true", { method: "tools/call", params });
  assert.equal(readResult(result).error.subtype, "tool_not_allowed");
});

Deno.test("an invalid restriction gets 400 and is never ignored", async () => {
  assert.match((await sendRequest("?tools=im.list_chat")).error_description, /"im.list_chats"\?/);
  for (const query of ["?read_only=maybe", "?readonly=true", "?tool=im", `?tools=${"im,".repeat(300)}`]) {
    assert.equal((await sendRequest(query)).status, 400);
  }
});
