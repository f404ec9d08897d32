/**
 * The JavaScript that runs in the virtual machine before a script. It is text, so that no compiler or bundler rewrites
 * it. It enforces nothing: a script can alter the built-ins that it uses, so the host checks every limit and permission.
 * @module
 */
import { MAX_RANKED_JSON_LENGTH } from "./intl.ts";

/** Converts a value to JSON. It converts the types that `JSON.stringify` would silently lose, or else throws. */
const SERIALIZATION = String.raw`
  const { parse, stringify } = JSON;
  const convertMap = (map) => {
    const keys = [...map.keys()];
    const isRecord = keys.every((key) => Object(key) !== key) && new Set(keys.map(String)).size === keys.length;
    return isRecord ? Object.fromEntries(map) : [...map];
  };
  const formatDate = (date) => {
    const localTime = new Date(date - date.getTimezoneOffset() * 60000).toISOString().replace(/(\.000)?Z$/, "");
    return localTime + date.toString().match(/GMT([+-]\d\d)(\d\d)/).slice(1).join(":");
  };
  const serialize = (root, subject) => stringify(root, function (key, value) {
    const throwTypeError = (problem) => {
      throw new TypeError(subject + " has " + problem + (key ? ' at the key "' + key + '"' : "") + ".");
    };
    if (this[key] instanceof Date) return value === null ? throwTypeError("an invalid Date") : formatDate(this[key]);
    if (typeof value === "number") return Number.isFinite(value) ? value : throwTypeError("the number " + value);
    if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    if (typeof value === "function") throwTypeError("a function that was not called");
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    if (value instanceof Promise) throwTypeError("a Promise that was not awaited");
    if (value instanceof Map) return convertMap(value);
    if (value instanceof Error) return { message: value.message, ...value };
    return Symbol.iterator in value ? [...value] : value;
  });
`;

const CONSOLE = String.raw`
  const formatLogValue = (value) => {
    try {
      return typeof value === "object" ? serialize(value, "") : String(value);
    } catch {
      return String(value);
    }
  };
  const log = (...values) => void host.log(values.map(formatLogValue).join(" "));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, table: log, dir: log };
`;

/**
 * A host call for each comparison is too slow for a large sort. A comparator collects its operands, and has the host
 * rank them all once the host comparisons outnumber the ranked texts, so a sort makes a linear number of host calls.
 */
const COLLATION = String.raw`
  const createComparator = (constructorJson) => {
    const ranks = new Map();
    let remainingChars = ${MAX_RANKED_JSON_LENGTH};
    let remainingHostComparisons = 1000;
    const addText = (text) => {
      if (ranks.has(text) || (remainingChars -= stringify(text).length + 1) <= 0) return;
      ranks.set(text, undefined);
    };
    return (first, second) => {
      const difference = ranks.get(first) - ranks.get(second);
      if (difference > 0) return 1;
      if (difference < 0) return -1;
      if (difference === 0) return 0;
      const operands = [String(first), String(second)];
      operands.forEach(addText);
      if (--remainingHostComparisons === 0) {
        const texts = [...ranks.keys()];
        parse(host.rankTexts(constructorJson, stringify(texts))).forEach((rank, index) => ranks.set(texts[index], rank));
        remainingHostComparisons = remainingChars > 0 ? Math.max(texts.length, 1000) : Infinity;
      }
      return host.compareText(constructorJson, ...operands);
    };
  };
`;

/** QuickJS has no locale data, so these delegate to the host's. */
const INTL = String.raw`
  const callIntl = (className, method, locales, options, ...args) =>
    parse(host.callIntl(stringify([className, locales, options]), method, stringify(args)));
  const defineFormatClass = (className, convert) => function (locales, options) {
    const createMethod = (method) => [method, (value) => callIntl(className, method, locales, options, convert(value))];
    return Object.fromEntries(["format", "formatToParts", "resolvedOptions"].map(createMethod));
  };
  const comparators = new Map();
  const getComparator = (locales, options) => {
    // This runs for each comparison, and JSON would take most of its time.
    let key = "" + locales;
    for (const name in options) key += " " + name + "=" + options[name];
    return comparators.get(key) ??
      comparators.set(key, createComparator(stringify(["Collator", locales, options]))).get(key);
  };
  function Collator(locales, options) {
    return { compare: getComparator(locales, options) };
  }
  globalThis.Intl = {
    Collator,
    NumberFormat: defineFormatClass("NumberFormat", String),
    DateTimeFormat: defineFormatClass("DateTimeFormat", (date = Date.now()) => String(Number(date))),
  };
  String.prototype.localeCompare = function (other, locales, options) {
    // Strict mode keeps the receiver a primitive, as the keys of the ranks are.
    "use strict";
    return getComparator(locales, options)(this, other);
  };
  Number.prototype.toLocaleString = BigInt.prototype.toLocaleString = function (locales, options) {
    return callIntl("NumberFormat", "format", locales, options, String(this));
  };
  for (const method of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    Date.prototype[method] = function (locales, options) {
      return callIntl("Date", method, locales, options, String(this.getTime()));
    };
  }
`;

/** Any property path under `tools` is callable, so that the host can explain a wrong or disabled name. */
const TOOLS = String.raw`
  const pendingCalls = new Map();
  const callIdsByError = new WeakMap();
  const callTool = (name, args) => {
    const id = host.startCall(name, serialize(args ?? {}, "The argument of " + name));
    // The error is created here, because its stack must have the line of the call.
    const call = { ...Promise.withResolvers(), error: new Error() };
    pendingCalls.set(id, call);
    return Object.defineProperty(call.promise, "items", {
      get() {
        throw new TypeError(name + " returns a Promise. Write (await tools." + name + "(…)).items.");
      },
    });
  };
  const settleCall = (id, dataJson, errorJson) => {
    const { resolve, reject, error } = pendingCalls.get(id);
    pendingCalls.delete(id);
    const data = dataJson && parse(dataJson);
    if (!errorJson) return resolve(data);
    callIdsByError.set(error, id);
    reject(Object.assign(error, parse(errorJson), { name: "ToolError", data }));
  };
  const createNamespace = (path) => new Proxy((args) => callTool(path.join("."), args), {
    get: (target, key) =>
      typeof key === "symbol" || key in target || key === "then" || key === "toJSON"
        ? target[key]
        : createNamespace([...path, key]),
  });
  const tools = globalThis.tools = createNamespace([]);
  for (const [domain, name] of parse(toolNamesJson).map((toolName) => toolName.split("."))) {
    tools[domain] = tools[domain];
    tools[domain][name] = tools[domain][name];
  }
`;

/** Evaluates to a function that installs the globals, and returns the functions that the host calls. */
export const PRELUDE = String.raw`(host, toolNamesJson) => {
  ${SERIALIZATION}${CONSOLE}${COLLATION}${INTL}${TOOLS}
  const reportError = (error) => {
    const message = error instanceof Error ? error.name + ": " + error.message : "Uncaught " + formatLogValue(error);
    host.fail(message, String(error?.stack), callIdsByError.get(error));
  };
  const runMain = async (main) => {
    try {
      host.finish(serialize(await main(), "The return value"));
    } catch (error) {
      reportError(error);
    }
  };
  return { runMain, settleCall, reportError };
}`;
