import assert from "node:assert/strict";
import { runSimulation } from "./simulation.ts";

/** The events that the run must contain, so that it cannot pass by rejecting every write or by injecting no fault. */
const EXPECTED_EVENTS = {
  "done.docx": ["append_content", "replace_section", "replace_text", "delete_blocks"],
  "done.bitable": ["add_records", "update_records", "upsert_records", "delete_records"],
  "done.sheets": ["write_range", "append_rows"],
  done: ["feishu.run_batch", "callback", "ticket", "host"],
  fault: ["lostBefore", "lostAfter", "lostRead", "rejected", "crashBefore", "crashAfter", "crashInStore"],
  outcome: ["partial", "outcome_unknown", "error.conflict", "declined", "approval_unavailable", "waiting"],
  colleagueEdits: ["atRandom", "betweenSteps"],
};

Deno.test("concurrent writes with faults are serializable, stay within their approved plans, and can be undone", async () => {
  const { counts, failures } = await runSimulation({ seeds: ["1", "2"], callCount: 400 });
  assert.equal(failures.length, 0, failures[0]);
  const events = Object.entries(EXPECTED_EVENTS).flatMap(([prefix, names]) => names.map((name) => `${prefix}.${name}`));
  assert.deepEqual(events.filter((event) => !counts[event]), []);
  assert.ok(counts["outcome.done"] > counts.calls / 2 && counts.restoredRounds > 20, JSON.stringify(counts));
});
