/**
 * `feishu-tools approve`: decides the pending requests in the shared state.
 * @module
 */
import process from "node:process";
import { createInterface } from "node:readline";
import { ConfigError, ToolError } from "../../core/errors.ts";
import type { Env } from "../../core/settings.ts";
import type { Store } from "../../core/store.ts";
import { findPageApproval, type PageApproval, recordDecision } from "../../pipeline/writes/approval_page.ts";
import { PAGE_STATE_VARIABLE, runPageProcess } from "../approval/page_process.ts";
import { listRequests } from "../approval/request_index.ts";
import { EXIT_CODES, sanitizeForTerminal } from "../invocation.ts";
import { createLocalStore } from "../state.ts";
import { getStateDirectory, readVariable } from "../variables.ts";

const TEXTS = {
  en: {
    noTerminal: "approve requires an interactive terminal. The user must run it in their own, without redirection.",
    noRequests: "No approval is pending in the state directory",
    heading: "Pending approvals:",
    prompt: "Approve? y approves, n declines, Enter skips [y/n] ",
    approved: "Approved. If the assistant has stopped waiting, tell it to continue. The action runs once.",
    declined: "Declined. Nothing was changed.",
    skipped: "Skipped. The request is still pending.",
    closed: "Your answer was not recorded: the request has expired or was decided elsewhere.",
  },
  zh: {
    noTerminal: "approve 需要交互式终端。请用户本人在自己的终端中运行，不要重定向输入或输出。",
    noRequests: "没有待批准的请求。状态目录：",
    heading: "待批准的请求：",
    prompt: "是否批准？y 批准，n 拒绝，回车跳过 [y/n] ",
    approved: "已批准。如果助手已停止等待，请让它继续。操作只会执行一次。",
    declined: "已拒绝，没有做任何更改。",
    skipped: "已跳过，请求仍待批准。",
    closed: "你的回答未被记录：请求已过期，或已在别处处理。",
  },
};
const MAX_SUMMARY_LENGTH = 100;

type PendingApproval = PageApproval & { caller: string };

const printLine = (text: string): void => console.error(sanitizeForTerminal(text));

function selectTexts(env: Env): typeof TEXTS.en {
  const defaultLanguage = /larksuite/.test(readVariable(env, "FEISHU_BASE_URL") ?? "") ? "en" : "zh";
  return (readVariable(env, "FEISHU_LANGUAGE") || defaultLanguage) === "en" ? TEXTS.en : TEXTS.zh;
}

async function listPendingApprovals(store: Store): Promise<PendingApproval[]> {
  const approvals: PendingApproval[] = [];
  for (const { caller, ticket } of await listRequests(store)) {
    const approval = await findPageApproval(store, caller, ticket);
    if (approval && approval.approved === undefined) approvals.push({ ...approval, caller });
  }
  return approvals;
}

function formatSummary({ question: { previews } }: PageApproval): string {
  const [{ action, details }] = previews;
  const summary = [action, ...details.slice(0, 1).flatMap(({ values }) => values)].join(" · ").replace(/\s+/g, " ");
  return summary.slice(0, MAX_SUMMARY_LENGTH) + (previews.length > 1 ? ` (+${previews.length - 1})` : "");
}

/** Returns the next line, or undefined at the end of input. The rest of a pasted text answers no later prompt. */
async function readLine(): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, terminal: false });
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value;
}

/** Returns the key of the text that reports the outcome. */
async function applyAnswer(
  store: Store,
  { caller, ticket }: PendingApproval,
  answer: string,
): Promise<keyof typeof TEXTS.en> {
  const approved = /^(y|yes|是|批准)$/i.test(answer);
  if (!approved && !/^(n|no|否|拒绝)$/i.test(answer)) return "skipped";
  const approval = await recordDecision(store, { caller, ticket, approved, now: Date.now() });
  if (approval?.approved !== approved) return "closed";
  return approved ? "approved" : "declined";
}

async function decideApprovals(store: Store, env: Env): Promise<number> {
  const approvals = await listPendingApprovals(store);
  if (approvals.length === 0) {
    printLine(`${selectTexts(env).noRequests} ${getStateDirectory(env)}`);
    return EXIT_CODES.done;
  }
  printLine(TEXTS[approvals[0].question.language].heading);
  approvals.forEach((approval, index) => printLine(`  ${index + 1}. ${formatSummary(approval)}`));
  let exitCode: number = EXIT_CODES.done;
  for (const [index, approval] of approvals.entries()) {
    const { message, language } = approval.question;
    printLine(`\n[${index + 1}/${approvals.length}] ${message}`);
    process.stderr.write(TEXTS[language].prompt);
    const answer = await readLine();
    if (answer === undefined) break;
    const outcome = await applyAnswer(store, approval, answer.trim());
    printLine(TEXTS[language][outcome]);
    if (outcome === "closed") exitCode = EXIT_CODES.failed;
  }
  return exitCode;
}

export async function runApprove({ env }: { env: Env }): Promise<number | void> {
  const store = createLocalStore(env);
  const pageState = readVariable(env, PAGE_STATE_VARIABLE);
  if (pageState) return await runPageProcess(store, pageState);
  if (!process.stdin.isTTY || !process.stderr.isTTY) throw new ConfigError(selectTexts(env).noTerminal);
  return await decideApprovals(store, env).catch((error) => {
    throw error instanceof ToolError ? new ConfigError(`${error.info.message} ${error.info.hint}`) : error;
  });
}
