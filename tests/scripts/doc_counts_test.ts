import assert from "node:assert/strict";
import { wecomPlatform } from "../../profiles/wecom/app.ts";
import { updateCounts } from "../../scripts/doc_counts.ts";

Deno.test("updateCounts corrects marked numbers, and leaves the others", () => {
  const total = Object.keys(wecomPlatform.registry.contracts).length;
  assert.equal(
    updateCounts("7 of 9<!-- count wecom --> tools, 50<!-- count wecom wecom_checkin --> for check-ins"),
    `7 of ${total}<!-- count wecom --> tools, 1<!-- count wecom wecom_checkin --> for check-ins`,
  );
});
