import type { Env } from "../core/settings.ts";
import type { Language } from "../declaration/tools.ts";
import { readVariable } from "./variables.ts";

/** A message in both languages, or text that has no translation, such as a platform's error. */
export type LocalizedText = string | Record<Language, string>;

export const selectText = (text: LocalizedText, language: Language): string =>
  typeof text === "string" ? text : text[language];

/** Reports are in English unless `FEISHU_LANGUAGE` selects Chinese, because scripts match their text. */
export const getReportLanguage = (env: Env): Language =>
  readVariable(env, "FEISHU_LANGUAGE")?.toLowerCase() === "zh" ? "zh" : "en";
