/**
 * Collects rows, and plans to save them as a local CSV or xlsx file.
 * @module
 */
import { invalid, tooLarge } from "../../../src/core/errors.ts";
import { MAX_CELL_COUNT } from "../../../src/files/table_model.ts";
import type { OutputCell } from "../../../src/files/writers/cell.ts";
import { createCsv, CsvEncoder } from "../../../src/files/writers/csv.ts";
import { requireFileSystem } from "../../../src/handler/local_files.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context } from "../types.ts";

/** The plan stores the file, so that what is saved is the content at the time of the preview. */
const MAX_MEGABYTES = 20;
/** Excel's limit. */
const MAX_ROW_COUNT = 1_048_576;
const SPLIT_HINT = "Export it in parts, or use drive.export_file and then drive.download_file.";

export class TableExport {
  readonly #path: string;
  readonly #context: Context<never>;

  private constructor(path: string, context: Context<never>) {
    this.#path = path;
    this.#context = context;
  }

  /** Checks `path` before any row is read. */
  static async create(path: string, context: Context<never>): Promise<TableExport> {
    if (!/\.(csv|xlsx)$/i.test(path)) {
      throw invalid(`path "${truncateText(path)}" does not end in .csv or .xlsx.`, "The extension selects the format.");
    }
    await requireFileSystem(context).getStatus(path);
    return new TableExport(path, context);
  }

  /** Throws if the rows that have been read exceed a limit, or leave no time to read more. */
  async checkProgress(rowCount: number, columnCount: number): Promise<void> {
    if (rowCount * columnCount > MAX_CELL_COUNT || rowCount > MAX_ROW_COUNT) {
      throw tooLarge(`The export has more than ${MAX_CELL_COUNT} cells or ${MAX_ROW_COUNT} rows.`, SPLIT_HINT);
    }
    if (await this.#context.wait(0)) return;
    throw tooLarge(`The call's timeout was reached after ${rowCount} rows. Nothing was saved.`, SPLIT_HINT);
  }

  /** `title` names the worksheet of an xlsx file. */
  async planSave(title: string, rows: readonly (readonly OutputCell[])[]): Promise<{ path: string; bytes: number }> {
    const encoder = new CsvEncoder();
    const content = /\.csv$/i.test(this.#path)
      ? createCsv(rows, encoder)
      : (await import("../../../src/files/writers/xlsx.ts")).createXlsx([{ title, rows }]);
    if (content.size > MAX_MEGABYTES * 2 ** 20) {
      throw tooLarge(`The file would be larger than ${MAX_MEGABYTES} MB.`, SPLIT_HINT);
    }
    for (const warning of encoder.listWarnings("a .xlsx path")) this.#context.tip(warning);
    return await this.#context.plan.saveFile(this.#path, content);
  }
}
