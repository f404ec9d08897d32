/**
 * Resolves links and tokens. A link is only parsed: no request is sent to its host.
 * @module
 */
import { createErrorFactory, invalid, notFound, type ToolError } from "../../../src/core/errors.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { NamedEntity } from "../../../src/handler/matching.ts";
import type { Codec, CodecContext } from "../types.ts";
import { ALL_TYPES, FILE_TYPES, type FileType } from "./file_types.ts";

type LinkContext = CodecContext<"link">;

/** The file that a link or token identifies. */
export interface LinkedFile {
  token: string;
  type: FileType;
  title?: string;
  table?: string;
  view?: string;
  sheet?: string;
}

type ParsedLink = Omit<LinkedFile, "type"> & { type?: FileType; record?: string };

const PATH_TYPES = new Map(ALL_TYPES.flatMap((type) => FILE_TYPES[type].paths.map((path) => [path as string, type])));
const FILE_PATH = new RegExp(`(?<!/share)/(${[...PATH_TYPES.keys()].join("|")})/(?!settings/|space/)([\\w-]+)`);
/** Matches a URL up to the end of its path, with or without a scheme, also inside brackets, quotes or a sentence. */
const URL_PATTERN = /(?<![\w-]\.?)[\w-]+(?:\.[\w-]+)+(?::\d+)?(\/[\w\-./%+~]*)/g;
/** A query ends at whitespace, at the fragment, or at another URL that is not a parameter's value. */
const QUERY_END = /[\s#]|(?<!=)https?:\/\//;
const RECORD_HINT = "Give the table's link (/base/…?table=…), and select the row with `where` or its record id.";
const MIN_TOKEN_LENGTH = 20;
const wrongType = createErrorFactory("validation", "wrong_link_type");

function parseLink(input: string): ParsedLink {
  if (/^[\w-]+$/.test(input)) return { token: input };
  // Unescape HTML and Markdown. Otherwise parsing stops at the first escape and drops `view` or `sheet`.
  const text = input.replaceAll("&amp;", "&").replace(/\\(?=[&_=?.#-])/g, "");
  const urls = [...text.matchAll(URL_PATTERN)];
  const url = urls.find(([, pathname]) => FILE_PATH.test(pathname));
  if (!url) throw createUnsupportedLinkError(input, urls[0]?.[1] ?? "");
  const [, path, token] = FILE_PATH.exec(url[1])!;
  const [query] = text.slice(url.index + url[0].length).split(QUERY_END, 1);
  const parameters = new URLSearchParams(query.startsWith("?") ? query : "");
  // The last value can run into the punctuation or the words that follow the link.
  const [table, view, sheet, record] = ["table", "view", "sheet", "record"]
    .map((name) => /^[\w-]+/.exec(parameters.get(name) ?? "")?.[0]);
  return { token, type: PATH_TYPES.get(path), table, view, sheet, record };
}

/** The token in a link to a shared record, view or form is not the token of its Base. */
function createUnsupportedLinkError(input: string, pathname: string): ToolError {
  const quotedInput = `"${truncateText(input)}"`;
  if (/^\/(share\/base\/)?record\//.test(pathname)) {
    return invalid(`${quotedInput} is the share link of one record, and does not identify its Base.`, RECORD_HINT);
  }
  const hint = pathname.startsWith("/share/base/")
    ? "A shared view or form does not identify its Base. Give the Base's own link (/base/…)."
    : "Give the file's link or its token.";
  return invalid(`${quotedInput} is not a link to a Feishu file.`, hint);
}

/**
 * Legacy tokens start with a type prefix, and most new ones encode it at indexes 4, 9 and 14. Neither is guaranteed.
 */
function guessFileType(token: string): FileType | undefined {
  const prefixes = [token.slice(0, 3), token[4] + token[9] + token[14]];
  return ALL_TYPES.find((type) => prefixes.includes(FILE_TYPES[type].prefix ?? ""));
}

function loadWikiContent(token: string, context: LinkContext): Promise<LinkedFile | null> {
  return context.cached(`wiki:${token}`, async () => {
    const { node } = await context.call("wiki.v2.space.getNode", { query: { token } });
    return node?.obj_token ? { token: node.obj_token, type: node.obj_type, title: node.title } : null;
  });
}

function loadFileMetadata(token: string, types: readonly FileType[], context: LinkContext): Promise<LinkedFile | null> {
  return context.cached(`file:${token}:${types}`, async () => {
    const request_docs = types.flatMap((type) => type === "minutes" ? [] : { doc_token: token, doc_type: type });
    const [meta] = (await context.call("drive.v1.meta.batchQuery", { body: { request_docs } })).metas ?? [];
    return meta ? { token, type: meta.doc_type as FileType, title: meta.title } : null;
  });
}

async function identifyFile(
  { token, type }: ParsedLink,
  expectedTypes: readonly FileType[],
  context: LinkContext,
): Promise<LinkedFile> {
  const likelyType = type ?? guessFileType(token);
  const mayBeWikiNode = likelyType === "wiki" || (!likelyType && token.length >= MIN_TOKEN_LENGTH);
  if (mayBeWikiNode && !expectedTypes.includes("wiki") && expectedTypes[0] !== "minutes") {
    const content = type ? await loadWikiContent(token, context) : await tryOptional(loadWikiContent(token, context));
    if (content) {
      context.alias(content.token, token);
      return content;
    }
    if (type) throw notFound(`The wiki has no page ${token}.`, "Check the link.");
  }
  if (type || expectedTypes.length === 1) return { token, type: type ?? expectedTypes[0] };
  const metadata = await loadFileMetadata(token, expectedTypes, context);
  if (metadata) return metadata;
  throw notFound(`No file visible to the caller has the token ${truncateText(token)}.`, "Give its full link.");
}

/** Resolves a link or token, and throws unless its type is in `expectedTypes`. A wiki node resolves to its content. */
export async function resolveLink(
  input: string,
  expectedTypes: readonly FileType[],
  context: LinkContext,
): Promise<LinkedFile> {
  const { record, ...parsed } = parseLink(input);
  if (record) context.tip(`The link's record=${truncateText(record)} selects no row. Pass a record id to select one.`);
  const file = { ...parsed, ...await identifyFile(parsed, expectedTypes, context) };
  if (expectedTypes.includes(file.type)) return file;
  const actual = FILE_TYPES[file.type] ?? { title: `a ${file.type}`, reader: FILE_TYPES.file.reader };
  const expected = expectedTypes.length === 1
    ? FILE_TYPES[expectedTypes[0]].title
    : "a file type that this tool accepts";
  throw wrongType(`That is ${actual.title}, not ${expected}.`, `Use ${actual.reader} to read it.`);
}

/** Returns the file with its title, or undefined if the call has no preview. */
export async function loadPreviewName(
  { token, type, title }: LinkedFile,
  context: LinkContext,
): Promise<NamedEntity | undefined> {
  if (!context.isPreviewed) return;
  const file = title || type === "minutes" ? { title } : await tryOptional(loadFileMetadata(token, [type], context));
  return { id: token, name: file?.title };
}

export const tokenCodec: Codec<"token"> = async (input, context, { options }) => {
  const file = await resolveLink(input, options as FileType[], context);
  return { value: file.token, shown: await loadPreviewName(file, context) };
};

export const linkCodec: Codec<"link"> = async (input, context, { options }) => {
  const file = await resolveLink(input, options as FileType[], context);
  const { title: _, ...value } = file;
  return { value, shown: await loadPreviewName(file, context) };
};
