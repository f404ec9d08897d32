import { feishu, Toolkit } from "../../mod.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { ALL_TOOLS_ENABLED, NOW } from "./sandbox.ts";

/**
 * Creates a toolkit on a sandbox whose clock `advanceClock(ms)` moves. `call` approves every write, and appends the
 * prompt to `questions`. `intercept(url, init, forward)` can return a response to override the sandbox.
 */
export function createClockFixture({ as = "ou_chenjing", intercept = undefined } = {}) {
  let time = NOW;
  const now = () => time;
  const sandbox = createSandbox({ now });
  const fetch = async (url, init) =>
    await intercept?.(new URL(url), init, () => sandbox.fetch(url, init)) ?? sandbox.fetch(url, init);
  const app = feishu({ ...sandbox.app, ...ALL_TOOLS_ENABLED, fetch, login: as ? sandbox.login(as) : undefined });
  const toolkit = new Toolkit({ apps: [app], now, rateLimit: 0 });
  const questions = [];
  async function callTool(tool, args = {}) {
    const result = await toolkit.call(tool, args, { approve: ({ message }) => questions.push(message) > 0 });
    return { ...result, data: JSON.parse(result.summary), tips: String(result.tips ?? "") };
  }
  return { sandbox, questions, call: callTool, advanceClock: (ms) => time += ms };
}
