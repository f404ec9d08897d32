import assert from "node:assert/strict";
import { createTestToolkit } from "../support/sandbox.ts";

const FILE_URL = "http://127.0.0.1:9/a.txt";

for (
  const [name, args, isRejected] of [
    ["im.list_chats", {}, ({ pathname }) => pathname.endsWith("/chats")],
    ["im.send_message", { to: "oc_project", text: "Hi" }, ({ pathname }) => pathname.endsWith("/messages")],
    ["im.send_file", { to: "oc_project", file: FILE_URL }, ({ href }) => href === FILE_URL],
  ]
) {
  Deno.test(`${name} reports the subrequest limit of Workers, without a retry or an unknown outcome`, async () => {
    let attemptCount = 0;
    function intercept(url) {
      if (!isRejected(url)) return;
      attemptCount++;
      throw new Error("Too many subrequests by single Worker invocation.");
    }
    const { toolkit } = createTestToolkit({ intercept, approve: () => true, app: { fetchHosts: ["127.0.0.1:9"] } });
    const { error } = await toolkit.call(name, args);
    assert.deepEqual([error.subtype, error.retryable, attemptCount], ["quota_spent", false, 1]);
  });
}
