import { readdirSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { createImageBlock } from "../../src/sandbox/feishu/documents/drafts.ts";
import { PNG } from "./local_files.ts";

/** Adds a wiki page, under the page `parent` if given. Returns its drive file. */
export function addPage({ documents, files }, title, { parent = undefined, content = [] } = {}) {
  const { token } = documents.add({ title, wiki: `wikcnPage${files.all.size}` }, content);
  return Object.assign(files.all.get(token), { wikiParent: parent?.wiki });
}

/** Appends an image to `page`, or an attachment if `name` is given. Returns its token. */
export function addAsset({ documents }, page, { name = undefined, type = "image/png", bytes = PNG } = {}) {
  const token = `boxcnAsset${documents.media.size}`;
  documents.media.set(token, { file: new File([bytes], name ?? "image", { type }), containerToken: page.token });
  const attachment = { block_type: 33, view: {}, childDrafts: [{ block_type: 23, file: { token, name } }] };
  documents.all.get(page.token).insert(page.token, -1, [name ? attachment : createImageBlock(token)]);
  return token;
}

export const getPageUrl = ({ wiki }) => `https://example.feishu.cn/wiki/${wiki}`;

/** Returns the bytes of every file under `directory`, by relative path. */
export function readTree(directory) {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => `${parentPath}/${name}`).sort();
  return new Map(paths.map((path) => [relative(directory, path), readFileSync(path)]));
}
