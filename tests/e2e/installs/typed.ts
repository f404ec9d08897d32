/** A user's first program. It must compile against the installed package, and run. */
import { feishu, Toolkit } from "@mud/feishu-tools";
import { createSandbox } from "@mud/feishu-tools/sandbox";

// The compiler checks the declaration files of every entry point that needs no other package.
export type EntryPoints = [
  typeof import("@mud/feishu-tools/anthropic"),
  typeof import("@mud/feishu-tools/declare"),
  typeof import("@mud/feishu-tools/declare/feishu"),
  typeof import("@mud/feishu-tools/gemini"),
  typeof import("@mud/feishu-tools/generate"),
  typeof import("@mud/feishu-tools/handler"),
  typeof import("@mud/feishu-tools/mount"),
  typeof import("@mud/feishu-tools/openai"),
  typeof import("@mud/feishu-tools/wecom"),
  typeof import("@mud/feishu-tools/wecom/sandbox"),
];

const sandbox = createSandbox();
const toolkit = new Toolkit({ apps: [feishu({ ...sandbox.app, login: sandbox.login() })] });
const { data, summary } = await toolkit.call("im.list_chats");
if (!data?.items.some(({ name }) => name === "项目群")) throw new Error(summary);

// @ts-expect-error: no such tool
await toolkit.call("im.list_chat");
// @ts-expect-error: no such argument
await toolkit.call("im.list_chats", { colour: "red" });
// @ts-expect-error: no such field
data.items[0].title;
console.log("  a typed import");
