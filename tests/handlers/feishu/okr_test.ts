import assert from "node:assert/strict";
import { createMockedToolkit } from "../../support/mock_routes.ts";

const toMs = (time) => String(Date.parse(`2027-${time}+08:00`));

for (const [entry, path] of [["objective", "/objectives/11"], ["key_result", "/key_results/11"]]) {
  for (
    const [current, deadline, expected] of [
      ["03-31T23:59:59.999", "+2d", "04-02T23:59:59.999"],
      ["03-31T18:00", "提前一周", "03-24T18:00"],
      ["03-31T18:00", "12:00", "03-31T12:00"],
      ["03-31T18:00", "两天后", "03-04T10:00"],
      [undefined, "+2d", "03-04T10:00"],
    ]
  ) {
    Deno.test(`update_${entry} changes the deadline ${current} by ${deadline} to ${expected}`, async () => {
      const stored = { id: "11", deadline: current && toMs(current) };
      const { call } = createMockedToolkit({ [path]: (body) => ({ [entry]: Object.assign(stored, body) }) });
      await call(`okr.update_${entry}`, { [entry]: "11", deadline });
      assert.equal(stored.deadline, toMs(expected));
    });
  }
}
