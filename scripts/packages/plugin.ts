/**
 * Renders the plugin for Claude Code and Codex, and the marketplace that lists it. Both start the installed command, so
 * the plugin holds no secret and downloads no code.
 * @module
 */
import { formatPage } from "../../src/codegen/reports/markdown.ts";
import { formatCommand, renderApproval, renderUsage } from "../../src/codegen/reports/shell_usage.ts";
import { renderFrontMatter } from "../../src/codegen/reports/skills.ts";
import { COMMAND_NAME } from "../../src/utils/version.ts";
import { PACKAGE_METADATA, PLATFORM_TITLES } from "./metadata.ts";
import { formatJsonFile } from "../../src/utils/json.ts";

const PLUGIN_DIRECTORY = "plugin";
const AGENT_PLUGINS_SCHEMAS = "https://agent-plugins.org/schemas/1.0.0";

/** The plugin cannot know which tools a user enables, so its skill names none, and has the agent list them. */
const renderPluginSkill = (): string =>
  formatPage(
    renderFrontMatter(
      COMMAND_NAME,
      `${PLATFORM_TITLES.join("/")}: messages, documents, Base, spreadsheets, calendar, tasks, approvals, mail and ` +
        "colleagues. Use for: 消息, 群聊, 文档, 知识库, 多维表格, 电子表格, 日程, 任务, 审批, 邮件, 通讯录.",
    ),
    `# ${COMMAND_NAME}`,
    `Prefer the tools of the \`${COMMAND_NAME}\` MCP server. If it is not connected, use the command:`,
    ["```sh", `${formatCommand("tools")}   # the enabled tools; add words to search`, "```"].join("\n"),
    `If the command or its credentials are missing, ask the user to install it and run \`${formatCommand("init")}\`.`,
    renderUsage([]),
    renderApproval([]),
  );

/** Returns file contents by path in the repository. */
export function renderPlugin(): Map<string, string> {
  const { name, description, author } = PACKAGE_METADATA;
  const mcpServers = { [name]: { type: "stdio", command: COMMAND_NAME, args: ["stdio"] } };
  const plugins = [{ name, description, source: `./${PLUGIN_DIRECTORY}` }];
  const pluginFiles = {
    ".claude-plugin/plugin.json": formatJsonFile(PACKAGE_METADATA),
    ".mcp.json": formatJsonFile({ mcpServers }),
    "plugin.json": formatJsonFile({ $schema: `${AGENT_PLUGINS_SCHEMAS}/plugin.schema.json`, ...PACKAGE_METADATA }),
    "mcp.json": formatJsonFile({ $schema: `${AGENT_PLUGINS_SCHEMAS}/mcp.schema.json`, mcpServers }),
    [`skills/${name}/SKILL.md`]: renderPluginSkill(),
  };
  return new Map([
    // Codex reads this marketplace too.
    [".claude-plugin/marketplace.json", formatJsonFile({ name, description, owner: author, plugins })],
    ...Object.entries(pluginFiles).map(([path, text]) => [`${PLUGIN_DIRECTORY}/${path}`, text] as const),
  ]);
}
