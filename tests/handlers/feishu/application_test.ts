import assert from "node:assert/strict";
import { createMockedToolkit } from "../../support/mock_routes.ts";
import { createErrorResponse } from "../../support/sandbox.ts";

const disallowUser = (reply) =>
  createMockedToolkit({ "/app/visibility": reply }, { as: "tenant" })
    .call("application.update_app_visibility", { app: "cli_1", action: "disallow", users: ["ou_a"] });

Deno.test("changing the allow list of an app that is visible to everyone is a conflict", async () => {
  assert.equal((await disallowUser({ is_visible_to_all: 1 })).error.category, "conflict");
});

Deno.test("a failed visibility check adds a tip", async () => {
  assert.match((await disallowUser(createErrorResponse(99991672))).tips.join(), /could not be checked/);
});
