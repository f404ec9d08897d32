/**
 * The argument and result types of a toolkit's tools, by tool name.
 * @module
 */
import type { Identity } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { ToolProvider } from "./provider.ts";
import type { CallOptions } from "./options.ts";

/** The intersection of the generated `ToolTypes` of `Apps`. An untyped app adds nothing. */
export type DeclaredTypes<Apps extends readonly ToolProvider[]> = {
  [Index in keyof Apps]: (types: Apps[Index] extends ToolProvider<infer Types> ? Types : unknown) => void;
}[number] extends (types: infer All) => void ? All
  : unknown;

/** The tool types of `Apps`, by name. If no app is typed, any name and any arguments compile. */
export type ToolTypeMap<Apps extends readonly ToolProvider[]> = unknown extends DeclaredTypes<Apps>
  ? Record<string, { input: UnknownRecord | string; output: UnknownRecord }>
  : DeclaredTypes<Apps>;

/** The name of any tool of `Apps`, whether or not it is enabled. */
export type ToolName<Apps extends readonly ToolProvider[]> = keyof ToolTypeMap<Apps> & string;

/** A tool's arguments. */
export type ToolInput<Apps extends readonly ToolProvider[], Name extends ToolName<Apps>> =
  ToolTypeMap<Apps>[Name] extends { input: infer Input } ? Input
    : never;

/** The data that a write tool returns when it is called with `dry_run`. */
export interface DryRun {
  /** Distinguishes a dry run from an executed write. */
  dry_run: true;
  /** The identity that the write would act as. */
  acts_as: Identity;
  /** A description of the planned changes. */
  plan?: string[];
  /** The requests that it would send. */
  writes: { method: string; path: string; query?: UnknownRecord; body?: unknown }[];
}

/** The data in a tool's result. */
export type ToolOutput<Apps extends readonly ToolProvider[], Name extends ToolName<Apps>> =
  ToolTypeMap<Apps>[Name] extends { input: infer Input; output: infer Output }
    ? "dry_run" extends keyof Input ? Output & Partial<DryRun> : Output
    : never;

/** The parameters of `call` after the name. `args` is optional only if the tool has no required argument. */
export type CallParameters<Apps extends readonly ToolProvider[], Name extends ToolName<Apps>> =
  Record<never, never> extends ToolInput<Apps, Name> ? [args?: ToolInput<Apps, Name>, options?: CallOptions]
    : [args: ToolInput<Apps, Name>, options?: CallOptions];

/** A tool's name as sent to a model, with each `.` replaced by `_`. */
export type WireName<Name extends string> = Name extends `${infer Head}.${infer Rest}` ? `${Head}_${WireName<Rest>}`
  : Name;

/** The types of the events tool of `Apps`. If no app is typed, any arguments compile. */
export type EventToolTypes<Apps extends readonly ToolProvider[]> = unknown extends DeclaredTypes<Apps>
  ? { input: UnknownRecord; output: { items: UnknownRecord[] } }
  : DeclaredTypes<Apps>[keyof DeclaredTypes<Apps> & `${string}.wait_for_events`];

/** The arguments of `Toolkit.events`: `types`, `chat` and `cursor`. */
export type EventFilter<Apps extends readonly ToolProvider[]> = EventToolTypes<Apps> extends { input: infer Input }
  ? Omit<Input, "timeout_seconds">
  : never;

/** One event of `Apps`. */
export type ToolkitEvent<Apps extends readonly ToolProvider[]> = EventToolTypes<Apps> extends
  { output: { items: (infer Item)[] } } ? Item
  : never;
