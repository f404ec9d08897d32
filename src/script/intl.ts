/**
 * The host's side of a script's `Intl`, `localeCompare` and `toLocale…` methods.
 * @module
 */
import { LruCache } from "../utils/lru_cache.ts";
import type { ScriptSetup } from "./protocol.ts";

type Formatter = Record<string, (...args: unknown[]) => unknown>;

/** The host's work is outside the script's memory limit, so its input is bounded. */
const MAX_CONSTRUCTOR_JSON_LENGTH = 1000;
export const MAX_RANKED_JSON_LENGTH = 2_000_000;
/** It sorts Chinese by pinyin, and Latin text as English does. */
const DEFAULT_COLLATION_LOCALE = "zh";

function createFormatter(constructorJson: string, { locale, timeZone }: ScriptSetup): unknown {
  const [className, locales, options] = JSON.parse(constructorJson);
  if (className === "Collator") return new Intl.Collator(locales ?? DEFAULT_COLLATION_LOCALE, options ?? {});
  if (className === "NumberFormat") return new Intl.NumberFormat(locales ?? locale, options ?? {});
  const dateArgs = [locales ?? locale, { timeZone, ...options }] as const;
  if (className === "DateTimeFormat") return new Intl.DateTimeFormat(...dateArgs);
  return {
    toLocaleString: (ms: string) => new Date(Number(ms)).toLocaleString(...dateArgs),
    toLocaleDateString: (ms: string) => new Date(Number(ms)).toLocaleDateString(...dateArgs),
    toLocaleTimeString: (ms: string) => new Date(Number(ms)).toLocaleTimeString(...dateArgs),
  };
}

/** Calls the formatter or collator that `constructorJson` describes, as `[className, locales, options]`. */
export class IntlBridge {
  readonly #setup: ScriptSetup;
  readonly #formatters = new LruCache<Formatter>(32);

  constructor(setup: ScriptSetup) {
    this.#setup = setup;
  }

  /** Returns the JSON of the method's result. */
  callMethod(constructorJson: string, method: string, argumentsJson: string): string {
    const formatter = this.#getFormatter(constructorJson);
    const args: unknown[] = JSON.parse(argumentsJson);
    return JSON.stringify(formatter[method](...formatter instanceof Intl.DateTimeFormat ? args.map(Number) : args));
  }

  /** A sort calls this often, so it takes no JSON. */
  compareText(constructorJson: string, first: string, second: string): number {
    return this.#getFormatter(constructorJson).compare(first, second) as number;
  }

  /** Returns the JSON of each text's rank in collation order. Texts that compare as equal have the same rank. */
  rankTexts(constructorJson: string, textsJson: string): string {
    if (textsJson.length > MAX_RANKED_JSON_LENGTH) {
      throw new RangeError(`The texts to collate exceed ${MAX_RANKED_JSON_LENGTH} characters.`);
    }
    const compare = this.#getFormatter(constructorJson).compare as Intl.Collator["compare"];
    const texts: string[] = JSON.parse(textsJson);
    const ranks = new Map<string, number>();
    texts.toSorted(compare).forEach((text, index, sorted) => {
      ranks.set(text, index > 0 && compare(sorted[index - 1], text) === 0 ? ranks.get(sorted[index - 1])! : index);
    });
    return JSON.stringify(texts.map((text) => ranks.get(text)));
  }

  #getFormatter(constructorJson: string): Formatter {
    if (constructorJson.length > MAX_CONSTRUCTOR_JSON_LENGTH) {
      throw new RangeError(`locales and options exceed ${MAX_CONSTRUCTOR_JSON_LENGTH} characters.`);
    }
    const formatter = this.#formatters.get(constructorJson) ?? createFormatter(constructorJson, this.#setup);
    this.#formatters.set(constructorJson, formatter as Formatter);
    return formatter as Formatter;
  }
}

/** Returns a function from epoch seconds to the offset of `timeZone`, in minutes west of UTC. */
export function createOffsetLookup(timeZone: string): (epochSeconds: number) => number {
  const MAX_EPOCH_MS = 8.64e15;
  // `Date` looks the offset up for each getter, and most calls fall between the same two transitions.
  let span = { startMs: 0, endMs: 0, offset: 0 };
  return (epochSeconds) => {
    const ms = Math.min(Math.max(epochSeconds * 1000, -MAX_EPOCH_MS), MAX_EPOCH_MS - 1);
    if (ms >= span.startMs && ms < span.endMs) return span.offset;
    const time = Temporal.Instant.fromEpochMilliseconds(ms + 1).toZonedDateTimeISO(timeZone);
    span = {
      startMs: time.getTimeZoneTransition("previous")?.epochMilliseconds ?? -Infinity,
      endMs: time.getTimeZoneTransition("next")?.epochMilliseconds ?? Infinity,
      offset: -Math.round(time.offsetNanoseconds / 60e9),
    };
    return span.offset;
  };
}
