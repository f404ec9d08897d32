/**
 * Prints the manifest of the Claude Desktop bundle (MCPB).
 * @module
 */
import npmManifest from "../../package.json" with { type: "json" };
import { PACKAGE_METADATA } from "./metadata.ts";
import { formatJsonFile } from "../../src/utils/json.ts";

const ENTRY_POINT = "server/desktop.cjs";

/**
 * The settings form, by environment variable. The format does not localize it, so each text has both languages. No
 * setting is required or has a default, because any value would override the user's stored profile.
 */
const SETTINGS: Record<string, { title: string; description: string; sensitive?: true }> = {
  FEISHU_APP_ID: {
    title: "飞书应用 ID / Feishu app ID",
    description:
      "留空则使用 feishu-tools init 保存的配置。Leave empty to use the profile that feishu-tools init stored.",
  },
  FEISHU_APP_SECRET: {
    title: "飞书应用密钥 / Feishu app secret",
    description: "见开发者后台的“凭证与基础信息”。In the developer console, under Credentials & Basic Info.",
    sensitive: true,
  },
  FEISHU_PROFILE: {
    title: "配置名称 / Profile",
    description: "留空则使用默认配置。Leave empty to use the default profile.",
  },
  FEISHU_BASE_URL: {
    title: "API 地址 / API origin",
    description: "飞书留空。For Lark, https://open.larksuite.com",
  },
  FEISHU_TOOLS: { title: "读取工具 / Read tools", description: "例如 / For example: @default @mail" },
  FEISHU_WRITE_TOOLS: {
    title: "写入工具 / Write tools",
    description: "例如 @everyday，每次写入都需要你批准。For example @everyday. You approve each write.",
  },
  FEISHU_MAX_RISK: { title: "最高风险等级 / Maximum risk", description: "read | write | high-risk-write" },
  FEISHU_LANGUAGE: { title: "审批页面的语言 / Approval language", description: "zh | en" },
  WECOM_CORP_ID: { title: "企业微信企业 ID / WeCom company ID", description: "仅用于企业微信。Only for WeCom." },
  WECOM_AGENT_ID: { title: "企业微信应用 ID / WeCom app ID", description: "AgentId" },
  WECOM_SECRET: { title: "企业微信应用密钥 / WeCom app secret", description: "Secret", sensitive: true },
  WECOM_BASE_URL: {
    title: "企业微信代理地址 / WeCom proxy",
    description: "本机 IP 不是可信 IP 时填写。Needed if this machine's IP address is not trusted.",
    // A proxy's path is its credential.
    sensitive: true,
  },
  WECOM_WRITE_TOOLS: { title: "企业微信写入工具 / WeCom write tools", description: "例如 / For example: @everyday" },
};

export function createDesktopManifest(): Record<string, unknown> {
  const settings = Object.entries(SETTINGS);
  return {
    manifest_version: "0.3",
    ...PACKAGE_METADATA,
    display_name: "飞书 / Feishu tools",
    server: {
      type: "node",
      entry_point: ENTRY_POINT,
      mcp_config: {
        command: "node",
        args: [`\${__dirname}/${ENTRY_POINT}`],
        env: Object.fromEntries(settings.map(([name]) => [name, `\${user_config.${name.toLowerCase()}}`])),
      },
    },
    tools_generated: true,
    compatibility: { platforms: ["darwin", "win32", "linux"], runtimes: { node: npmManifest.engines.node } },
    user_config: Object.fromEntries(
      settings.map(([name, setting]) => [name.toLowerCase(), { type: "string", ...setting, required: false }]),
    ),
  };
}

if (import.meta.main) console.log(formatJsonFile(createDesktopManifest()).trimEnd());
