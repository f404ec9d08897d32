import { id, integer, type Param, type Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS, fileReference } from "../shared/files.ts";
import { createRangeParams, range, SHEET_PARAMS, UNDO_FROM_HISTORY } from "./params.ts";

const CORNER = range("The cell of its top left corner.");
const IMAGE = id("From sheets.list_images.");
const GEOMETRY: Record<string, Param> = {
  width: integer("Pixels.").optional(),
  height: integer().optional(),
  offset_x: integer("Within the cell.").optional(),
  offset_y: integer().optional(),
};
const IMAGE_RESULT = `{
  image_id?: string; cell?: string; file?: string; width?: number; height?: number; offset_x?: number; offset_y?: number;
}`;

export const tools: Tools = {
  "sheets.list_images": {
    description: "List the images that float over a sheet, each with its place, size and file reference.",
    keywords: ["浮动图片", "表格里的图片", "查看表格图片", "floating pictures", "spreadsheet photos"],
    effect: "read",
    calls: ["sheets.v3.spreadsheetSheetFloatImage.query"],
    handler: true,
    params: SHEET_PARAMS,
    list: true,
    returns: IMAGE_RESULT,
    example: { spreadsheet: "shtcn1a2b" },
  },
  "sheets.add_image": {
    description: "Float an image of up to 20 MB over a sheet.",
    keywords: ["表格插入图片", "添加浮动图片", "贴图到表格", "insert picture", "place logo"],
    effect: "write",
    undo: "The image can be deleted.",
    calls: ["sheets.v3.spreadsheetSheetFloatImage.create", "drive.v1.media.uploadAll"],
    lookups: FILE_LOOKUPS,
    handler: true,
    params: { ...createRangeParams(CORNER), file: fileReference(), ...GEOMETRY },
    returns: IMAGE_RESULT,
    example: { spreadsheet: "shtcn1a2b", range: "F2", file: "media:boxcn1a2b" },
  },
  "sheets.update_image": {
    description: "Move or resize an image that floats over a sheet.",
    keywords: ["移动浮动图片", "调整表格图片大小", "缩放图片", "reposition picture", "scale picture"],
    effect: "write",
    undo: "It can be changed back.",
    calls: ["sheets.v3.spreadsheetSheetFloatImage.patch", "sheets.v3.spreadsheetSheetFloatImage.query"],
    handler: true,
    params: { ...createRangeParams(CORNER.optional()), image: IMAGE, ...GEOMETRY },
    someOf: [["range", ...Object.keys(GEOMETRY)]],
    returns: IMAGE_RESULT,
    example: { spreadsheet: "shtcn1a2b", image: "ye06SS14ph", width: 240, height: 120 },
  },
  "sheets.delete_image": {
    description: "Delete an image that floats over a sheet.",
    keywords: ["删除浮动图片", "去掉表格里的图", "删除表格图片", "remove picture"],
    effect: "high-risk-write",
    undo: UNDO_FROM_HISTORY,
    calls: ["sheets.v3.spreadsheetSheetFloatImage.delete", "sheets.v3.spreadsheetSheetFloatImage.query"],
    handler: true,
    params: { ...SHEET_PARAMS, image: IMAGE },
    returns: "{ image_id: string }",
    example: { spreadsheet: "shtcn1a2b", image: "ye06SS14ph" },
  },
};
