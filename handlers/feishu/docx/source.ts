/**
 * Loads the Markdown of a write, from its `markdown` argument or from its `file`.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { getSettingName } from "../../../src/core/settings.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { fetchFile, type FileContext } from "../shared/files.ts";
import { resolveImagePath } from "../shared/paths.ts";
import type { Node } from "./blocks.ts";
import { parseMarkdown } from "./markdown/parse.ts";

const MAX_MARKDOWN_MEGABYTES = 5;

export interface MarkdownSource {
  markdown?: string;
  file?: string;
}

async function readMarkdownFile(reference: string, context: FileContext): Promise<{ markdown: string; path?: string }> {
  const file = await fetchFile(reference, MAX_MARKDOWN_MEGABYTES, context);
  const markdown = (await import("../../../src/files/text.ts")).decodeText(await file.bytes());
  if (markdown === undefined || markdown.startsWith("%PDF-")) {
    throw invalid(`file "${truncateText(file.name)}" is not a Markdown file.`, "Pass a .md or .txt file.");
  }
  context.plan.show("markdown", markdown);
  return { markdown, path: file.path };
}

/** Parses the content. A local image is relative to a local Markdown file. A remote one cannot refer to the disk. */
export async function loadContent(
  { markdown: text = "", file }: MarkdownSource,
  context: FileContext,
): Promise<{ markdown: string; nodes: Node[] }> {
  if (file && text) throw invalid("Both markdown and file are given.", "Pass only one of them.");
  const { markdown, path } = file ? await readMarkdownFile(file, context) : { markdown: text, path: undefined };
  function resolveImage(url: string): string | undefined {
    const imagePath = resolveImagePath(url, path);
    if (!imagePath || context.fileSystem) return imagePath;
    context.tip(`A local image requires ${getSettingName(context.app.profile, "fileDirectories")}, which is not set.`);
  }
  return { markdown, nodes: parseMarkdown(markdown, context.tip, !file || path ? resolveImage : undefined) };
}
