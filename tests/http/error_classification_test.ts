import assert from "node:assert/strict";
import { connectTestClient, createErrorResponse } from "../support/sandbox.ts";

const LONG_RESET = { "x-ogw-ratelimit-reset": "60" };

/** Rows of Feishu's error tables, and the subtype of each. */
const DOCUMENTED_ERRORS = [
  [500, 121001, "invalid param", "rejected_args"],
  [500, 121001, "internal error", "transient"],
  [500, 121011, "query is too long", "rejected_args"],
  [500, 121012, "invalid filter", "rejected_args"],
  [500, 121020, "page_token is invalid or expired", "rejected_args"],
  [500, 121022, "pagination limit reached", "rejected_args"],
  [500, 1225000, "param is invalid", "rejected_args"],
  [500, 1226000, "param is invalid", "rejected_args"],
  [500, 1227500, "param is invalis", "rejected_args"],
  [500, 1254060, "TextFieldConvFail", "bad_field"],
  [500, 1640104, "meta data not found", "transient"],
  [500, 1640116, "generate page token error", "transient"],
  [500, 1230002, "Internal error", "transient"],
  [403, 1230002, "permission denied", "forbidden"],
  [500, 1234017, "internal error", "transient"],
  [403, 1234017, "permission deny", "forbidden"],
  [400, 1236008, "label or folder not exist", "not_found"],
  [
    429,
    1236008,
    "the number of external recipients the user sends messages to each day exceeds the limit",
    "quota_spent",
  ],
  [400, 1254030, "InvalidPageToken", "rejected_args"],
  [200, 1254030, "TooLargeResponse", "too_large"],
  [400, 230026, "No permission to recall this message.", "forbidden"],
  [400, 234004, "App not in chat.", "not_in_chat"],
  [400, 232025, "Bot ability is not activated.", "outside_app_range"],
  [400, 230022, "The content of the message contains sensitive information.", "bad_content"],
  [400, 232068, "The group is being created, please wait a moment.", "busy"],
  [400, 230047, "Pin/Unpin message trigger message_id limit.", "rate_limited"],
  [400, 230036, "Tenant crypt key has been deleted.", "rejected_args"],
  [401, 2094011, "user identity not found, please check your access token", "user_auth_required"],
  [404, 1069914, "invalid file token", "not_found"],
];

/** Calls a tool whose requests to `pathname` all get `createResponse()`. Returns its error and the request count. */
async function callWithFailure(pathname, createResponse, ...call) {
  let requestCount = 0;
  const intercept = (url) => url.pathname === pathname ? (requestCount++, createResponse()) : undefined;
  await using session = await connectTestClient({ intercept });
  return { error: (await session.call(...call)).error, requestCount };
}

const listChats = (createResponse) => callWithFailure("/open-apis/im/v1/chats", createResponse, "im.list_chats");

for (const [status, code, msg, subtype] of DOCUMENTED_ERRORS) {
  Deno.test(`HTTP ${status} with ${code} "${msg}" is ${subtype}`, async () => {
    // The long reset time makes a retryable error return at once.
    const { error } = await listChats(() => createErrorResponse(code, status, { msg }, LONG_RESET));
    assert.deepEqual([error.subtype, error.retryable], [
      subtype,
      ["transient", "busy", "rate_limited"].includes(subtype),
    ]);
  });
}

Deno.test("a documented cause precedes the hint of the error's kind", async () => {
  const { error } = await listChats(() => createErrorResponse(194003, 403));
  assert.match(error.hint, /^Only the organizer can remove attendees. The caller has no permission/);
});

Deno.test("a rejected concurrent document operation is classified as busy", async () => {
  for (const code of [131009, 1770020, 1770036]) {
    assert.equal((await listChats(() => createErrorResponse(code, 400, {}, LONG_RESET))).error.subtype, "busy");
  }
});

Deno.test("a contact range error links the app to its console, and a user to the admin console", async () => {
  const intercept = ({ pathname }) => pathname.endsWith("/chats") ? createErrorResponse(41050) : undefined;
  for (const [as, expectedHint] of [[null, /app\/cli_sandbox\/auth$/], ["ou_chenjing", /Member Permissions/]]) {
    await using session = await connectTestClient({ as, intercept });
    assert.match((await session.call("im.list_chats")).error.hint, expectedHint);
  }
});

Deno.test("a parameter error under HTTP 500 is not retried", async () => {
  const { requestCount } = await listChats(() => createErrorResponse(121012, 500, { msg: "invalid filter" }));
  assert.equal(requestCount, 1);
});

for (
  const [description, createResponse] of Object.entries({
    "an internal error under HTTP 400": () => createErrorResponse(7, 400, { msg: "server internal error" }, LONG_RESET),
    "a busy message under HTTP 500": () => createErrorResponse(7, 500, { msg: "Data not ready" }, LONG_RESET),
    "a proxy's message": () => Response.json({ msg: "invalid param" }, { status: 502, headers: LONG_RESET }),
  })
) {
  Deno.test(`${description} leaves a write's outcome unknown`, async () => {
    const call = ["im.send_message", { to: "oc_project", text: "Hello" }];
    const { error } = await callWithFailure("/open-apis/im/v1/messages", createResponse, ...call);
    assert.equal(error.subtype, "outcome_unknown");
  });
}
