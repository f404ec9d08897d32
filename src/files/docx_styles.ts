/**
 * Derives a docx paragraph's heading level and list label from the document's styles and numbering.
 * @module
 */
import { findChild, findChildren, findTarget, readElements, type Relationship, type XmlElement } from "./xml.ts";
import type { ZipArchive } from "./zip.ts";

const LEVEL_COUNT = 9;
const MAX_STYLE_DEPTH = 20;
const MAX_LABEL_LENGTH = 100;
const ROMAN_DIGITS = ["", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac"];
const CHINESE_DIGITS = "零一二三四五六七八九";

/** Returns the `val` attribute of the element at the path `names` below `parent`. */
export const getValue = (parent: XmlElement | undefined, ...names: string[]): string | undefined =>
  findChild(parent, ...names)?.attributes.val;

function formatRomanNumeral(value: number): string {
  return ["cdm", "xlc", "ivx"].map((letters, index) =>
    ROMAN_DIGITS[Math.floor(value / 10 ** (2 - index)) % 10].replace(/./g, (key) => letters["abc".indexOf(key)])
  ).join("");
}

function formatChineseNumeral(value: number): string {
  return [...String(value).padStart(3, "0")]
    .map((digit, index) => digit === "0" ? "零" : CHINESE_DIGITS[Number(digit)] + ["百", "十", ""][index])
    .join("").replace(/^零+|零+$/g, "").replace(/^一十/, "十");
}

/** Formats a list counter in the numbering format `format`. An unknown format gives decimal digits. */
export function formatCounter(value: number, format = "decimal"): string {
  if (format === "none") return "";
  if (!(value >= 1 && value <= 999)) return String(value);
  if (format.startsWith("upper")) return formatCounter(value, format.replace("upper", "lower")).toUpperCase();
  if (format === "lowerRoman") return formatRomanNumeral(value);
  if (format === "lowerLetter") return String.fromCharCode(97 + (value - 1) % 26).repeat(Math.ceil(value / 26));
  if (format === "decimalZero") return String(value).padStart(2, "0");
  if (format.startsWith("decimalEnclosedCircle") && value <= 20) return String.fromCharCode(0x245f + value);
  if (format === "ideographTraditional" && value <= 10) return "甲乙丙丁戊己庚辛壬癸"[value - 1];
  return /^(chinese|taiwanese|japanese)Counting/.test(format) ? formatChineseNumeral(value) : String(value);
}

const findLevel = (parent: XmlElement | undefined, name: string, level: number): XmlElement | undefined =>
  findChildren(parent, name).find(({ attributes }) => Number(attributes.ilvl) === level);

/** A document's styles and lists. It is stateful: pass it the paragraphs in document order. */
export class ParagraphStyles {
  readonly #styles = new Map<string | undefined, XmlElement>();
  readonly #lists = new Map<string | undefined, XmlElement>();
  readonly #abstractLists = new Map<string | undefined, XmlElement>();
  /** The counter of each level. Lists with the same abstract definition share their counters. */
  readonly #counters = new Map<XmlElement, number[]>();
  readonly #appliedOverrides = new Set<XmlElement>();

  constructor(archive: ZipArchive, relationships: Map<string, Relationship>) {
    for (const path of ["styles", "numbering"].map((type) => findTarget(relationships, type))) {
      if (!path || !archive.hasEntry(path)) continue;
      for (const element of readElements(archive, path, ["style", "num", "abstractNum"])) {
        const { styleId, numId, abstractNumId } = element.attributes;
        if (element.name === "style") this.#styles.set(styleId, element);
        else if (element.name === "num") this.#lists.set(numId, element);
        else this.#abstractLists.set(abstractNumId, element);
      }
    }
  }

  /** Returns `paragraph`, its style, and the styles that this is based on, in order of precedence. */
  #getStyleChain(paragraph: XmlElement): XmlElement[] {
    const chain = [paragraph];
    let styleId = getValue(paragraph, "pPr", "pStyle");
    while (styleId !== undefined && this.#styles.has(styleId) && chain.length < MAX_STYLE_DEPTH) {
      chain.push(this.#styles.get(styleId)!);
      styleId = getValue(chain.at(-1), "basedOn");
    }
    return chain;
  }

  /** Returns 1 to 6 for a heading, and 0 for other paragraphs. */
  getHeadingLevel(paragraph: XmlElement): number {
    const chain = this.#getStyleChain(paragraph);
    for (const element of chain) {
      const outlineLevel = Number(getValue(element, "pPr", "outlineLvl"));
      if (outlineLevel >= 0) return outlineLevel < LEVEL_COUNT ? Math.min(outlineLevel + 1, 6) : 0;
      const name = chain.length === 1 ? getValue(element, "pPr", "pStyle") : getValue(element, "name");
      const match = /^(?:title|heading ?([1-9]))$/i.exec(name ?? "");
      if (match) return Math.min(Number(match[1] ?? 1), 6);
    }
    return 0;
  }

  /** Advances the list of `paragraph`, and returns its level and label, such as `-`, `2.1` or `第三条`. */
  takeListLabel(paragraph: XmlElement): { level: number; label: string } | undefined {
    const chain = this.#getStyleChain(paragraph);
    const getProperty = (name: string): string | undefined =>
      chain.map((element) => getValue(element, "pPr", "numPr", name)).find((value) => value !== undefined);
    const listId = getProperty("numId");
    const level = Number(getProperty("ilvl") ?? 0);
    if (!listId || listId === "0" || !(level >= 0 && level < LEVEL_COUNT)) return;
    const list = this.#lists.get(listId);
    const abstractList = this.#findAbstractList(list);
    if (!abstractList) return { level, label: "-" };
    const getDefinition = (index: number): XmlElement | undefined =>
      findChild(findLevel(list, "lvlOverride", index), "lvl") ?? findLevel(abstractList, "lvl", index);
    const getStart = (index: number): number => Number(getValue(getDefinition(index), "start") ?? 1);

    const counters = this.#counters.getOrInsert(abstractList, []);
    const override = findChild(findLevel(list, "lvlOverride", level), "startOverride");
    for (let index = 0; index < level; index++) counters[index] ??= getStart(index);
    counters[level] = (counters[level] ?? getStart(level) - 1) + 1;
    counters.length = level + 1;
    if (override && !this.#appliedOverrides.has(override)) {
      this.#appliedOverrides.add(override);
      counters[level] = Number(override.attributes.val);
    }

    const definition = getDefinition(level);
    if (!definition || getValue(definition, "numFmt") === "bullet") return { level, label: "-" };
    const template = (getValue(definition, "lvlText") ?? `%${level + 1}.`).slice(0, MAX_LABEL_LENGTH);
    const label = template.replace(/%([1-9])/g, (_, digit) => {
      const format = findChild(definition, "isLgl") ? "decimal" : getValue(getDefinition(digit - 1), "numFmt");
      return formatCounter(counters[digit - 1] ?? getStart(digit - 1), format);
    });
    return { level, label };
  }

  #findAbstractList(list: XmlElement | undefined): XmlElement | undefined {
    const abstractList = this.#abstractLists.get(getValue(list, "abstractNumId"));
    const linkedStyleId = getValue(abstractList, "numStyleLink");
    if (!linkedStyleId) return abstractList;
    const linkedList = this.#lists.get(getValue(this.#styles.get(linkedStyleId), "pPr", "numPr", "numId"));
    return this.#abstractLists.get(getValue(linkedList, "abstractNumId"));
  }
}
