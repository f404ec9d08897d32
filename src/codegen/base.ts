/**
 * Inheritance and checks for an extension: a project that adds tools to an already generated base platform.
 * @module
 */
import { type Base, getDomain, toWireName } from "../declaration/mod.ts";
import { getApiArea } from "./decisions.ts";
import type { Diagnostic, Diagnostics } from "./diagnostics.ts";
import type { Curation, Located } from "./sources.ts";
import type { Surface } from "./surface.ts";

/** The `file` of an inherited declaration. */
const BASE_LOCATION = "the base platform";

/** Returns true if a declaration comes from the base platform and not from the project. */
export const isInheritedDeclaration = ({ file }: Located<unknown>): boolean => file === BASE_LOCATION;

function addInheritedEntries<T>(declarations: Map<string, Located<T>>, inherited: Readonly<Record<string, T>>): void {
  for (const [name, value] of Object.entries(inherited)) {
    if (!declarations.has(name)) declarations.set(name, { file: BASE_LOCATION, value });
  }
}

/** Adds the endpoint, view and rate limit declarations of `base` to `curation`. The project's own take precedence. */
export function inheritDeclarations(base: Base, curation: Curation): void {
  addInheritedEntries(curation.endpoints, base.endpoints);
  addInheritedEntries(curation.views, base.views);
  addInheritedEntries(curation.rates, base.rates ?? {});
}

/** Reports each of `endpointErrors`, the errors in inherited endpoints, on every tool that uses that endpoint. */
export function reportIncompatibleEndpoints(
  { curation, tools }: Surface,
  endpointErrors: readonly Diagnostic[],
  diagnostics: Diagnostics,
): void {
  for (const { subject: id, problem } of endpointErrors) {
    for (const { spec } of tools.filter(({ spec }) => spec.calls.includes(id) || spec.lookups.includes(id))) {
      diagnostics.createReporter(curation.tools.get(spec.name)!.file, spec.name)(
        "incompatibleSdk",
        `The inherited endpoint ${id} does not match the installed SDK. ${problem}`,
        `Install the SDK version that ${BASE_LOCATION} was generated from. If no inherited codec or view calls ` +
          "the endpoint, you can declare it in an `endpoints` export instead.",
      );
    }
  }
}

/** Removes unused inherited declarations, so that the output depends only on what the tools use. */
export function pruneUnusedDeclarations(surface: Surface): void {
  const { curation, tools } = surface;
  const usedKeys = new Set(tools.flatMap(({ spec }) => [...spec.uses, ...spec.calls, ...spec.lookups]));
  for (const [id, { file }] of curation.endpoints) {
    if (file === BASE_LOCATION && !usedKeys.has(id)) curation.endpoints.delete(id);
  }
  surface.endpoints = new Map([...surface.endpoints].filter(([id]) => curation.endpoints.has(id)));
  const shouldKeepView = (name: string): boolean =>
    curation.views.get(name)?.file !== BASE_LOCATION || usedKeys.has(`View:${name}`);
  surface.views = Object.fromEntries(Object.entries(surface.views).filter(([name]) => shouldKeepView(name)));
}

/**
 * Reports overridden endpoints that an inherited codec or view calls, since its code relies on the base's declaration.
 */
function checkOverriddenEndpoints(
  base: Base,
  { curation, code, tools, views }: Surface,
  diagnostics: Diagnostics,
): void {
  const isInheritedCode = (key: string): boolean => !code.has(key) && !code.has(`Batch${key}`);
  const inheritedCode = [
    ...tools.flatMap(({ codecs }) => codecs).filter(({ name }) => isInheritedCode(`Codec:${name}`)),
    ...Object.keys(views).filter((name) => isInheritedCode(`View:${name}`)).map((name) => views[name]),
  ];
  for (const id of new Set(inheritedCode.flatMap(({ lookups = [] }) => lookups))) {
    const { file = BASE_LOCATION } = curation.endpoints.get(id) ?? {};
    if (file === BASE_LOCATION || !(id in base.endpoints)) continue;
    diagnostics.createReporter(file, id)(
      "nameCollision",
      `A codec or view of ${BASE_LOCATION} calls this endpoint, so it cannot be overridden.`,
      "Remove your declaration of the endpoint.",
    );
  }
}

/** Reports tool names that conflict with `base`, and calls to API areas that `base` forbids. */
export function checkBaseConflicts(base: Base, surface: Surface, diagnostics: Diagnostics): void {
  const { curation, tools } = surface;
  for (const { spec: { name, calls, lookups } } of tools) {
    const reportError = diagnostics.createReporter(curation.tools.get(name)!.file, name);
    const conflictingTool = base.tools.find((other) =>
      getDomain(other) === getDomain(name) || toWireName(other) === toWireName(name)
    );
    if (conflictingTool) {
      reportError(
        "nameCollision",
        `The domain or wire name conflicts with ${conflictingTool} of ${BASE_LOCATION}.`,
        "Use a different domain.",
      );
    }
    for (const area of new Set([...calls, ...lookups].map(getApiArea))) {
      const { state, reason } = curation.decisions.get(area)?.value ?? base.decisions[area] ?? {};
      if (state !== "forbidden") continue;
      const fix = "Remove the tool, or mark the area curated in your own `decisions` export.";
      reportError("invalidDecision", `The area ${area} is forbidden: ${reason}`, fix);
    }
  }
  checkOverriddenEndpoints(base, surface, diagnostics);
}
