/**
 * Converts a docx file to Markdown, with its tracked changes accepted.
 * @module
 */
import {
  escapeBlockMarkers,
  formatSpans,
  formatTable,
  type MarkdownWriter,
  MERGED_LEFT,
  MERGED_UP,
  type TextSpan,
} from "./document.ts";
import { getValue, ParagraphStyles } from "./docx_styles.ts";
import { formatEquation } from "./office_math.ts";
import {
  findChild,
  findChildren,
  findDescendants,
  readElements,
  readRelationships,
  type Relationship,
  type XmlElement,
} from "./xml.ts";
import type { ZipArchive } from "./zip.ts";

const BLOCK_NAMES = ["p", "tbl", "altChunk"];
/** Word's own limit is 63. */
const MAX_COLUMN_SPAN = 64;
const NOTE_LABELS: Record<string, string> = { footnote: "", endnote: "end", comment: "comment" };
const CHARACTERS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
/** The private-use codes of the check boxes and marks in forms, by font. */
const SYMBOLS = new Map(Object.entries({
  "Wingdings A8": "☐",
  "Wingdings 6F": "☐",
  "Wingdings FE": "☑",
  "Wingdings FD": "☒",
  "Wingdings FC": "✓",
  "Wingdings 2 A3": "☐",
  "Wingdings 2 52": "☑",
}));
const TRACKED_CHANGES_WARNING = "The document has tracked changes. The text shows them as accepted.";

function isEnabled(properties: XmlElement | undefined, name: string): boolean {
  const element = findChild(properties, name);
  return element !== undefined && !["0", "false", "off"].includes(element.attributes.val ?? "");
}

function getRunStyle(properties: XmlElement | undefined): TextSpan["style"] {
  if (isEnabled(properties, "strike") || isEnabled(properties, "dstrike")) return "del";
  const alignment = getValue(properties, "vertAlign");
  return alignment === "superscript" ? "sup" : alignment === "subscript" ? "sub" : undefined;
}

const parseFieldUrl = (instruction = ""): string | undefined => /^\s*HYPERLINK\s+"([^"]+)"/.exec(instruction)?.[1];

/** Returns the state of a legacy check box or drop-down list, which has no result text. `data` is its `ffData`. */
function formatFormField(data: XmlElement | undefined): string {
  const checkBox = findChild(data, "checkBox");
  if (checkBox) return isEnabled(checkBox, findChild(checkBox, "checked") ? "checked" : "default") ? "☑" : "☐";
  const list = findChild(data, "ddList");
  const index = Number(getValue(list, "result") ?? getValue(list, "default") ?? 0);
  return findChildren(list, "listEntry")[index]?.attributes.val ?? "";
}

/** Returns the outermost descendants of `parent` that are named in `names`. Content controls may wrap any of them. */
const findOutermost = (parent: XmlElement, names: readonly string[]): XmlElement[] =>
  parent.children.flatMap((child) => names.includes(child.name) ? [child] : findOutermost(child, names));

/** Renders the content of one part: the body, a header, a footer, or the notes of one type. */
class PartRenderer {
  readonly #writer: MarkdownWriter;
  readonly #styles: ParagraphStyles;
  readonly #relationships: Map<string, Relationship>;
  readonly #referencedNotes: Set<string>;
  /** The open complex fields, innermost last. A field may span paragraphs. */
  readonly #fields: { instruction: string; url?: string }[] = [];

  constructor(writer: MarkdownWriter, styles: ParagraphStyles, links: Map<string, Relationship>, notes: Set<string>) {
    this.#writer = writer;
    this.#styles = styles;
    this.#relationships = links;
    this.#referencedNotes = notes;
  }

  *renderBlocks(elements: Iterable<XmlElement>): Generator<string> {
    let spans: TextSpan[] = [];
    let textBoxes: string[] = [];
    for (const element of elements) {
      if (element.name !== "p") {
        yield element.name === "tbl" ? this.#renderTable(element) : this.#writer.omitItem("embedded document");
        continue;
      }
      this.#collectSpans(element, { text: "" }, spans, textBoxes);
      // Accepting the deletion of a paragraph mark joins the paragraph to the next one.
      if (["del", "moveFrom"].some((name) => findChild(element, "pPr", "rPr", name))) continue;
      yield this.#renderParagraph(element, formatSpans(spans).trim());
      yield* textBoxes;
      spans = [];
      textBoxes = [];
    }
    yield formatSpans(spans);
    yield* textBoxes;
  }

  renderContent(parent: XmlElement, separator: string): string {
    return this.renderBlocks(findOutermost(parent, BLOCK_NAMES)).filter(Boolean).toArray().join(separator);
  }

  #renderParagraph(paragraph: XmlElement, text: string): string {
    const { level = 0, label = "" } = this.#styles.takeListLabel(paragraph) ?? {};
    const headingLevel = this.#styles.getHeadingLevel(paragraph);
    const prefix = label && `${label} `;
    if (!text) return label === "-" ? "" : label;
    if (headingLevel > 0) return `${"#".repeat(headingLevel)} ${prefix}${text.replaceAll("\n", " ")}`;
    return "    ".repeat(label ? level : 0) + prefix + escapeBlockMarkers(text);
  }

  #renderTable(table: XmlElement): string {
    const isRetained = (element: XmlElement): boolean => {
      const isDeleted = findChild(element, "trPr", "del") ?? findChild(element, "tcPr", "cellDel");
      if (isDeleted) this.#writer.addWarning(TRACKED_CHANGES_WARNING);
      return !isDeleted;
    };
    const repeatCell = (text: string, count: number): string[] => {
      const cells = Array.from({ length: Math.min(count, MAX_COLUMN_SPAN) }, () => text);
      this.#writer.reserveLength(cells.length * MERGED_LEFT.length);
      return cells;
    };
    const rows = findOutermost(table, ["tr"]).filter(isRetained).map((row) => [
      ...repeatCell("", Number(getValue(row, "trPr", "gridBefore"))),
      ...findOutermost(row, ["tc"]).filter(isRetained).flatMap((cell) => {
        const properties = findChild(cell, "tcPr");
        const isContinued = (name: string): boolean =>
          findChild(properties, name) !== undefined && getValue(properties, name) !== "restart";
        const mergeMarker = isContinued("vMerge") ? MERGED_UP : isContinued("hMerge") ? MERGED_LEFT : "";
        const text = this.renderContent(cell, "\n") || mergeMarker;
        return [text, ...repeatCell(MERGED_LEFT, Number(getValue(properties, "gridSpan")) - 1)];
      }),
    ]);
    return formatTable(rows);
  }

  #collectSpans(element: XmlElement, format: TextSpan, spans: TextSpan[], textBoxes: string[]): void {
    const { name, attributes } = element;
    const addText = (text: string): void => {
      const url = format.url ?? this.#fields.at(-1)?.url;
      this.#writer.reserveLength(text.length + (url?.length ?? 0));
      spans.push({ ...format, url, text });
    };
    const addPlaceholder = (text: string): void => void spans.push({ text });
    const visitChildren = (overrides?: Partial<TextSpan>, children = element.children): void => {
      for (const child of children) this.#collectSpans(child, { ...format, ...overrides }, spans, textBoxes);
    };
    if (CHARACTERS.has(name)) return addText(CHARACTERS.get(name)!);
    switch (name) {
      case "t":
        return addText(element.text);
      case "pPr":
      case "rPr":
      case "sdtPr":
      case "rt":
        return;
      case "del":
      case "moveFrom":
        return this.#writer.addWarning(TRACKED_CHANGES_WARNING);
      case "ins":
      case "moveTo":
        this.#writer.addWarning(TRACKED_CHANGES_WARNING);
        return visitChildren();
      case "r": {
        const properties = findChild(element, "rPr");
        if (!isEnabled(properties, "vanish")) return visitChildren({ style: getRunStyle(properties) });
        if (findChild(element, "t")) return void this.#writer.omitItem("hidden text run");
        return visitChildren();
      }
      case "hyperlink": {
        const target = this.#relationships.get(attributes["r:id"] ?? "")?.target;
        return visitChildren({ url: target && attributes.anchor ? `${target}#${attributes.anchor}` : target });
      }
      case "fldSimple":
        return visitChildren({ url: parseFieldUrl(attributes.instr) ?? format.url });
      case "fldChar": {
        // An EQ field has no result. Its instruction contains the text: a fraction, or enclosed or annotated characters.
        const instruction = attributes.fldCharType === "end" && this.#fields.at(-1)?.instruction.trim() || "";
        addText(/^eq\s/i.test(instruction) ? `[field: ${instruction}]` : formatFormField(findChild(element, "ffData")));
        return this.#updateFields(element);
      }
      case "instrText":
        return this.#updateFields(element);
      // WordArt, which includes watermarks.
      case "textpath":
        return addText(attributes.string ?? "");
      case "footnoteReference":
      case "endnoteReference":
      case "commentReference": {
        const label = NOTE_LABELS[name.replace("Reference", "")] + attributes.id;
        this.#referencedNotes.add(label);
        return addPlaceholder(`[^${label}]`);
      }
      case "sym": {
        const symbol = SYMBOLS.get(`${attributes.font} ${attributes.char?.slice(-2).toUpperCase()}`);
        return addPlaceholder(symbol ?? this.#writer.omitItem("symbol", `${attributes.font} ${attributes.char}`));
      }
      case "oMath":
        return addPlaceholder(formatEquation(element));
      // Its children are alternative encodings of the same content.
      case "AlternateContent":
        return visitChildren({}, element.children.slice(0, 1));
      case "txbxContent":
        return void textBoxes.push(this.renderContent(element, "\n").replace(/^(?=.)/gm, "> "));
      case "drawing":
        if (findDescendants(element, "txbxContent").length > 0 || findDescendants(element, "blip").length !== 1) break;
        return addPlaceholder(this.#writer.omitItem("image", findDescendants(element, "docPr")[0]?.attributes.descr));
      case "blip":
      case "imagedata":
        return addPlaceholder(this.#writer.omitItem("image"));
      case "chart":
        return addPlaceholder(this.#writer.omitItem("chart"));
      case "relIds":
        return addPlaceholder(this.#writer.omitItem("diagram"));
      case "object":
        return addPlaceholder(this.#writer.omitItem("embedded object"));
    }
    visitChildren();
  }

  #updateFields({ name, attributes: { fldCharType }, text }: XmlElement): void {
    const field = this.#fields.at(-1);
    if (fldCharType === "begin") this.#fields.push({ instruction: "" });
    else if (fldCharType === "end") this.#fields.pop();
    else if (field && name === "instrText") field.instruction += text;
    else if (field) field.url = parseFieldUrl(field.instruction);
  }
}

/** Writes the body at `mainPath`, then the distinct headers and footers, then the notes that the text references. */
export function convertDocx(archive: ZipArchive, mainPath: string, writer: MarkdownWriter): void {
  const relationships = readRelationships(archive, mainPath);
  const styles = new ParagraphStyles(archive, relationships);
  const referencedNotes = new Set<string>();
  const createRenderer = (path: string): PartRenderer =>
    new PartRenderer(writer, styles, readRelationships(archive, path), referencedNotes);
  const findPaths = (type: string): string[] =>
    relationships.values().filter((link) => link.type === type).map(({ target }) => target).toArray();

  for (const block of createRenderer(mainPath).renderBlocks(readElements(archive, mainPath, BLOCK_NAMES))) {
    writer.addBlock(block);
    if (writer.isFull) return;
  }
  for (const type of ["header", "footer"]) {
    const texts = findPaths(type).flatMap((path) =>
      [...readElements(archive, path)].map((root) => createRenderer(path).renderContent(root, "\n"))
    );
    for (const text of new Set(texts)) writer.addBlock(text && `[page ${type}]\n${text}`);
  }
  for (const [type, prefix] of Object.entries(NOTE_LABELS)) {
    for (const path of findPaths(`${type}s`)) {
      const renderer = createRenderer(path);
      for (const note of readElements(archive, path, [type])) {
        const { id, author } = note.attributes;
        if (!referencedNotes.has(prefix + id)) continue;
        writer.addBlock(`[^${prefix}${id}]: ${author ? `${author}: ` : ""}${renderer.renderContent(note, "\n    ")}`);
      }
    }
  }
}
