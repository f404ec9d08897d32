/**
 * Plans the downloads of images and attachments. A token's content never changes, so a file on disk is kept.
 * @module
 */
import type { ToolError } from "../../../../src/core/errors.ts";
import type { PathStatus } from "../../../../src/core/file_system.ts";
import { requireFileSystem, toPathSegment } from "../../../../src/handler/local_files.ts";
import { type FileContext, planDownload } from "../../shared/files.ts";
import { captureError, createDeferralError, requireTime } from "./deferral.ts";
import { ASSET_DIRECTORY } from "./layout.ts";

/** An image, or an attachment. Only an attachment that is a block has a `name`. */
export interface Asset {
  token: string;
  name?: string;
  isImage?: boolean;
}

/** Each takes two requests at five a second: one while planning, and one while saving. */
const MAX_DOWNLOADS_PER_CALL = 100;
const EXTENSIONS = new Map([
  ...["png", "jpeg", "gif", "webp", "bmp", "tiff", "heic"].map((type) => [`image/${type}`, type] as const),
  ["image/svg+xml", "svg"],
  ["application/pdf", "pdf"],
]);

function getAssetPath({ token, name, isImage }: Asset, mediaType: string): string {
  const prefix = `${ASSET_DIRECTORY}/${toPathSegment(token)}`;
  // Viewers detect an image's format from its bytes, provided that it has the extension of an image.
  if (!name) return `${prefix}.${EXTENSIONS.get(mediaType) ?? (isImage ? "png" : "bin")}`;
  const [, stem, extension = ""] = /^(.*?)(\.[a-z\d]{1,10})?$/is.exec(name)!;
  return `${prefix}-${toPathSegment(stem)}${extension}`;
}

export class AssetDownloader {
  /** The number of downloads in the plan. */
  plannedCount = 0;
  readonly #directory: string;
  readonly #context: FileContext;
  readonly #pathsByToken = new Map<string, Promise<string | ToolError>>();
  #directoryStatus?: Promise<PathStatus>;
  #requestCount = 0;

  constructor(directory: string, context: FileContext) {
    this.#directory = directory;
    this.#context = context;
  }

  /** Whether the call may plan no further download. */
  get isFull(): boolean {
    return this.plannedCount + this.#requestCount >= MAX_DOWNLOADS_PER_CALL;
  }

  /** Returns the relative path at which `asset` is or will be, or the reason that it cannot be downloaded. */
  resolvePath(asset: Asset): Promise<string | ToolError> {
    return this.#pathsByToken.getOrInsertComputed(asset.token, () => captureError(this.#planAsset(asset)));
  }

  /** The media type is unknown without a request, so this tries each extension. */
  async #findSavedFile(asset: Asset): Promise<string | undefined> {
    const getStatus = (path: string): Promise<PathStatus> =>
      requireFileSystem(this.#context).getStatus(`${this.#directory}/${path}`);
    if (!(await (this.#directoryStatus ??= getStatus(ASSET_DIRECTORY))).isDirectory) return;
    for (const path of new Set([...EXTENSIONS.keys(), ""].map((mediaType) => getAssetPath(asset, mediaType)))) {
      if ((await getStatus(path)).version) return path;
    }
  }

  async #planAsset(asset: Asset): Promise<string> {
    const context = this.#context;
    const savedPath = await this.#findSavedFile(asset);
    if (savedPath) return savedPath;
    await requireTime(context);
    if (this.isFull) throw createDeferralError();
    let path = "";
    this.#requestCount++;
    const choosePath = (mediaType: string): string => `${this.#directory}/${path = getAssetPath(asset, mediaType)}`;
    await planDownload(`media:${asset.token}`, choosePath, context).finally(() => this.#requestCount--);
    this.plannedCount++;
    return path;
  }
}
