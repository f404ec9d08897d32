/**
 * Curated Feishu/Lark tools for AI agents, in-process or over MCP.
 *
 * ```ts
 * import { createHttpApp, feishu, Toolkit } from "@mud/feishu-tools";
 *
 * const toolkit = new Toolkit({ apps: [feishu({ appId: "cli_a1b2", appSecret: "…" })] });
 * const { summary } = await toolkit.call("im.list_chats");
 * export default createHttpApp(toolkit, { token: "a long random string" });
 * ```
 * @module
 */
export { feishu, feishuFromEnv, type FeishuOptions, feishuPlatform } from "./profiles/feishu/app.ts";
export type { ToolTypes } from "./generated/feishu/tools.ts";
export { App, type AppOptions } from "./src/core/app.ts";
export type { AvailableTools } from "./src/core/available_tools.ts";
export type { Deadline } from "./src/core/deadline.ts";
export type * from "./src/core/provider.ts";
export type { Caller, UserLogin } from "./src/core/caller.ts";
export { ConfigError, ToolError } from "./src/core/errors.ts";
export { extend } from "./src/core/extend.ts";
export type { Fetch, MaybePromise } from "./src/utils/types.ts";
export { createHttpApp, type ExecutionContext, type HttpOptions, httpOptionsFromEnv } from "./src/mcp/http.ts";
export { createMcpServer, type McpOptions } from "./src/mcp/server.ts";
export {
  type Approver,
  type AuditRecord,
  type CallInfo,
  type CallOptions,
  type EventStreamOptions,
  readToolkitOptions,
  type ToolkitOptions,
} from "./src/core/options.ts";
export type {
  ApprovalQuestion,
  PreviewDetail,
  ResultImage,
  ResultState,
  ToolResult,
  WritePreview,
} from "./src/core/result.ts";
export { type AppSettings, type Env, optionsFromEnv, type Retriever } from "./src/core/settings.ts";
export { createMemoryStore } from "./src/storage/memory.ts";
export type { Store, StoreKey } from "./src/core/store.ts";
export type * from "./src/core/tool_types.ts";
export { Toolkit } from "./src/core/toolkit.ts";
export type {
  ErrorCategory,
  ErrorInfo,
  ErrorSubtype,
  Identity,
  Language,
  Risk,
  ToolSpec,
} from "./src/declaration/mod.ts";
