import { splitIntoBatches } from "../../../src/handler/batching.ts";
import { ambiguous, invalid, upstream } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Api, Context, Handler } from "../types.ts";
import {
  type Area,
  clampRange,
  countCells,
  formatApiRange,
  formatArea,
  getWidth,
  MAX_COLUMNS,
  splitIntoTiles,
  stripSheetId,
} from "./ranges.ts";
import type { Sheet } from "./sheet.ts";

type DropdownContext = Context<"sheets.v2.dataValidation.list">;
type DeleteReply = Api["sheets.v2.dataValidation.delete"]["reply"];

type Dropdown = Awaited<ReturnType<typeof readDropdowns.run>>[number];

/** The color of a new option in a list whose other options have colors. */
const DEFAULT_OPTION_COLOR = "#dee0e3";
const MAX_OPTION_BYTES = 100;
/** The limits of one delete request. */
const DELETE_LIMITS = { ranges: 100, cellsPerRange: 5000 };

const readDropdowns = defineOperation(
  "sheets.read_dropdowns",
  async ({ sheet, area }: { sheet: Sheet; area: Area }, context: DropdownContext) => {
    const dropdowns = [];
    for (const tile of splitIntoTiles(area)) {
      const query = { range: formatApiRange(sheet, tile), dataValidationType: "list" } as const;
      const { dataValidations } = await context.call("sheets.v2.dataValidation.list", { path: sheet, query });
      dropdowns.push(...dataValidations ?? []);
    }
    return dropdowns.map(({ ranges, conditionValues, options }) => ({
      ranges: ranges?.map(stripSheetId),
      options: conditionValues,
      multiple: options?.multipleValues || undefined,
      colors: options?.highlightValidData ? options.colorValueMap : undefined,
    }));
  },
);

export const listDropdowns: Handler<"sheets.list_dropdowns"> = ({ sheet, range }, context) =>
  readDropdowns.run({ sheet, area: clampRange(sheet, range) }, context);

/** Shows, watches and returns the dropdowns in `area`, which the next steps replace with `options` or delete. */
async function watchDropdowns(
  { sheet, area, options }: { sheet: Sheet; area: Area; options?: string[] },
  { plan }: DropdownContext,
): Promise<Dropdown[]> {
  const columns = Array.from({ length: getWidth(area) }, (_, index) => area.left + index);
  plan.lock(sheet.spreadsheet_token, columns.map((column) => `${sheet.sheet_id}:dropdown:${column}`));
  const dropdowns = await plan.watch(readDropdowns, { sheet, area });
  for (const dropdown of dropdowns) {
    plan.change([dropdown.ranges?.join(", ") ?? formatArea(area)], dropdown.options?.join(", "), options?.join(", "));
  }
  return dropdowns;
}

/** Returns whether `dropdowns` allow several choices. Throws if they differ. */
function getCurrentMultiple(dropdowns: Dropdown[]): boolean {
  if (new Set(dropdowns.map(({ multiple }) => multiple)).size <= 1) return dropdowns[0]?.multiple ?? false;
  throw ambiguous(
    "range has both single-choice and multiple-choice dropdowns.",
    "Pass `multiple`, or a smaller range.",
  );
}

/** Returns the color of each of `options`, or undefined if `dropdowns` have no colors. */
function getCurrentColors(dropdowns: Dropdown[], options: string[]): string[] | undefined {
  const colors = new Map(dropdowns.flatMap(({ colors }) => Object.entries(colors ?? {})));
  if (colors.size > 0) return options.map((option) => colors.get(option) ?? DEFAULT_OPTION_COLOR);
}

export const setDropdown: Handler<"sheets.set_dropdown"> = async (args, context) => {
  const { sheet, options } = args;
  const area = clampRange(sheet, args.range);
  const invalidOption = options.find((option) => option.includes(","));
  if (invalidOption) {
    throw invalid(
      `options: "${truncateText(invalidOption)}" contains a comma.`,
      "Remove the comma; the API rejects it.",
    );
  }
  const longOption = options.find((option) => new TextEncoder().encode(option).length > MAX_OPTION_BYTES);
  if (longOption) {
    throw invalid(
      `options: "${truncateText(longOption)}" is longer than ${MAX_OPTION_BYTES} bytes.`,
      "Shorten it. A Chinese character is 3 bytes.",
    );
  }
  if (args.colors && args.colors.length !== options.length) {
    throw invalid(
      `There are ${args.colors.length} colors for ${options.length} options.`,
      "Pass one color per option, or omit `colors`.",
    );
  }
  // The endpoint resets the settings that a request omits.
  const dropdowns = await watchDropdowns({ sheet, area, options }, context);
  const multiple = args.multiple ?? getCurrentMultiple(dropdowns);
  const colors = args.colors ?? getCurrentColors(dropdowns, options);
  const dataValidation = {
    conditionValues: options,
    options: { multipleValues: multiple, highlightValidData: colors !== undefined, colors },
  };
  // The update endpoint also creates a dropdown if the range has none.
  for (const tile of splitIntoTiles(area)) {
    context.plan.add("sheets.v2.dataValidation.update", {
      path: sheet,
      body: { ranges: [formatApiRange(sheet, tile)], dataValidationType: "list", dataValidation },
    }, { count: { changed_cells: countCells(tile) }, interruptible: true });
  }
  return { sheet: sheet.title, range: formatArea(area) };
};

/** Reports each range that failed inside a successful response, and adds the changed cells to `previousCount`. */
const countDeletedCells = defineOperation(
  "sheets.count_deleted_dropdowns",
  ({ rangeResults = [], previousCount }: DeleteReply & { previousCount: number }, context: DropdownContext) => {
    let count = previousCount;
    for (const { range = "", success, msg, updatedCells = 0 } of rangeResults) {
      if (success) count += updatedCells;
      else {
        const message = `Failed to delete the dropdown in ${stripSheetId(range)}: ${msg}`;
        context.partial(upstream(message, "The range may be protected."));
      }
    }
    return count;
  },
);

export const deleteDropdown: Handler<"sheets.delete_dropdown"> = async ({ sheet, range }, context) => {
  const area = clampRange(sheet, range);
  const height = Math.floor(DELETE_LIMITS.cellsPerRange / Math.min(getWidth(area), MAX_COLUMNS));
  const { plan } = context;
  await watchDropdowns({ sheet, area }, context);
  let changed_cells = 0;
  for (const batch of splitIntoBatches([...splitIntoTiles(area, height)], DELETE_LIMITS.ranges)) {
    const body = { dataValidationRanges: batch.map((tile) => ({ range: formatApiRange(sheet, tile) })) };
    const { rangeResults } = plan.add("sheets.v2.dataValidation.delete", { path: sheet, body }, {
      interruptible: true,
    });
    changed_cells = plan.compute(countDeletedCells, { rangeResults, previousCount: changed_cells });
    plan.reportProgress({ changed_cells });
  }
  return { sheet: sheet.title, changed_cells };
};
