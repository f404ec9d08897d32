import assert from "node:assert/strict";
import { listProposals } from "../../scripts/proposals.ts";

Deno.test("proposals name uncurated methods, and show what an upgrade adds, moves and removes", () => {
  const createGetRoute = (route) => ({ http: "GET", route });
  const installed = {
    "im.v1.chatTab.listTabs": createGetRoute("/tabs"),
    "im.v1.chat.get": createGetRoute("/new"),
    "acs.v1.user.get": createGetRoute("/u"),
  };
  const catalog = {
    "im.v1.chat.get": ["GET", "/old", ""],
    "im.v1.pin.list": ["GET", "/p", "", "im.list_pins"],
    "acs.v1.user.get": ["GET", "/u", ""],
  };
  const manual = { endpoints: { "im.v1.chat.get": {} }, decisions: { acs: { state: "forbidden" } } };
  assert.deepEqual(listProposals({ installed, catalog, manual }, ""), [
    "moved im.v1.chat.get to GET /new",
    "added im.v1.chatTab.listTabs",
    "removed im.v1.pin.list, which breaks im.list_pins",
    "im.list_chat_tabs <- im.v1.chatTab.listTabs (GET)",
  ]);
});
