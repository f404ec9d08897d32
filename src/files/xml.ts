/**
 * Parses the XML parts of an Office file as a stream. Names have no namespace prefix, because writers choose their own
 * prefixes. No DTD is processed, so there is no entity expansion.
 * @module
 */
// @ts-ignore: saxen has no type declarations, which is an error for tsc but not for Deno.
import { Parser } from "saxen";
import { tooLarge } from "../core/errors.ts";
import { createMalformedFileError, formatFileSubject, SPLIT_FILE_HINT } from "./errors.ts";
import type { ZipArchive } from "./zip.ts";

export interface XmlElement {
  /** The local name. */
  name: string;
  /** By local name. Those in the relationships namespace have the prefix `r:`, as in `r:id`. */
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** The element's own text, without that of its children. */
  text: string;
}

/** A part's reference to another part, or to a URL. */
export interface Relationship {
  /** The last segment of the type's URI, such as `worksheet` or `hyperlink`. */
  type: string;
  /** The entry's path in the archive, or the URL of an external target. */
  target: string;
}

const MAX_DEPTH = 256;
/** These two limit the memory of one yielded element. */
const MAX_DESCENDANT_COUNT = 500_000;
const MAX_TOKEN_CHARACTERS = 8_000_000;
const NAMED_ENTITIES: Record<string, string> = { amp: "&", apos: "'", gt: ">", lt: "<", quot: '"' };

/** saxen's own decoder truncates code points above U+FFFF. */
function decodeEntities(text: string): string {
  if (!text.includes("&")) return text;
  return text.replace(
    /&(?:(amp|apos|gt|lt|quot)|#(\d+|x[\da-fA-F]+));/g,
    (_, name, digits) => name ? NAMED_ENTITIES[name] : String.fromCodePoint(Number(`0${digits}`)),
  );
}

const getLocalName = (name: string): string => name.slice(name.indexOf(":") + 1);

function* decodeChunks(chunks: Iterable<Uint8Array>): Generator<string> {
  let decoder: TextDecoder | undefined;
  for (const chunk of chunks) {
    if (chunk.length === 0) continue;
    decoder ??= new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[chunk[0]] ?? "utf-8");
    yield decoder.decode(chunk, { stream: true });
  }
}

/**
 * Yields each outermost element of the entry `path` whose local name is in `names`, with its descendants. Nothing else
 * is retained, so memory depends on the largest such element and not on the entry. Without `names`, yields the root.
 */
export function* readElements(archive: ZipArchive, path: string, names?: readonly string[]): Generator<XmlElement> {
  const openElements: XmlElement[] = [];
  const completedElements: XmlElement[] = [];
  const relationshipPrefixes = new Set<string>();
  let descendantCount = 0;
  let tokenLength = 0;
  let depth = 0;

  function throwTooLarge(limit: string): never {
    const message = `${formatFileSubject(archive.fileName)} has ${limit} in ${path}.`;
    throw tooLarge(message, SPLIT_FILE_HINT);
  }

  function convertAttributes(source: Record<string, string>): XmlElement["attributes"] {
    const attributes: XmlElement["attributes"] = {};
    for (const name in source) {
      if (name.startsWith("xmlns:") && source[name].endsWith("/relationships")) {
        relationshipPrefixes.add(`${getLocalName(name)}:`);
      }
    }
    for (const name in source) {
      const prefix = name.slice(0, name.indexOf(":") + 1);
      if (prefix === "xmlns:") continue;
      attributes[(relationshipPrefixes.has(prefix) ? "r:" : "") + getLocalName(name)] = decodeEntities(source[name]);
    }
    return attributes;
  }

  function appendText(text: string): void {
    if (openElements.length > 0) openElements.at(-1)!.text += text;
  }

  const parser = new Parser();
  parser.on("openTag", (qualifiedName: string, getAttributes: () => Record<string, string>) => {
    tokenLength = 0;
    if (++depth > MAX_DEPTH) throwTooLarge(`more than ${MAX_DEPTH} levels of nested elements`);
    const name = getLocalName(qualifiedName);
    const element = { name, attributes: convertAttributes(getAttributes()), children: [], text: "" };
    if (openElements.length === 0 && names && !names.includes(name)) return;
    descendantCount = openElements.length === 0 ? 0 : descendantCount + 1;
    if (descendantCount > MAX_DESCENDANT_COUNT) {
      throwTooLarge(`an element with over ${MAX_DESCENDANT_COUNT} descendants`);
    }
    openElements.at(-1)?.children.push(element);
    openElements.push(element);
  });
  parser.on("closeTag", () => {
    depth--;
    const element = openElements.pop();
    if (element && openElements.length === 0) completedElements.push(element);
  });
  parser.on("text", (text: string) => appendText(decodeEntities(text)));
  parser.on("cdata", appendText);

  function runParser(parse: () => void): XmlElement[] {
    try {
      parse();
    } catch (error) {
      if ((error as Error).name === "ToolError") throw error;
      throw createMalformedFileError(archive.fileName, `${path} is not valid XML (${(error as Error).message}).`);
    }
    return completedElements.splice(0);
  }

  // saxen rescans an incomplete token on each write, so input is buffered for as long as that token already is.
  let buffer = "";
  for (const text of decodeChunks(archive.readChunks(path))) {
    buffer += text;
    if (buffer.length < tokenLength) continue;
    tokenLength += buffer.length;
    yield* runParser(() => parser.write(buffer));
    buffer = "";
    if (tokenLength > MAX_TOKEN_CHARACTERS) throwTooLarge(`a text node of over ${MAX_TOKEN_CHARACTERS} characters`);
  }
  yield* runParser(() => parser.write(buffer).end());
}

/** Returns the root element of the entry `path`. Use `readElements` for an entry that may be large. */
export function readRootElement(archive: ZipArchive, path: string): XmlElement {
  const [root] = [...readElements(archive, path)];
  if (!root) throw createMalformedFileError(archive.fileName, `${path} has no root element.`);
  return root;
}

/** Returns the first element at the path of local names `names` below `parent`. */
export function findChild(parent: XmlElement | undefined, ...names: string[]): XmlElement | undefined {
  return names.reduce((element, name) => element?.children.find((child) => child.name === name), parent);
}

/** Returns the children of `parent` with the local name `name`. */
export function findChildren(parent: XmlElement | undefined, name: string): XmlElement[] {
  return parent?.children.filter((child) => child.name === name) ?? [];
}

/** Returns the outermost descendants of `parent` with the local name `name`, in document order. */
export function findDescendants(parent: XmlElement | undefined, name: string): XmlElement[] {
  return parent?.children.flatMap((child) => child.name === name ? [child] : findDescendants(child, name)) ?? [];
}

/** Returns the relationships of the part `path` by id. An empty `path` gives those of the package. */
export function readRelationships(archive: ZipArchive, path: string): Map<string, Relationship> {
  const relationshipsPath = path.replace(/[^/]*$/, (name) => `_rels/${name}.rels`);
  const relationships = new Map<string, Relationship>();
  if (!archive.hasEntry(relationshipsPath)) return relationships;
  for (const { attributes } of readElements(archive, relationshipsPath, ["Relationship"])) {
    const { Id = "", Type = "", Target = "", TargetMode } = attributes;
    const target = TargetMode === "External" ? Target : resolvePartPath(path, Target);
    relationships.set(Id, { type: Type.slice(Type.lastIndexOf("/") + 1), target });
  }
  return relationships;
}

function resolvePartPath(sourcePath: string, target: string): string {
  const segments = target.startsWith("/") ? [] : sourcePath.split("/").slice(0, -1);
  for (const segment of target.split("/")) {
    if (segment === "..") segments.pop();
    else if (segment !== "." && segment !== "") segments.push(segment);
  }
  return segments.join("/");
}

/** Returns the target of the first relationship of `type`. The package's `officeDocument` is its main part. */
export function findTarget(relationships: Map<string, Relationship>, type: string): string | undefined {
  return relationships.values().find((relationship) => relationship.type === type)?.target;
}
