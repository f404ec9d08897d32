import { invalid, notFound } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { fetchFile } from "../shared/files.ts";
import type { Api, Context, Handler } from "../types.ts";
import { clampRange, formatApiRange, type Range, stripSheetId } from "./ranges.ts";
import type { Sheet } from "./sheet.ts";

type Image = NonNullable<Api["sheets.v3.spreadsheetSheetFloatImage.create"]["reply"]["float_image"]>;
type ImageContext = Context<"sheets.v3.spreadsheetSheetFloatImage.query">;
type Geometry = Pick<Image, "width" | "height" | "offset_x" | "offset_y">;

const GEOMETRY_NAMES = ["width", "height", "offset_x", "offset_y"] as const;
const MAX_MEGABYTES = 20;
const MIN_SIZE_PIXELS = 20;

function formatImage(
  { float_image_id, float_image_token, range, width, height, offset_x, offset_y }: Image = {},
): Geometry & { image_id?: string; cell?: string; file?: string } {
  return {
    image_id: float_image_id,
    cell: range && stripSheetId(range).split(":")[0],
    file: float_image_token && `media:${float_image_token}`,
    width,
    height,
    offset_x: offset_x || undefined,
    offset_y: offset_y || undefined,
  };
}

function buildPlacement(
  { sheet, range, width, height, offset_x, offset_y }: Geometry & { sheet: Sheet; range?: Range },
): Image {
  if (Math.min(width ?? Infinity, height ?? Infinity) < MIN_SIZE_PIXELS || Math.min(offset_x ?? 0, offset_y ?? 0) < 0) {
    const received = JSON.stringify({ width, height, offset_x, offset_y });
    throw invalid(
      `width and height must be at least ${MIN_SIZE_PIXELS} pixels, and offsets at least 0; received ${received}.`,
      "Correct the size or offset.",
    );
  }
  const area = range && clampRange(sheet, range);
  const corner = area && formatApiRange(sheet, { ...area, bottom: area.top, right: area.left });
  return { range: corner, width, height, offset_x, offset_y };
}

export const listImages: Handler<"sheets.list_images"> = async ({ sheet }, context) =>
  (await context.call("sheets.v3.spreadsheetSheetFloatImage.query", { path: sheet })).items?.map(formatImage) ?? [];

const formatImageResult = defineOperation("sheets.format_image", formatImage);

const readImage = defineOperation(
  "sheets.read_image",
  async ({ sheet, image }: { sheet: Sheet; image: string }, context: ImageContext) => {
    const { items = [] } = await context.call("sheets.v3.spreadsheetSheetFloatImage.query", { path: sheet });
    return items.map(formatImage).find(({ image_id }) => image_id === image);
  },
);

/** Watches the image that the next step changes or deletes, and returns it. */
async function watchImage(
  sheet: Sheet,
  image: string,
  { plan }: ImageContext,
): Promise<ReturnType<typeof formatImage>> {
  plan.lock(sheet.spreadsheet_token, [image]);
  const current = await plan.watch(readImage, { sheet, image });
  if (!current) throw notFound(`There is no image "${truncateText(image)}".`, "Use sheets.list_images.");
  const { cell = "?", width = "?", height = "?" } = current;
  plan.show("image", { label: "image_at", values: { cell, width, height } });
  return current;
}

export const addImage: Handler<"sheets.add_image"> = async (args, context) => {
  const { plan } = context;
  const { sheet } = args;
  const placement = buildPlacement(args);
  const file = await fetchFile(args.file, MAX_MEGABYTES, context);
  context.target(sheet.spreadsheet_token);
  plan.lock(sheet.spreadsheet_token, []);
  const { file_token } = plan.add("drive.v1.media.uploadAll", {
    body: {
      file_name: file.name,
      parent_type: "sheet_image",
      parent_node: sheet.spreadsheet_token,
      size: file.size,
      file,
    },
  });
  const float_image_token = plan.requireField(file_token, "No image was added. Retry the call.");
  const body = { ...placement, float_image_token };
  const { float_image } = plan.add("sheets.v3.spreadsheetSheetFloatImage.create", { path: sheet, body });
  return plan.compute(formatImageResult, float_image);
};

export const updateImage: Handler<"sheets.update_image"> = async (args, context) => {
  const { plan } = context;
  const body = buildPlacement(args);
  const before = await watchImage(args.sheet, args.image, context);
  const after = formatImage(body);
  plan.hide("range", ...GEOMETRY_NAMES);
  if (after.cell) plan.change([{ label: "range" }], before.cell, after.cell);
  for (const name of GEOMETRY_NAMES) {
    if (body[name] !== undefined) plan.change([{ label: name }], before[name] ?? 0, body[name]);
  }
  const request = { path: { ...args.sheet, float_image_id: args.image }, body };
  const { float_image } = plan.add("sheets.v3.spreadsheetSheetFloatImage.patch", request, { verifyEcho: true });
  return plan.compute(formatImageResult, float_image);
};

export const deleteImage: Handler<"sheets.delete_image"> = async ({ sheet, image }, context) => {
  await watchImage(sheet, image, context);
  context.plan.add("sheets.v3.spreadsheetSheetFloatImage.delete", { path: { ...sheet, float_image_id: image } });
  return { image_id: image };
};
