/**
 * Writes the ZIP container of an Office Open XML file. The same parts always give the same bytes.
 * @module
 */
import { Zip, ZipDeflate } from "fflate";

export interface PackagePart {
  path: string;
  /** The content type, without its `application/vnd.openxmlformats-officedocument.` prefix and `+xml` suffix. */
  contentType: string;
  /** The type of the main part's relationship to this part. Its id is `r` plus the index in `relatedParts`. */
  relationshipType?: string;
  /** The XML, in chunks that are compressed as they are produced. A chunk must not end inside a surrogate pair. */
  chunks: Iterable<string>;
}

export const SCHEMAS = "http://schemas.openxmlformats.org";
export const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT_TYPE_PREFIX = "application/vnd.openxmlformats-officedocument";
const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
/** ZIP stores local time, so this string has no offset. */
const ENTRY_TIME = "2000-01-01T12:00:00";
const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;", "\r": "&#13;" };

/** The characters that XML cannot contain, even as references. */
// deno-lint-ignore no-control-regex
export const NON_XML_CHARACTERS = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;

/** Escapes `text`, and removes `NON_XML_CHARACTERS`. */
export const escapeXml = (text: string): string =>
  text.replace(NON_XML_CHARACTERS, "").replace(/[<>&"\r]/g, (character) => ENTITIES[character]);

function formatRelationships(targets: readonly Pick<PackagePart, "path" | "relationshipType">[]): string {
  const elements = targets.map(({ path, relationshipType }, index) =>
    `<Relationship Id="r${index}" Type="${RELATIONSHIPS}/${relationshipType}" Target="${path}"/>`
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${elements.join("")}</Relationships>`;
}

function formatContentTypes(parts: readonly PackagePart[]): string {
  const overrides = parts.map(({ path, contentType }) =>
    `<Override PartName="/${path}" ContentType="${CONTENT_TYPE_PREFIX}.${contentType}+xml"/>`
  );
  return `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ` +
    `ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${overrides.join("")}</Types>`;
}

/** Returns a package. `mainPart` is in a top-level directory, which also contains each of `relatedParts`. */
export function createOfficePackage(mainPart: PackagePart, relatedParts: readonly PackagePart[] = []): Blob {
  const [directory, mainName] = mainPart.path.split("/");
  const parts = [mainPart, ...relatedParts];
  const targets = relatedParts.map((part) => ({ ...part, path: part.path.slice(directory.length + 1) }));
  const entries = [
    { path: "[Content_Types].xml", chunks: [formatContentTypes(parts)] },
    { path: "_rels/.rels", chunks: [formatRelationships([{ ...mainPart, relationshipType: "officeDocument" }])] },
    { path: `${directory}/_rels/${mainName}.rels`, chunks: [formatRelationships(targets)] },
    ...parts,
  ];
  const output: Uint8Array<ArrayBuffer>[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    output.push(bytes as Uint8Array<ArrayBuffer>);
  });
  const encoder = new TextEncoder();
  for (const { path, chunks } of entries) {
    const entry = Object.assign(new ZipDeflate(path, { level: 1 }), { mtime: ENTRY_TIME });
    zip.add(entry);
    entry.push(encoder.encode(XML_DECLARATION));
    for (const chunk of chunks) entry.push(encoder.encode(chunk));
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  return new Blob(output);
}
