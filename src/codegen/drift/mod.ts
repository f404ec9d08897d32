/**
 * Describes the differences between the committed golden files and the current declarations.
 * @module
 */
import { type Decision, isRecord, parseJson, type Translations } from "../../declaration/mod.ts";
import type { FileMap } from "../emit/module.ts";
import type { Envelope } from "../reports/envelope.ts";
import { type Change, compareFields, compareValues, type FieldRules, subtractItems } from "./changes.ts";
import { compareTools } from "./tools.ts";
import { isSameJson } from "../../utils/json.ts";

/** A change to one tool, guide, domain, API area, endpoint or translation. */
export interface Drift extends Change {
  subject: string;
}

/** One kind of content in the golden files. */
interface GoldenSection {
  /** Matches the paths of its files. The first group, if any, is passed to `parseEntries` as `name`. */
  files: RegExp;
  /** Returns the entries of one file, by their subject in the report. */
  parseEntries(text: string, name: string): (readonly [subject: string, value: unknown])[];
  compare(before: never, after: never): Iterable<Change>;
}

/** From most to least restrictive. */
const DECISION_STATES: Decision["state"][] = ["forbidden", "deferred", "curated"];

const DECISION_RULES: FieldRules<Decision> = {
  state: {
    label: "decision",
    widens: (before: Decision["state"] | undefined, after: Decision["state"] | undefined) =>
      after ? DECISION_STATES.indexOf(after) > DECISION_STATES.indexOf(before ?? "forbidden") : before === "forbidden",
  },
  reason: { label: "reason", widens: false },
  keywords: { label: "keywords", widens: false },
};

const TRANSLATION_RULES: FieldRules<Translations[string]> = {
  en: { label: "English text", widens: false },
  zh: { label: "Chinese text", widens: false },
};

function compareGuides(before: string | undefined, after: string | undefined): Change[] {
  if (before === undefined) return [{ widens: false, description: "guide added" }];
  if (after === undefined) return [{ widens: false, description: "guide removed" }];
  const [oldLines, newLines] = [before, after].map((text) => text.split("\n").filter(Boolean));
  const addedCount = subtractItems(newLines, oldLines).length;
  const removedCount = subtractItems(oldLines, newLines).length;
  return [{ widens: false, description: `text changed (lines added: ${addedCount}, removed: ${removedCount})` }];
}

function parseTable(text: string, subjectPrefix: string): [string, unknown][] {
  const table = parseJson(text);
  return Object.entries(isRecord(table) ? table : {}).map(([key, value]) => [`${subjectPrefix} ${key}`, value]);
}

function parseEnvelopes(text: string): [string, Envelope][] {
  const envelopes = parseJson(text);
  return Array.isArray(envelopes) ? envelopes.map((tool: Envelope) => [tool.name, tool]) : [];
}

const SECTIONS: GoldenSection[] = [
  {
    files: /^[^/]+\.json$/,
    parseEntries: parseEnvelopes,
    compare: compareTools,
  },
  { files: /^guides\/(.+)\.md$/, parseEntries: (text, name) => [[`guide ${name}`, text]], compare: compareGuides },
  {
    files: /^discovery\/routing\.json$/,
    parseEntries: (text) => parseTable(text, "domain"),
    compare: (before, after) => compareValues(before, after, { label: "routing line", widens: false }),
  },
  {
    files: /^discovery\/decisions\.json$/,
    parseEntries: (text) => parseTable(text, "area"),
    compare: (before, after) => compareFields(before ?? {}, after ?? {}, { rules: DECISION_RULES }),
  },
  {
    files: /^discovery\/requests\.json$/,
    parseEntries: (text) => parseTable(text, "endpoint"),
    compare: (before, after) => compareValues(before, after, { label: "request type", widens: false, format: String }),
  },
  {
    files: /^discovery\/translations\.json$/,
    parseEntries: (text) => parseTable(text, "translation"),
    compare: (before, after) => compareFields(before ?? {}, after ?? {}, { rules: TRANSLATION_RULES }),
  },
];

function readSection(golden: FileMap, platform: string, { files, parseEntries }: GoldenSection): Map<string, unknown> {
  const directory = `golden/${platform}/`;
  return new Map([...golden].flatMap(([path, text]) => {
    const match = path.startsWith(directory) && files.exec(path.slice(directory.length));
    return match ? parseEntries(text, match[1]) : [];
  }));
}

/**
 * Compares two sets of golden files, each by path relative to the project root. Widening changes come first. Returns
 * nothing if a reviewed JSON file is malformed, since its content is then unknown.
 */
export function detectDrift(reviewed: FileMap, declared: FileMap): Drift[] {
  if ([...reviewed].some(([path, text]) => path.endsWith(".json") && parseJson(text) === undefined)) return [];
  const platforms = new Set([...declared.keys(), ...reviewed.keys()].map((path) => path.split("/")[1]));
  const drift = [...platforms].flatMap((platform) =>
    SECTIONS.flatMap((section) => {
      const [before, after] = [reviewed, declared].map((golden) => readSection(golden, platform, section));
      return [...new Set([...after.keys(), ...before.keys()])]
        .filter((subject) => !isSameJson(before.get(subject), after.get(subject)))
        .flatMap((subject) =>
          [...section.compare(before.get(subject) as never, after.get(subject) as never)]
            .map((change) => ({ subject, ...change }))
        );
    })
  );
  return drift.sort((a, b) => Number(b.widens) - Number(a.widens));
}
