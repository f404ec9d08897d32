import { type BuildProfile, toWireName } from "../declaration/mod.ts";
import { loadAssets } from "./assets.ts";
import {
  checkBaseConflicts,
  inheritDeclarations,
  isInheritedDeclaration,
  pruneUnusedDeclarations,
  reportIncompatibleEndpoints,
} from "./base.ts";
import { checkDecisions } from "./decisions.ts";
import { Diagnostics } from "./diagnostics.ts";
import { compileEndpoint, type Endpoint } from "./endpoints.ts";
import { applyRateLimits } from "./rates.ts";
import { BUILT_IN_VIEWS } from "./returns.ts";
import { type Methods, readSdk } from "./sdk.ts";
import { sortEntries } from "./shape.ts";
import { findCode, loadCuration, type Project } from "./sources.ts";
import type { Surface } from "./surface.ts";
import { compileTool } from "./tools.ts";
import { checkTranslations } from "./translations.ts";

/** Runs the checks that involve more than one tool. */
function checkToolSet({ profile, curation, code, tools }: Surface, diagnostics: Diagnostics): void {
  if (curation.tools.size === 0) {
    const reportError = diagnostics.createReporter(`curation/${profile.name}`, profile.name);
    reportError("noTools", "The platform declares no tools.", "Export `tools` from a module in this directory.");
  }
  const namesByWireName = new Map<string, string>();
  for (const [name, { file }] of curation.tools) {
    const conflictingTool = namesByWireName.get(toWireName(name));
    if (conflictingTool) {
      diagnostics.createReporter(file, name)(
        "nameCollision",
        `The wire name is the same as that of ${conflictingTool}.`,
        "Rename one of the tools.",
      );
    }
    namesByWireName.set(toWireName(name), name);
  }
  // Skip the checks for unused code and endpoints, since a tool that failed to compile may use them.
  if (tools.length < curation.tools.size) return;
  const usedKeys = new Set(tools.flatMap(({ spec }) => [...spec.uses, ...spec.calls, ...spec.lookups]));
  for (const [key, { file }] of code) {
    if (usedKeys.has(key)) continue;
    diagnostics.createReporter(file, key)(
      "orphanedCode",
      "No tool uses this export.",
      "Remove it, or declare the tool with `handler`.",
    );
  }
  for (const [id, { file }] of curation.endpoints) {
    if (!usedKeys.has(id)) {
      diagnostics.createReporter(file, id)("unusedFacts", "No tool calls this endpoint.", "Remove its declaration.");
    }
  }
}

/** Loads, validates and compiles one platform's declarations. Errors are added to `diagnostics`. */
export async function compileSurface(
  project: Project,
  profile: BuildProfile,
  diagnostics: Diagnostics,
): Promise<Surface> {
  const { name: platform, sdk } = profile;
  const methods: Methods = sdk ? await readSdk(sdk, project) : new Map();
  const curation = await loadCuration(project, platform, diagnostics);
  const base = (await profile.base?.())?.base;
  if (base) inheritDeclarations(base, curation);

  const endpoints = new Map<string, Endpoint>();
  // The project's SDK version may differ from the base's, so errors in inherited endpoints are deferred until use.
  const deferredDiagnostics = new Diagnostics();
  for (const [id, declaration] of sortEntries(curation.endpoints)) {
    const isInherited = isInheritedDeclaration(declaration);
    const endpoint = await (isInherited ? deferredDiagnostics : diagnostics).captureErrors(
      declaration.file,
      id,
      (reportError) => compileEndpoint(id, declaration.value, { methods, profile, reportError, isInherited }),
    );
    if (endpoint) endpoints.set(id, endpoint);
  }
  await applyRateLimits({ methods, curation, endpoints }, diagnostics);

  const surface: Surface = {
    profile,
    methods,
    curation,
    endpoints,
    views: {
      ...BUILT_IN_VIEWS,
      ...Object.fromEntries(sortEntries(curation.views).map(([name, declaration]) => [name, declaration.value])),
    },
    code: await findCode(project, platform, diagnostics),
    assets: await loadAssets(project, platform, { curation, base, diagnostics }),
    base,
    declarationModule: project.declarationModule,
    tools: [],
  };
  for (const [name, { file, value }] of sortEntries(curation.tools)) {
    const tool = await diagnostics.captureErrors(
      file,
      name,
      (reportError) => compileTool(name, value, surface, reportError),
    );
    if (tool) surface.tools.push(tool);
  }
  if (base) {
    reportIncompatibleEndpoints(surface, deferredDiagnostics.items, diagnostics);
    pruneUnusedDeclarations(surface);
    checkBaseConflicts(base, surface, diagnostics);
  } else checkDecisions(surface, diagnostics);
  checkToolSet(surface, diagnostics);
  const writeTools = surface.tools.filter(({ spec, declaration }) => spec.risk !== "read" && !declaration.role).map((
    { spec },
  ) => spec);
  await checkTranslations(project, platform, { translations: surface.assets.translations, writeTools, diagnostics });
  return surface;
}
