import assert from "node:assert/strict";
import { readResponseFile } from "../../src/http/body.ts";
import { connectTestClient, createErrorResponse, createTestToolkit } from "../support/sandbox.ts";

const SEND_ARGS = { to: "oc_project", text: "Hello" };
const HOST_APPROVAL = { approval: "host" };
const countTokenRequests = ({ requests }) => requests.filter(({ path }) => path.startsWith("/auth/")).length;
const waitUntilAborted = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

/** Returns an interceptor that serves `responses` in order for `route`, then forwards. It records `requests`. */
function scriptResponses(route, ...responses) {
  const intercept = (url, init, forward) => {
    if (!url.pathname.endsWith(route)) return;
    intercept.requests.push({ token: init.headers.authorization, body: init.body && JSON.parse(init.body) });
    return responses.shift()?.(init, forward);
  };
  return Object.assign(intercept, { requests: [] });
}
const repeatResponse = (response) => Array(20).fill(response);

Deno.test("200 concurrent first calls fetch one token", async () => {
  await using agent = await connectTestClient({ as: null });
  await Promise.all(Array.from({ length: 200 }, () => agent.ok("im.list_chats")));
  assert.equal(countTokenRequests(agent.sandbox), 1);
});

Deno.test("a revoked token is refreshed once for all concurrent calls", async () => {
  await using agent = await connectTestClient({ as: null });
  await agent.ok("im.list_chats");
  agent.sandbox.tokens.clear();
  await Promise.all(Array.from({ length: 20 }, () => agent.ok("im.list_chats")));
  assert.equal(countTokenRequests(agent.sandbox), 2);
});

Deno.test("a refreshed token that is rejected is not refreshed again", async () => {
  const intercept = scriptResponses("/chats", ...repeatResponse(() => createErrorResponse(99991663)));
  await using agent = await connectTestClient({ as: null, intercept });
  assert.equal((await agent.call("im.list_chats")).error.subtype, "app_token_rejected");
  assert.deepEqual([intercept.requests.length, countTokenRequests(agent.sandbox)], [2, 2]);
});

Deno.test("invalid credentials cause one token request for concurrent calls, and the hint names the settings", async () => {
  await using agent = await connectTestClient({ as: null, app: { appSecret: "wrong-secret" } });
  const results = await Promise.all(Array.from({ length: 20 }, () => agent.call("im.list_chats")));
  assert.ok(results.every(({ error }) => /FEISHU_APP_SECRET/.test(error.hint)));
  assert.equal(countTokenRequests(agent.sandbox), 1);
});

Deno.test("an expired user token returns user_auth_required, and never falls back to the tenant token", async () => {
  await using agent = await connectTestClient();
  agent.sandbox.tokens.clear();
  assert.equal((await agent.call("im.list_chats")).error.subtype, "user_auth_required");
  assert.deepEqual([agent.sandbox.requests.length, countTokenRequests(agent.sandbox)], [1, 0]);
});

for (const status of [429, 400]) {
  Deno.test(`a rate limit error with HTTP ${status} is retried`, async () => {
    const intercept = scriptResponses(
      "/chats",
      () => createErrorResponse(99991400, status, {}, { "x-ogw-ratelimit-reset": "0.01" }),
    );
    await using agent = await connectTestClient({ intercept });
    await agent.ok("im.list_chats");
    assert.equal(intercept.requests.length, 2);
  });
}

Deno.test("retries are bounded, and a long delay is returned as retry_after_seconds", async () => {
  const intercept = scriptResponses("/chats", ...repeatResponse(() => createErrorResponse(99991400, 429)));
  const { error } = await createTestToolkit({ intercept }).toolkit.call("im.list_chats");
  assert.deepEqual([error.subtype, error.retryable, intercept.requests.length], ["rate_limited", true, 4]);

  const longResetIntercept = scriptResponses(
    "/chats",
    () => createErrorResponse(99991400, 400, {}, { "x-ogw-ratelimit-reset": "52" }),
  );
  const longResetResult = await createTestToolkit({ intercept: longResetIntercept }).toolkit.call("im.list_chats");
  assert.deepEqual([longResetResult.error.retry_after_seconds, longResetIntercept.requests.length], [52, 1]);
});

const violations = { error: { permission_violations: [{ subject: "im:chat:read" }, { subject: "im:chat" }] } };
for (
  const [description, response, subtype, hint] of [
    [
      "a missing app scope",
      createErrorResponse(99991672, 400, violations),
      "missing_app_scope",
      /admin.*\/app\/cli_sandbox\/auth\?q=im:chat:read,im:chat&/,
    ],
    [
      "a missing user grant",
      createErrorResponse(99991679, 400, violations),
      "missing_user_grant",
      /sign in again.*im:chat:read/,
    ],
    ["an unshared document", createErrorResponse(1770032, 403), "document_not_shared", /owner to share/],
    ["an exhausted monthly quota", createErrorResponse(99991403, 429), "quota_spent", /Do not retry/],
    ["another app's open_id", createErrorResponse(99992361), "foreign_open_id", /belongs to one app/],
    ["an error code with HTTP 200", createErrorResponse(4242, 200), "upstream_error", /log_id/],
    [
      "a response without a code",
      Response.json({ data: {} }, { headers: { "x-tt-logid": "log42" } }),
      "upstream_error",
      /./,
    ],
    [
      "a redirect",
      new Response(null, { status: 302, headers: { location: "/x", "x-tt-logid": "log42" } }),
      "upstream_error",
      /./,
    ],
  ]
) {
  Deno.test(`${description} returns its own hint, with no retry and no change of identity`, async () => {
    const intercept = scriptResponses("/chats", () => response);
    await using agent = await connectTestClient({ intercept });
    const { error, isError } = await agent.call("im.list_chats");
    assert.deepEqual([isError, error.subtype, error.retryable, error.log_id], [true, subtype, false, "log42"]);
    assert.match(error.hint, hint);
    assert.deepEqual([intercept.requests.length, countTokenRequests(agent.sandbox)], [1, 0]);
  });
}

const RESPONSE_FAILURES = {
  "a 502": () => new Response("Bad Gateway", { status: 502 }),
  "a connection reset": () => Promise.reject(new TypeError("connection reset")),
  "truncated JSON": () => new Response('{"code":0,"data":{"mess'),
};
for (const [description, failResponse] of Object.entries(RESPONSE_FAILURES)) {
  Deno.test(`after ${description}, a message is retried with the same idempotency key and delivered once`, async () => {
    const intercept = scriptResponses("/messages", async (_, forward) => (await forward(), failResponse()));
    await using agent = await connectTestClient({ intercept, app: HOST_APPROVAL });
    const initialCount = agent.sandbox.chats.messages.length;
    await agent.ok("im.send_message", SEND_ARGS);
    const [first, second] = intercept.requests.map(({ body }) => body.uuid);
    assert.ok(first && first === second);
    assert.equal(agent.sandbox.chats.messages.length, initialCount + 1);
  });

  Deno.test(`after ${description}, a write with no idempotency key is not retried, and its outcome is unknown`, async () => {
    const intercept = scriptResponses("/spaces", failResponse);
    await using agent = await connectTestClient({ intercept, app: HOST_APPROVAL });
    const { error } = await agent.call("wiki.create_space", { name: "Plan" });
    assert.deepEqual([error.subtype, error.retryable, intercept.requests.length], ["outcome_unknown", false, 1]);
  });
}

Deno.test("an outcome stays unknown after a later rejection, and the error has an idempotency_key for a safe retry", async () => {
  const forwardThenFail = async (_, forward) => (await forward(), new Response("", { status: 504 }));
  await using agent = await connectTestClient({
    intercept: scriptResponses("/messages", forwardThenFail, () => createErrorResponse(99991403)),
    app: HOST_APPROVAL,
  });
  const initialCount = agent.sandbox.chats.messages.length;
  const { error } = await agent.call("im.send_message", SEND_ARGS);
  assert.equal(error.subtype, "outcome_unknown");
  await agent.ok("im.send_message", { ...SEND_ARGS, idempotency_key: error.idempotency_key });
  assert.equal(agent.sandbox.chats.messages.length, initialCount + 1);
});

Deno.test("a reused idempotency_key deduplicates only the same message from the same caller", async () => {
  const { toolkit } = createTestToolkit({ app: HOST_APPROVAL });
  const sendMessage = async (id, text, idempotency_key) =>
    (await toolkit.call("im.send_message", { ...SEND_ARGS, text, idempotency_key }, { caller: { id } })).data
      .message_id;
  const ids = [
    await sendMessage("a", "x", "1"),
    await sendMessage("a", "y", "1"),
    await sendMessage("b", "x", "1"),
    await sendMessage("a", "x"),
  ];
  assert.deepEqual([new Set(ids).size, await sendMessage("a", "x", "1")], [4, ids[0]]);
});

Deno.test("a call with no response ends at its deadline, and a write then has an unknown outcome", async () => {
  await using agent = await connectTestClient({
    intercept: (_, init) => waitUntilAborted(init),
    app: { ...HOST_APPROVAL, timeoutSeconds: 0.5 },
  });
  assert.match((await agent.call("im.list_chats")).error.subtype, /deadline|timeout/);
  assert.equal((await agent.call("im.send_message", SEND_ARGS)).error.subtype, "outcome_unknown");
});

Deno.test("cancellation aborts fetch, and a cancelled call sends no further request", async () => {
  const controller = new AbortController();
  const intercept = scriptResponses(
    "/chats",
    (init) => (queueMicrotask(() => controller.abort()), waitUntilAborted(init)),
  );
  const { toolkit } = createTestToolkit({ intercept });
  for (const _ of [1, 2]) {
    assert.equal((await toolkit.call("im.list_chats", {}, { signal: controller.signal })).error.subtype, "cancelled");
  }
  assert.equal(intercept.requests.length, 1);
});

Deno.test("an infinite response body is cancelled at the size limit", async () => {
  let megabytes = 0;
  const infiniteStream = new ReadableStream({
    pull: (stream) => (megabytes++, stream.enqueue(new Uint8Array(2 ** 20))),
  });
  const { error } = await createTestToolkit({ intercept: () => new Response(infiniteStream) }).toolkit.call(
    "im.list_chats",
  );
  assert.equal(error.subtype, "too_large");
  assert.ok(megabytes < 40);
});

Deno.test("an external URL is fetched only from fetchHosts, without a token, and each redirect is checked", async () => {
  const externalRequests = [];
  const intercept = (url, init) => {
    if (url.host === "sandbox.invalid") return;
    externalRequests.push([url.href, init.headers]);
    const location = url.searchParams.get("to");
    return location ? new Response(null, { status: 302, headers: { location } }) : new Response("bytes");
  };
  const { toolkit } = createTestToolkit({ intercept, app: { fetchHosts: ["Files.invalid"] } });
  const readFile = (file) => toolkit.call("drive.read_text_file", { file });
  for (
    const url of [
      "https://other.invalid/a",
      "https://files.invalid:8443/a",
      "https://files.invalid/?to=//other.invalid/",
    ]
  ) {
    assert.equal((await readFile(url)).error.subtype, "host_not_allowed");
  }
  assert.match(
    (await readFile("https://user:pw@files.invalid/a")).error.message,
    /must be an http or https URL without credentials/,
  );
  const { name, text } = (await readFile("https://files.invalid/?to=/a.txt")).data;
  assert.deepEqual([name, text], ["a.txt", "bytes"]);
  assert.ok(externalRequests.every(([url, headers]) => url.startsWith("https://files.invalid/") && !headers));
});

Deno.test("a downloaded file's name keeps plus signs and ampersands", async () => {
  const headers = { "content-disposition": "attachment; filename*=UTF-8''R&D%20C++.pdf" };
  assert.equal((await readResponseFile(new Response("x", { headers }), "file")).name, "R&D C++.pdf");
});
