/** Preloaded before each code block of the docs: routes `fetch` to the sandbox, and sets its app's variables. */
import { createSandbox } from "../../src/sandbox/mod.ts";

const sandbox = createSandbox();
globalThis.fetch = sandbox.fetch;
Deno.env.set("FEISHU_APP_ID", sandbox.app.appId);
Deno.env.set("FEISHU_APP_SECRET", sandbox.app.appSecret);
Deno.env.set("FEISHU_BASE_URL", sandbox.app.baseUrl);
Deno.env.set("MCP_AUTH_TOKEN", "a-long-bearer-token");
