import { createWecomSandbox } from "../../src/sandbox/wecom/mod.ts";
import { createMountOptions, startRemoteServer } from "../mcp/mount/remote_server.ts";
import { serveOnLoopback } from "./hosts.ts";

/** Serves a WeCom tenant and an MCP server on loopback. `env` enables both, and the Feishu app's own identity. */
export function serveAppProviders() {
  const stack = new AsyncDisposableStack();
  const wecom = createWecomSandbox();
  const remote = stack.use(startRemoteServer());
  const env = {
    FEISHU_IDENTITIES: "tenant,user",
    FEISHU_TOOLS: "im.list_chats mdm.list_countries",
    FEISHU_WRITE_TOOLS: "im.send_message im.send_file",
    WECOM_CORP_ID: wecom.app.corpId,
    WECOM_SECRET: wecom.app.secret,
    WECOM_AGENT_ID: wecom.app.agentId,
    WECOM_BASE_URL: stack.use(serveOnLoopback(wecom.fetch)).origin,
    WECOM_TOOLS: "wecom_customer.list_customers",
    WECOM_WRITE_TOOLS: "wecom_message.send_message",
    MCP_MOUNTS: JSON.stringify({ crm: createMountOptions(remote) }),
  };
  return Object.assign(stack, { wecom, remote, env });
}
