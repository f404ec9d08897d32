import assert from "node:assert/strict";
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import { collectScopes } from "../../src/codegen/reports/scopes.ts";
import { loadManifest } from "../../src/core/manifest.ts";
import { addTranslations, addUndo, createTranslationFile } from "./drift/overrides.ts";
import { generateProject } from "./fixture.ts";

async function readUndoRows(overrides) {
  const { generated } = await generateProject(overrides);
  return generated.get("generated/acme/reference.md").split("## Undo")[1].match(/^\| `shop.*/gm);
}

Deno.test("the reference states what each write's undo restores", async () => {
  assert.deepEqual(await readUndoRows(addTranslations()), [
    "| `shop.place_order` | no | Cannot be undone |",
    "| `shop.update_order` | yes | Restores the note. |",
  ]);
});

Deno.test("the reference shows the declared undo text for a tool without undoCalls or without translations", async () => {
  const [, withoutUndoCalls] = await readUndoRows(addUndo(undefined, {}, createTranslationFile()));
  assert.equal(withoutUndoCalls, "| `shop.update_order` | no | Update it again. |");
  const [, withoutTranslations] = await readUndoRows(addUndo([]));
  assert.equal(withoutTranslations, "| `shop.update_order` | yes | Update it again. |");
});

Deno.test("the scope of an undo-only endpoint is required only with the platform's undo tool", async () => {
  const undoTool = (await loadManifest(feishuPlatform)).tools.find(({ name }) => name === "feishu.undo_write");
  const identities = ["tenant"];
  const endpoints = Object.fromEntries(["create", "get", "delete"].map((id) => [id, { identities, scopes: [id] }]));
  const writeTool = {
    name: "shop.place_order",
    identities,
    calls: ["create"],
    lookups: ["get", "delete"],
    undoCalls: ["delete"],
  };
  const collectTenantScopes = (...tools) => collectScopes({ tools, endpoints }, identities).tenant;
  assert.deepEqual(collectTenantScopes(writeTool), ["create", "get"]);
  assert.deepEqual(collectTenantScopes(writeTool, undoTool), ["create", "delete", "get"]);
});
