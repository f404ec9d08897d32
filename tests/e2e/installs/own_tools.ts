/** Calls a tool that was generated in the user's project from a copy of `examples/own-tools`. */
import assert from "node:assert/strict";
import { Toolkit } from "@mud/feishu-tools";
import { createSandbox } from "@mud/feishu-tools/sandbox";

const { createStandupApp } = await import(new URL("../own-tools/mod.ts", import.meta.url).href);
const sandbox = createSandbox();
const toolkit = new Toolkit({
  apps: [createStandupApp({ ...sandbox.app, writeTools: ["standup.*"] })],
  approve: () => true,
});
const { state, summary } = await toolkit.call("standup.remind_member", { chat: "项目群", user: "张三" });
assert.equal(state, "done", summary);
assert.equal(sandbox.chats.messages.length, 1);
console.log("  generated, compiled and called the project's own tools");
