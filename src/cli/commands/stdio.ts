import process from "node:process";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { createMcpServer } from "../../mcp/server.ts";
import { isFlagEnabled } from "../../core/options.ts";
import { createTerminationSignal, TaskTracker } from "../../host/shutdown.ts";
import { createLocalToolkit } from "../environment.ts";
import { scheduleForcedExit } from "../forced_exit.ts";
import type { Command } from "../invocation.ts";

export const runStdio: Command = async ({ env, demo }) => {
  const toolkit = await createLocalToolkit(env, demo);
  const structuredContent = isFlagEnabled(env, "MCP_STRUCTURED_CONTENT");
  const transport = new StdioServerTransport(process.stdin, process.stdout);
  const tracker = new TaskTracker();
  serveStdio(() => createMcpServer(toolkit, { structuredContent, executionContext: tracker }), { transport });

  toolkit.connectEvents().catch(console.error);

  /** Closing the transport cancels each call. A write that has started continues until its resource is consistent. */
  async function shutDown(): Promise<void> {
    await transport.close();
    await tracker.waitUntilIdle();
    // A mounted child process would keep this one alive.
    await toolkit.close();
    scheduleForcedExit(env);
  }
  process.stdin.on("end", shutDown);
  createTerminationSignal().addEventListener("abort", () => shutDown().finally(() => process.exit()));
};
