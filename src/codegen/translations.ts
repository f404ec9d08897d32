/**
 * Loads and checks the texts of previews, in `assets/<platform>/translations/`. `common.json` applies to every domain.
 * @module
 */
import { getDomain, isRecord, type Language, type ParamSpec, parseJson, type ToolSpec } from "../declaration/mod.ts";
import { suggestName } from "../utils/suggestions.ts";
import type { Diagnostics, ErrorReporter } from "./diagnostics.ts";
import type { Project } from "./sources.ts";

export type TranslationMap = Map<string, Record<Language, string>>;

const LANGUAGES = ["en", "zh"] as const;
const CONTROL_PARAMETERS = ["dry_run", "idempotency_key"];
/** Matches the keys that a handler passes to `plan.show` or `plan.note`, or uses as a `{ label }` value. */
const HANDLER_KEY_PATTERN = /\bplan\.(?:show|note)\(\s*"([^"]+)"|\{\s*label: "([a-z][^"]*)"(?: \}|,\s*values)/g;

const listPlaceholders = (text: string): string => [...new Set(text.match(/\{\w+\}/g))].sort().join();

/** Parses one file into `translations`. */
export function addTranslations(
  file: string,
  text: string,
  { translations, domains, reportError }: {
    translations: TranslationMap;
    domains: string[];
    reportError: ErrorReporter;
  },
): void {
  const domain = /(\w+)\.json$/.exec(file)?.[1] ?? "";
  const entries = parseJson(text);
  if (domain !== "common" && !domains.includes(domain)) {
    return reportError("orphanedAsset", "The file name matches no domain.", suggestName(domain, domains));
  }
  if (!isRecord(entries)) return reportError("missingTranslation", "The file is not a JSON object.", "Correct it.");
  for (const [key, entry] of Object.entries(entries)) {
    const [en, zh] = LANGUAGES.map((language) => isRecord(entry) ? entry[language] : undefined);
    if (typeof en !== "string" || typeof zh !== "string" || !en || !zh) {
      reportError("missingTranslation", `"${key}" lacks a language.`, 'Write it as { "en": "…", "zh": "…" }.');
    } else if (listPlaceholders(en) !== listPlaceholders(zh)) {
      reportError(
        "missingTranslation",
        `The texts of "${key}" have different placeholders.`,
        "Use the same ones in both.",
      );
    } else translations.set(domain === "common" ? key : `${domain}.${key}`, { en, zh });
  }
}

/** Returns the keys for a parameter's label, the labels of its fields, and the words of its choices. */
function listParamKeys(name: string, { item, fields = {}, values = {} }: ParamSpec): string[] {
  return [
    name,
    ...Object.keys(values).map((word) => `${name}=${word}`),
    ...item ? listParamKeys(name, item) : [],
    ...Object.entries(fields).flatMap(([field, spec]) => listParamKeys(field, spec)),
  ];
}

function listToolKeys({ params, undoCalls }: ToolSpec): string[] {
  const paramKeys = Object.entries(params).filter(([name]) => !CONTROL_PARAMETERS.includes(name))
    .flatMap(([name, spec]) => listParamKeys(name, spec));
  return [...new Set(["$action", ...undoCalls ? ["$undo"] : [], ...paramKeys])];
}

/**
 * Reports each text that a preview needs and `translations` lacks. A project with no translations at all is not checked:
 * its previews show the tools' titles and parameter names.
 */
export async function checkTranslations(
  project: Project,
  platform: string,
  { translations, writeTools, diagnostics }: {
    translations: TranslationMap;
    writeTools: ToolSpec[];
    diagnostics: Diagnostics;
  },
): Promise<void> {
  if (translations.size === 0) return;
  const reportMissing = (domain: string, subject: string, keys: string[]): void => {
    if (keys.length === 0) return;
    diagnostics.createReporter(`assets/${platform}/translations/${domain}.json`, subject)(
      "missingTranslation",
      `These keys have no translation: ${keys.join(", ")}.`,
      'Add each as "KEY", or as "verb_noun.KEY" for one tool.',
    );
  };
  for (const spec of writeTools) {
    const domain = getDomain(spec.name);
    const isTranslated = (key: string): boolean =>
      [`${spec.name}.${key}`, `${domain}.${key}`, key].some((name) => translations.has(name));
    reportMissing(domain, spec.name, listToolKeys(spec).filter((key) => !isTranslated(key)));
  }
  // A module may serve tools of several domains, so a key in any file counts.
  const knownKeys = new Set([...translations.keys()].map((key) => key.split(".").at(-1)));
  for (const file of await project.listFiles(`handlers/${platform}`)) {
    const keys = [...(await project.readFile(file)).matchAll(HANDLER_KEY_PATTERN)].map(([, key, label]) =>
      key ?? label
    );
    reportMissing("common", file, [...new Set(keys)].filter((key) => !knownKeys.has(key)));
  }
}
