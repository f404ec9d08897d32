/**
 * Converts a remote tool definition to a tool that the pipeline can run.
 * @module
 */
import { type OutputUnit, type Schema as JsonSchema, type SchemaDraft, Validator } from "@cfworker/json-schema";
import type { EndpointSpec, Schema, ToolSpec } from "../../declaration/compiled.ts";
import type { Risk } from "../../declaration/tools.ts";
import { getByPath, isRecord, parseJson, type UnknownRecord } from "../../utils/json.ts";
import type { LoadedTool } from "../../core/provider.ts";
import {
  createArgumentsError,
  findFreeformProblems,
  formatProblem,
  parseArgumentObject,
} from "../../pipeline/arguments.ts";
import { upstream } from "../../core/errors.ts";
import { truncateText } from "../../utils/text.ts";
import type { AnyContext, AnyPlanBuilder } from "../../handler/context.ts";
import { defineOperation } from "../../handler/operations.ts";
import type { RemoteToolDefinition } from "./connection.ts";
import { convertRemoteResult } from "./result.ts";
import { aliasPropertyNames, restorePropertyNames, simplifySchema } from "./schema.ts";

const MAX_DESCRIPTION_LENGTH = 2000;
const MAX_SCHEMA_LENGTH = 20_000;
const DRY_RUN_SCHEMA: Schema = { type: "boolean", description: "Preview only." };
const OUTPUT_SCHEMA: Schema = {
  type: "object",
  properties: { text: { type: "string" }, data: { type: "object" }, done: { type: "boolean" } },
};

const convertResult = defineOperation(
  "mount.convert_result",
  (result: unknown, context: AnyContext) => convertRemoteResult(isRecord(result) ? result : {}, context),
);

type Send = LoadedTool["send"];

function detectDraft({ $schema }: UnknownRecord): SchemaDraft {
  return /draft-0[67]/.test(String($schema)) ? "7" : /draft-04/.test(String($schema)) ? "4" : "2020-12";
}

/**
 * Drops null properties, which models send for omitted arguments, and parses strings where the schema expects another
 * type. The content of a free-form object is left unchanged.
 */
function coerceValue(input: unknown, schema: Schema = {}): unknown {
  const { type = "string", items, properties } = schema;
  const value = typeof input === "string" && type !== "string" ? parseJson(input) ?? input : input;
  if (Array.isArray(value)) return value.map((item) => coerceValue(item, items));
  if (!isRecord(value) || !properties) return value;
  const entries = Object.entries(value).filter(([, child]) => child !== null);
  return Object.fromEntries(entries.map(([name, child]) => [name, coerceValue(child, properties[name])]));
}

/** Describes the innermost of the first 100 `errors`. */
function listProblems(errors: OutputUnit[]): Set<string> {
  const hasNestedError = (location: string): boolean =>
    errors.some(({ keywordLocation }) => keywordLocation.startsWith(`${location}/`));
  return new Set(
    errors.slice(0, 100).filter(({ keywordLocation }) => !hasNestedError(keywordLocation))
      .map(({ instanceLocation, error }) => `${instanceLocation.slice(2) || "arguments"}: ${truncateText(error, 200)}`)
      .concat(errors.length > 100 ? "and more" : []),
  );
}

/** Creates a validator that returns valid arguments unchanged, and coerces only those that fail `schema`. */
function createArgumentValidator(
  schema: UnknownRecord,
  simplifiedSchema: Schema,
): (rawArgs: UnknownRecord) => UnknownRecord {
  // The validator throws on a `$schema` that it does not know, such as draft 6, so the closest draft replaces it.
  const { $schema: _dialect, ...keywords } = schema;
  // A server's pattern can take exponential time to match, so only the server evaluates it. An error counts here only
  // if it occurs both when every pattern matches and when none does.
  const validators = [true, false].map((isMatch) =>
    new Validator(keywords as JsonSchema, {
      defaultDraft: detectDraft(schema),
      shortCircuit: false,
      regExp: (pattern) => (new RegExp(pattern, "u"), { test: () => isMatch }),
    })
  );
  const findProblems = (args: UnknownRecord): string[] => {
    const freeformProblems = findFreeformProblems(args);
    if (freeformProblems.length > 0) throw createArgumentsError(freeformProblems.map(formatProblem));
    try {
      const instance = JSON.parse(JSON.stringify(args));
      const [first, second] = validators.map((validator) => listProblems(validator.validate(instance).errors));
      return [...first.intersection(second)];
    } catch {
      throw upstream("The tool's input schema cannot be evaluated. Nothing was sent.", "Tell the operator.");
    }
  };
  return (input) => {
    const rawArgs = restorePropertyNames(input, simplifiedSchema) as UnknownRecord;
    if (findProblems(rawArgs).length === 0) return rawArgs;
    // A value that was a string of JSON may contain further aliases.
    const coercedArgs = coerceValue(rawArgs, simplifiedSchema);
    const args = restorePropertyNames(coercedArgs, simplifiedSchema) as UnknownRecord;
    const problems = findProblems(args);
    if (problems.length > 0) throw createArgumentsError(problems);
    return args;
  };
}

/** Creates the tool for `definition`. Throws if its input schema is unsupported. */
export function createRemoteTool(
  definition: RemoteToolDefinition,
  { name, risk, digest, send }: { name: string; risk: Risk; digest: string; send: Send },
): LoadedTool {
  const { description, inputSchema } = definition;
  const simplifiedSchema = simplifySchema(inputSchema);
  const portableSchema = aliasPropertyNames(simplifiedSchema);
  const isWrite = risk !== "read";
  if (JSON.stringify(portableSchema).length > MAX_SCHEMA_LENGTH) {
    throw new RangeError(`it is longer than ${MAX_SCHEMA_LENGTH} characters`);
  }
  const validateArguments = createArgumentValidator(inputSchema as UnknownRecord, simplifiedSchema);
  const hasOwnDryRun = getByPath(portableSchema, ["properties", "dry_run"]) !== undefined;
  const omitInjectedDryRun = (args: UnknownRecord): UnknownRecord =>
    isWrite && !hasOwnDryRun ? Object.fromEntries(Object.entries(args).filter(([key]) => key !== "dry_run")) : args;

  function parseArguments(input: unknown): UnknownRecord {
    const rawArgs = parseArgumentObject(input);
    const args = validateArguments(omitInjectedDryRun(rawArgs));
    if (!isWrite || hasOwnDryRun) return args;
    const dryRun = parseJson(String(rawArgs.dry_run ?? false).toLowerCase());
    if (typeof dryRun !== "boolean") throw createArgumentsError(["dry_run must be true or false"]);
    return dryRun ? { ...args, dry_run: true } : args;
  }

  // An approval is bound to the endpoint id, and through `digest` to the definition.
  const id = `${name}@${digest}`;
  const identities = ["tenant"] as const;
  const endpoint: EndpointSpec = { id, http: "POST", route: "tools/call", identities, scopes: [] };
  async function callRemoteTool(args: UnknownRecord, context: AnyContext): Promise<UnknownRecord> {
    const request = { body: { name: definition.name, arguments: omitInjectedDryRun(args) } };
    if (!isWrite) return convertResult.run(await context.call(id, request), context);
    const plan = context.plan as AnyPlanBuilder;
    return plan.compute(convertResult, plan.add(id, request));
  }

  const spec: ToolSpec = {
    name,
    // The title appears in the approval question, so it must not come from the server.
    title: name.replace(/^(\w+)\.(.+)/, "$2 ($1)"),
    description: truncateText(
      typeof description === "string" && description || definition.name,
      MAX_DESCRIPTION_LENGTH,
    ),
    risk,
    identities,
    remote: true,
    ...isWrite && { destructive: true, undo: "Not known. Assume that it cannot be undone." },
    inputSchema: isWrite
      ? { ...portableSchema, properties: { dry_run: DRY_RUN_SCHEMA, ...portableSchema.properties } }
      : portableSchema,
    outputSchema: OUTPUT_SCHEMA,
    params: {},
    calls: [id],
    lookups: [],
    returns: [{ key: "text" }, { key: "data", open: true }, { key: "done" }],
    uses: [`Handler:${name}`],
  };
  return {
    spec,
    endpoints: { [id]: isWrite ? { ...endpoint, writes: true } : endpoint },
    code: { [`Handler:${name}`]: callRemoteTool },
    parseArguments,
    send,
  };
}
