/**
 * Runs the read tools as one identity. Each runs once, after the tools that discover its arguments.
 * @module
 */
import { getDomain, type ToolSpec } from "../declaration/compiled.ts";
import type { Identity } from "../declaration/tools.ts";
import { getByPath, isRecord, type UnknownRecord } from "../utils/json.ts";
import { CheckError, type CheckResult, getOutcome, toVerdict, type Verdict } from "./outcomes.ts";
import { type Session, Trace } from "./session.ts";
import type { Discovery, ValueSource } from "./suite.ts";

/** Runs `task` when fewer than the maximum number of checks are running. */
export type Limiter = <T>(task: () => Promise<T>) => Promise<T>;

interface ReadToolOptions {
  session: Session;
  discovery: Discovery;
  /** The tools to run. No other tool is used for discovery. */
  tools: readonly ToolSpec[];
  identity: Identity;
  /** The values that are known without a tool call. */
  knownValues: Readonly<Record<string, string | undefined>>;
  runLimited: Limiter;
}

const ID_FIELD_NAME = /(^|_)id$/;

const listItems = (data: UnknownRecord): UnknownRecord[] => [data.items ?? data].flat().filter(isRecord);

/** A list whose first field is an id is useless if no item has an id, whichever reply field that comes from. */
function checkResultIds({ list, returns }: ToolSpec, data: UnknownRecord): Verdict | undefined {
  const items = list && ID_FIELD_NAME.test(returns[0]?.key) && Array.isArray(data.items) ? listItems(data) : [];
  if (items.length === 0 || items.some((item) => Object.keys(item).some((key) => ID_FIELD_NAME.test(key)))) return;
  return { reason: "unexpected_result", detail: `the items have ${returns[0].key}` };
}

function extractValue(data: UnknownRecord, [, field, where = {}]: ValueSource): string | undefined {
  const isMatch = (item: UnknownRecord): boolean =>
    Object.entries(where).every(([key, expected]) =>
      typeof expected === "string" ? item[key] === expected : expected.test(String(item[key] ?? ""))
    );
  return listItems(data).filter(isMatch)
    .flatMap((item) => getByPath(item, field.split(".")))
    .find((value): value is string => typeof value === "string" && value !== "");
}

export class ReadToolRunner {
  readonly #options: ReadToolOptions;
  readonly #runs = new Map<string, Promise<{ data?: UnknownRecord; verdict?: Verdict }>>();

  constructor(options: ReadToolOptions) {
    this.#options = options;
  }

  runTools(): Promise<CheckResult[]> {
    const { tools, identity } = this.#options;
    return Promise.all(tools.map(async (tool): Promise<CheckResult> => {
      const { verdict } = await this.#runOnce(tool);
      return { kind: "tool", name: tool.name, identity, outcome: getOutcome(verdict), verdict };
    }));
  }

  /** Returns the value `name` from its first source that has one. Throws a `CheckError` if none has. */
  async getValue(name: string): Promise<string> {
    const { discovery, tools, knownValues } = this.#options;
    if (knownValues[name]) return knownValues[name];
    for (const source of discovery.sources[name] ?? []) {
      const tool = tools.find(({ name }) => name === source[0]);
      const value = tool && extractValue((await this.#runOnce(tool)).data ?? {}, source);
      if (value) return value;
    }
    throw new CheckError("nothing_discovered", name);
  }

  #runOnce(tool: ToolSpec): Promise<{ data?: UnknownRecord; verdict?: Verdict }> {
    const { session, identity, runLimited } = this.#options;
    return this.#runs.getOrInsertComputed(tool.name, async () => {
      const trace = new Trace();
      try {
        const args = await this.#buildArguments(tool);
        const data = await runLimited(() => session.callTool(tool.name, args, identity, trace));
        return { data, verdict: trace.getVerdict(checkResultIds(tool, data)) };
      } catch (error) {
        return { verdict: trace.getVerdict(this.#classifyFailure(tool, toVerdict(error))) };
      }
    });
  }

  /** A discovered resource may lack the part that the tool reads, or be one that the tool rejects by design. */
  #classifyFailure({ name }: ToolSpec, verdict: Verdict): Verdict {
    const { error } = verdict;
    if (error?.subtype === "user_auth_required" && this.#options.identity === "tenant" && !error.api_code) {
      return { reason: "no_user", error };
    }
    const lacksPart = this.#options.discovery.optionalPartTools.includes(name) &&
      (error?.category === "not_found" || (error?.category === "validation" && !error.api_code));
    return lacksPart || error?.subtype === "too_large" ? { reason: "unsuitable_resource", error } : verdict;
  }

  async #buildArguments({ name, params }: ToolSpec): Promise<UnknownRecord> {
    const { discovery } = this.#options;
    if (discovery.excludedTools.includes(name)) throw new CheckError("needs_write_mode");
    const defaults = Object.keys(params).filter((key) => params[key].required).map((key) => {
      const qualifiedName = `${getDomain(name)}.${key}`;
      return [key, `$${qualifiedName in discovery.sources ? qualifiedName : key}`];
    });
    const resolveTemplate = async (template: unknown): Promise<unknown> => {
      if (Array.isArray(template)) return await Promise.all(template.map(resolveTemplate));
      return typeof template === "string" && template.startsWith("$")
        ? await this.getValue(template.slice(1))
        : template;
    };
    const args: UnknownRecord = { ...Object.fromEntries(defaults), ...discovery.arguments[name] };
    for (const [key, template] of Object.entries(args)) args[key] = await resolveTemplate(template);
    return args;
  }
}
