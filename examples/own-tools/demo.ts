// Runs against the sandbox, whose users and chats are fictional.
import { Toolkit } from "@mud/feishu-tools";
import { createSandbox } from "@mud/feishu-tools/sandbox";
import { createStandupApp } from "./mod.ts";

const toolkit = new Toolkit({
  apps: [createStandupApp({ ...createSandbox().app, tools: ["@default", "standup.*"], writeTools: ["standup.*"] })],
  approve: ({ message }) => confirm(message),
});

console.log((await toolkit.call("standup.get_host", { chat: "项目群" })).summary);
console.log((await toolkit.call("standup.remind_member", { chat: "项目群", user: "张三" })).summary);
