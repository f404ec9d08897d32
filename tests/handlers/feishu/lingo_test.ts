import assert from "node:assert/strict";
import { createMockedToolkit } from "../../support/mock_routes.ts";

const APP = { as: "tenant" };

Deno.test("an ambiguous entry name deletes nothing", async () => {
  const { call, sent } = createMockedToolkit({
    "/match": { results: [{ entity_id: "enterprise_1" }, { entity_id: "enterprise_2" }] },
  }, APP);
  assert.equal((await call("lingo.delete_entity", { entity: "ARR" })).error.subtype, "ambiguous");
  assert.equal(sent.length, 1);
});

Deno.test("a new definition replaces the matching translation and keeps the others", async () => {
  const english = { language: 2, description: "Old" };
  const entity = {
    main_keys: [{ key: "ARR" }],
    description: "旧",
    i18n_descs: [{ language: 1, description: "旧", rich_text: "<p>旧</p>" }, english],
  };
  const { call, sent } = createMockedToolkit({ "/enterprise_1": { entity } }, APP);
  const { tips } = await call("lingo.update_entity", { entity: "enterprise_1", definition: "新" });
  assert.deepEqual(sent.at(-1).body.i18n_descs, [{ language: 1, description: "新" }, english]);
  assert.match(tips.join(), /other languages/);
});

Deno.test("an entry that cannot be read is not overwritten", async () => {
  const { error } = await createMockedToolkit({}, APP).call("lingo.update_entity", {
    entity: "enterprise_1",
    name: "A",
  });
  assert.match(error.message, /response has no entity/);
});
