import { renderReference } from "../reports/reference.ts";
import { renderSkills } from "../reports/skills.ts";
import type { PlatformManifest } from "../../declaration/mod.ts";
import { mapValues, sortEntries } from "../shape.ts";
import type { Surface } from "../surface.ts";
import { type FileMap, formatBlock, formatDataBlock, formatModule, formatTypeImport } from "./module.ts";

/** Builds the same manifest that `loadManifest` builds at run time, so that the golden files and the exports agree. */
export function createManifest({ profile, tools, endpoints, assets, curation }: Surface): PlatformManifest {
  const toolEntries = tools.map(({ spec: { name }, declaration }) => {
    const { keywords, example, presets, role, needs } = declaration;
    const lowerRisk = declaration.effect === "read" ? undefined : declaration.lowerRisk;
    return [name, {
      keywords,
      example,
      presets,
      role,
      needs,
      lowerRisk,
      undoEffect: assets.translations.get(`${name}.$undo`)?.en,
      affordance: assets.affordances.get(name),
    }];
  });
  const endpointsById = Object.fromEntries(endpoints);
  return {
    platform: profile.name,
    platformTitles: [profile.title ?? profile.name, ...profile.otherTitles ?? []],
    tools: tools.map(({ spec }) => spec),
    endpoints: mapValues(endpointsById, ({ spec }) => spec),
    documentation: {
      tools: Object.fromEntries(toolEntries),
      endpoints: mapValues(endpointsById, ({ facts }) => ({
        origin: facts.manual ? "manual" as const : "sdk" as const,
        unconfirmed: facts.unconfirmed,
      })),
      guides: Object.fromEntries(sortEntries(assets.guides)),
      decisions: Object.fromEntries(sortEntries(curation.decisions).map(([area, { value }]) => [area, value])),
    },
  };
}

/** Emits the documentation constants, the tool reference and the skills. */
export function emitDocumentation(surface: Surface): FileMap {
  const manifest = createManifest(surface);
  const sections = Object.entries(manifest.documentation).map(([section, rows]) =>
    [section, formatDataBlock(Object.entries(rows), "  ")] as const
  );
  return new Map([
    [
      "manual.ts",
      formatModule(
        formatTypeImport("ToolDocumentation", surface),
        `export const manual: ToolDocumentation = ${formatBlock(sections)};`,
      ),
    ],
    ["reference.md", renderReference(manifest)],
    ...[...renderSkills(manifest)].map(([file, text]) => [`skills/${file}`, text] as const),
  ]);
}
