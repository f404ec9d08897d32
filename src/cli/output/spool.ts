import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Unlinks the file at once, so that no data remains on disk, however the process ends. */
async function openAnonymousFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `feishu-tools-${crypto.randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  await unlink(path);
  return file;
}

/** Buffers JSON pages for a second pass. The latest page stays in memory, and the others go to a temporary file. */
export class PageSpool<Page> {
  readonly #byteLengths: number[] = [];
  #file?: FileHandle;
  #latestPage?: Page;

  async add(page: Page): Promise<void> {
    if (this.#latestPage !== undefined) {
      const bytes = new TextEncoder().encode(JSON.stringify(this.#latestPage));
      await (this.#file ??= await openAnonymousFile()).writeFile(bytes);
      this.#byteLengths.push(bytes.length);
    }
    this.#latestPage = page;
  }

  /** Yields the pages in order, then closes the file. */
  async *drain(): AsyncGenerator<Page> {
    try {
      let position = 0;
      for (const length of this.#byteLengths) {
        const { buffer } = await this.#file!.read(new Uint8Array(length), 0, length, position);
        position += length;
        yield JSON.parse(new TextDecoder().decode(buffer));
      }
      if (this.#latestPage !== undefined) yield this.#latestPage;
    } finally {
      await this.#file?.close();
    }
  }
}
