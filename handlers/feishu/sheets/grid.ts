/**
 * Reads a sheet of any size in windows that fit the API's response limit.
 * @module
 */
import { ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import type { Scalar } from "../../../src/utils/json.ts";
import type { Context } from "../types.ts";
import { decodeCell } from "./cells.ts";
import { type Area, clampRange, formatApiRange, getHeight, getWidth, MAX_ROWS, splitIntoTiles } from "./ranges.ts";
import type { Sheet } from "./sheet.ts";

export type GridContext = Context<"sheets.v2.values.get">;

/** A non-blank row, without its trailing blank cells. */
export interface Row {
  row: number;
  cells: Scalar[];
}

const WINDOW_CELLS = 50_000;
const RESPONSE_TOO_LARGE_CODE = 90221;

export const getWindowHeight = (area: Area): number => Math.min(Math.ceil(WINDOW_CELLS / getWidth(area)), MAX_ROWS);

/**
 * Reads a sheet's cells with one `renderOption`. The default, "Formula", makes a formula with an empty result count as
 * non-blank.
 */
export class Grid {
  readonly sheet: Sheet;
  readonly context: GridContext;
  readonly renderOption: string;

  constructor(sheet: Sheet, context: GridContext, renderOption = "Formula") {
    this.sheet = sheet;
    this.context = context;
    this.renderOption = renderOption;
  }

  /**
   * Returns the API's values for `area`. With `keepsSerials`, a date is a serial number and not text. If the response
   * exceeds the API's 10 MB limit, reads each half separately.
   */
  async readValues(area: Area, { keepsSerials = false } = {}): Promise<unknown[][]> {
    const dateTimeRenderOption = keepsSerials ? undefined : "FormattedString";
    const response = await tryCall(this.context.call("sheets.v2.values.get", {
      path: { spreadsheet_token: this.sheet.spreadsheet_token, range: formatApiRange(this.sheet, area) },
      query: { valueRenderOption: this.renderOption, dateTimeRenderOption, user_id_type: "open_id" },
    }));
    if (response instanceof ToolError) {
      if (response.info.api_code !== RESPONSE_TOO_LARGE_CODE || getHeight(area) === 1) throw response;
      const [upper, lower] = splitIntoTiles(area, Math.ceil(getHeight(area) / 2), getWidth(area));
      return [...await this.readValues(upper, { keepsSerials }), ...await this.readValues(lower, { keepsSerials })];
    }
    return Array.from({ length: getHeight(area) }, (_, index) => response.valueRange?.values?.[index] ?? []);
  }

  /** Returns the non-blank rows of `area`. */
  async readWindow(area: Area): Promise<Row[]> {
    return (await this.readValues(area)).flatMap((values, index) => {
      const cells = values.map(decodeCell);
      const length = cells.findLastIndex((cell) => cell !== "") + 1;
      return length > 0 ? { row: area.top + index, cells: cells.slice(0, length) } : [];
    });
  }

  /** Yields every non-blank row of `area`, fetching windows lazily. */
  async *iterateRows(area: Area): AsyncGenerator<Row> {
    for (const window of splitIntoTiles(area, getWindowHeight(area), getWidth(area))) {
      yield* await this.readWindow(window);
    }
  }

  /**
   * Returns the last non-blank row, if there is one. That row is usually near the end, so the search runs upwards
   * from the bottom in windows of doubling height.
   */
  async findLastRow(): Promise<Row | undefined> {
    const sheetArea = clampRange(this.sheet);
    for (let bottom = sheetArea.bottom, height = 200; bottom > 0; bottom -= height, height *= 2) {
      height = Math.min(height, getWindowHeight(sheetArea));
      const last = (await this.readWindow({ ...sheetArea, top: Math.max(bottom - height + 1, 1), bottom })).at(-1);
      if (last) return last;
    }
  }
}
