/**
 * Loads and validates the files under `assets/<platform>/`: `affordances/<tool>.md`, `guides/<domain>.md`,
 * `guides/<domain>/<topic>.md`, `phrasings/<domain>.txt` and `translations/<domain>.json`.
 * @module
 */
import { type Base, extractRoutingLine, getDomain } from "../declaration/mod.ts";
import { suggestName } from "../utils/suggestions.ts";
import type { Diagnostics, ErrorReporter } from "./diagnostics.ts";
import type { Curation, Project } from "./sources.ts";
import { addTranslations, type TranslationMap } from "./translations.ts";

/** The sections of an affordance, in output order: the heading in its file, and the label in a tool's description. */
const SECTIONS = [
  { key: "when", heading: "When", label: "When:" },
  { key: "avoid_when", heading: "Avoid when", label: "Avoid:" },
  { key: "prerequisites", heading: "Prerequisites", label: "Needs:" },
  { key: "tips", heading: "Tips", label: "Tip:" },
] as const;
const PLACEHOLDER_TEXT = /^(none|n\/a)\.?$/i;
/** In characters. An affordance is sent with every listing of its tool, and a routing line with every connection. */
const MAX_LENGTHS = { affordance: 420, routing: 160, guide: 6000 };

/** Usage notes for a tool. Every section is optional. */
export type Affordance = Partial<Record<(typeof SECTIONS)[number]["key"], string>>;

export interface Assets {
  affordances: Map<string, Affordance>;
  /** Keyed by domain, or by `domain/topic`. */
  guides: Map<string, string>;
  /** Example user requests, by tool name. They are used only in the search index. */
  phrasings: Map<string, string[]>;
  /** The texts of previews. The keys of a domain's file are prefixed with the domain. */
  translations: TranslationMap;
}

const collapseWhitespace = (text: string): string => text.trim().replace(/\s+/g, " ");

/** Formats `affordance` as the text that is appended to a tool's description. */
export function formatAffordance(affordance: Affordance = {}): string {
  return SECTIONS.flatMap(({ key, label }) => affordance[key] ? `${label} ${affordance[key].replaceAll("`", "")}` : [])
    .join(" ");
}

function parseAffordance(markdown: string, reportError: ErrorReporter): Affordance {
  const validHeadings: string[] = SECTIONS.map(({ heading }) => heading);
  const textByHeading = new Map<string, string>();
  for (const section of markdown.split(/^## /m).slice(1)) {
    const heading = section.split("\n")[0].trim();
    const text = collapseWhitespace(section.replace(/^.*/, ""));
    if (!validHeadings.includes(heading)) {
      reportError("invalidSection", `Unknown section "## ${heading}".`, `Use one of: ${validHeadings.join(", ")}.`);
    } else if (textByHeading.has(heading)) {
      reportError("invalidSection", `Duplicate section "## ${heading}".`, "Merge the sections.");
    } else if (text === "" || PLACEHOLDER_TEXT.test(text)) {
      const problem = `Section "## ${heading}" ${text ? `contains only "${text}"` : "is empty"}.`;
      reportError("invalidSection", problem, "Remove the section. Every section is optional.");
    }
    textByHeading.set(heading, text);
  }
  if (textByHeading.size === 0) {
    reportError("missingSection", "The affordance has no section.", `Add one of: ## ${validHeadings.join(", ## ")}.`);
  }
  return Object.fromEntries(
    SECTIONS.filter(({ heading }) => textByHeading.has(heading))
      .map(({ key, heading }) => [key, textByHeading.get(heading)]),
  );
}

function checkLength(kind: keyof typeof MAX_LENGTHS, text: string, reportError: ErrorReporter): void {
  if (text.length <= MAX_LENGTHS[kind]) return;
  reportError(
    "textTooLong",
    `The ${kind} text has ${text.length} characters.`,
    `Shorten it to ${MAX_LENGTHS[kind]} characters.`,
  );
}

/** Reports each `domain.verb_noun` in `text` that is not in `tools`. */
function checkReferences(text: string, tools: readonly string[], reportError: ErrorReporter): void {
  const domains = new Set(tools.map(getDomain));
  for (const [name, domain] of text.matchAll(/(?<![\w./@-])([a-z_]+)\.[a-z]+(?:_[a-z]+)*\b(?![./]\w)/g)) {
    if (domains.has(domain) && !tools.includes(name)) {
      reportError("unknownReference", `The text references the unknown tool ${name}.`, suggestName(name, tools));
    }
  }
}

/** Parses a phrasings file into `assets`. Each line is `domain.verb_noun: one phrase | another`. */
function addPhrasings(
  text: string,
  { assets, tools, reportError }: { assets: Assets; tools: string[]; reportError: ErrorReporter },
): void {
  for (const [, name, phrases = ""] of text.matchAll(/^([^:\n]+)(?::(.*))?$/gm)) {
    if (tools.includes(name)) assets.phrasings.set(name, [...assets.phrasings.get(name) ?? [], ...phrases.split("|")]);
    else {reportError(
        "unknownReference",
        `The file has phrasings for the unknown tool ${name}.`,
        suggestName(name, tools),
      );}
  }
}

export async function loadAssets(
  project: Project,
  platform: string,
  { curation, base, diagnostics }: { curation: Curation; base?: Base; diagnostics: Diagnostics },
): Promise<Assets> {
  const assets: Assets = { affordances: new Map(), guides: new Map(), phrasings: new Map(), translations: new Map() };
  const assetDirectory = `assets/${platform}`;
  const tools = [...curation.tools.keys()];
  const domains = [...new Set(tools.map(getDomain))];
  const knownToolNames = [...tools, ...base?.tools ?? []];
  for (const file of await project.listFiles(assetDirectory)) {
    const [, assetType, name = file] = /^\/(affordances|guides)\/(.+)\.md$/.exec(file.slice(assetDirectory.length)) ??
      [];
    const reportError = diagnostics.createReporter(file, name);
    const text = (await project.readFile(file)).replaceAll("\r\n", "\n");
    if (file.startsWith(`${assetDirectory}/phrasings/`)) {
      addPhrasings(text, { assets, tools, reportError });
      continue;
    }
    if (file.startsWith(`${assetDirectory}/translations/`)) {
      addTranslations(file, text, { translations: assets.translations, domains, reportError });
      continue;
    }
    const [subject, validSubjects] = assetType === "guides" ? [name.split("/")[0], domains] : [name, tools];
    if (!validSubjects.includes(subject)) {
      reportError(
        "orphanedAsset",
        "The file name matches no tool or domain.",
        suggestName(subject, validSubjects) || "Remove the file.",
      );
      continue;
    }
    checkReferences(text, knownToolNames, reportError);
    if (assetType === "affordances") {
      assets.affordances.set(name, parseAffordance(text, reportError));
      checkLength("affordance", formatAffordance(assets.affordances.get(name)), reportError);
      continue;
    }
    assets.guides.set(name, text);
    checkLength("guide", text, reportError);
    if (!text.startsWith("# ") || !extractRoutingLine(text)) {
      reportError("missingSection", "The guide does not start with a title and a summary paragraph.", "Add both.");
    } else checkLength("routing", extractRoutingLine(text), reportError);
  }

  for (const [name, { file, value }] of curation.tools) {
    const reportError = diagnostics.createReporter(file, name);
    checkReferences(
      JSON.stringify([value.description, value.params, "undo" in value && value.undo]),
      knownToolNames,
      reportError,
    );
    if (value.effect !== "read" && !value.role && !assets.affordances.has(name)) {
      reportError(
        "missingAsset",
        "The write tool has no affordance.",
        `Create ${assetDirectory}/affordances/${name}.md.`,
      );
    }
  }
  for (const domain of domains.filter((domain) => !assets.guides.has(domain))) {
    diagnostics.createReporter(assetDirectory, domain)(
      "missingAsset",
      "The domain has no guide.",
      `Create ${assetDirectory}/guides/${domain}.md.`,
    );
  }
  return assets;
}
