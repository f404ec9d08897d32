// Generated from the curation by gen.ts. Do not edit.
import type { Translations } from "../../src/declaration/compiled.ts";

export const translations: Translations = {
  "$platform": {"en":"WeCom","zh":"企业微信"},
};
