/**
 * The tips that name what a document cannot express, and what it became.
 * @module
 */
import { truncateText } from "../../../../src/utils/text.ts";

const MAX_EXAMPLES = 5;
/** Also matches the images of Typora and Obsidian that CommonMark parses as text: `![a](a b.png)` and `![[a.png]]`. */
const IMAGE_SYNTAX = /(?<!\\)!\[(?:\[[^[\]]+\]\]|[^[\]]*\]\([^()[\]]+\))/g;

const DESCRIPTIONS = {
  link: "Links without an absolute URL were converted to their labels",
  image: "Images without a URL or file reference were converted to their labels",
  imageSyntax: "These are not valid images, and were kept as text. Write ![label](<path with spaces>)",
  linkedImage: "An image cannot have a link, so these were converted to the link with their label",
  script: "Documents have no superscript or subscript, so these became plain text",
  footnote: "Footnotes were converted to text with labels in brackets",
  language: "Code blocks in these unsupported languages have no language",
  diagram: "Diagram source was kept as a code block, and docx.add_board adds a whiteboard to draw it on",
  alignment: "Column alignment was not applied to these table columns",
  definition: "Link definitions that no link uses were dropped",
  product: "Asterisks inside a word were kept as text. If italics were meant, write <i>…</i>",
  html: "HTML comments were dropped, and these tags were reduced to their content",
};

export type ConversionKind = keyof typeof DESCRIPTIONS;

/** Returns the local path for an image's destination, if it has one. */
export type ImageResolver = (url: string) => string | undefined;

/** Collects the conversions of one parse, to give one tip for each kind. */
export class Conversions {
  readonly #examples = new Map<ConversionKind, Set<string>>();
  readonly #unescapedImages: Set<string>;
  /** Without it, every local image is converted to its label. */
  readonly resolveImage?: ImageResolver;

  constructor(resolveImage?: ImageResolver, markdown = "") {
    this.resolveImage = resolveImage;
    this.#unescapedImages = new Set(markdown.match(IMAGE_SYNTAX));
  }

  /** Reports the image syntax that remains in the parsed `text`, unless the source escapes it. */
  addInvalidImages(text: string): void {
    for (const image of text.match(IMAGE_SYNTAX) ?? []) {
      if (this.#unescapedImages.has(image)) this.add("imageSyntax", image);
    }
  }

  add(kind: ConversionKind, example: string): void {
    this.#examples.set(kind, (this.#examples.get(kind) ?? new Set()).add(example));
  }

  formatTips(): string[] {
    return [...this.#examples].map(([kind, examples]) => {
      const shown = [...examples].slice(0, MAX_EXAMPLES).map((example) => truncateText(example)).join(", ");
      const omittedCount = examples.size - MAX_EXAMPLES;
      return `${DESCRIPTIONS[kind]}: ${shown}${omittedCount > 0 ? ` and ${omittedCount} more` : ""}.`;
    });
  }
}
