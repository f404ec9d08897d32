import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import type { Handler } from "../types.ts";

export const listObjectives: Handler<"okr.list_objectives"> = ({ cycle }, context) =>
  context.pages(
    "okr.v2.okrCycleObjective.list",
    { path: { cycle_id: cycle } },
    (objectives) =>
      mapConcurrently(objectives, async ({ id: objective_id, content, ...otherFields }) => {
        const results = await context.all("okr.v2.okrObjectiveKeyResult.list", { path: { objective_id } });
        const key_results = results.map((result) => ({ ...result, key_result_id: result.id, text: result.content }));
        return { ...otherFields, objective_id, text: content, key_results };
      }),
  );
