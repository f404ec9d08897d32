import ENGINE_TRANSLATIONS from "../../../assets/engine/translations.json" with { type: "json" };
import { getDomain, type Translations } from "../../declaration/compiled.ts";
import type { Language } from "../../declaration/tools.ts";
import type { PreviewValue } from "../../handler/plan.ts";
import type { CallContext } from "../context.ts";

const DATE_PARTS = { year: "numeric", month: "long", day: "numeric", weekday: "short" } as const;
const TIME_PARTS = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "shortOffset" } as const;
/** Creating a formatter takes about a millisecond, and a preview may contain hundreds of times. */
const TIME_FORMATS = new Map<string, Intl.DateTimeFormat>();

export function formatTime(
  { time, end, isDateOnly = false }: Extract<PreviewValue, { time: unknown }>,
  { language, timeZone }: { language: Language; timeZone: string },
): string {
  const format = TIME_FORMATS.getOrInsertComputed(
    `${language} ${timeZone} ${isDateOnly}`,
    () => new Intl.DateTimeFormat(language, { ...DATE_PARTS, ...!isDateOnly && TIME_PARTS, timeZone }),
  );
  return [...new Set([time, end ?? time].map((ms) => format.format(ms)))].join(" – ");
}

/** Renders labels and values for one tool, in the app's language and time zone. */
export class Translator {
  readonly language: Language;
  readonly #timeZone: string;
  readonly #tool: string;
  readonly #translations: Translations;

  private constructor({ app: { settings }, tool }: CallContext, translations: Translations) {
    this.language = settings.language;
    this.#timeZone = settings.timeZone;
    this.#tool = tool.spec.name;
    this.#translations = translations;
  }

  static async create(call: CallContext): Promise<Translator> {
    return new Translator(call, (await call.app.registry?.translations?.())?.translations ?? {});
  }

  /** Returns the translation of `key` for the tool, else for its domain, else for the platform, else the engine's. */
  findText(key: string): string | undefined {
    const candidates = [`${this.#tool}.${key}`, `${getDomain(this.#tool)}.${key}`, key];
    const entry = candidates.map((name) => this.#translations[name]).find((found) => found?.[this.language]);
    return (entry ?? (ENGINE_TRANSLATIONS as Translations)[key])?.[this.language];
  }

  /** Like `findText`, with each `{name}` replaced by `values[name]`. Returns `key` if it has no translation. */
  translate(key: string, values: Record<string, PreviewValue> = {}): string {
    return (this.findText(key) ?? key).replace(/\{(\w+)\}/g, (match, name) => this.formatValue(values[name] ?? match));
  }

  formatValue(value: PreviewValue): string {
    if (typeof value === "boolean") return this.translate(value ? "$yes" : "$no");
    if (typeof value !== "object") return String(value);
    if ("id" in value) return value.name || value.id;
    if ("label" in value) return this.translate(value.label, value.values);
    return formatTime(value, { language: this.language, timeZone: this.#timeZone });
  }
}
