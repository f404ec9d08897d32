import { choice, type Endpoints, id, type Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS, fileReference } from "../shared/files.ts";
import { REQUESTER_ACCESS, token } from "../shared/links.ts";

const IMPORT_SCOPES = ["docs:document:import", "drive:drive"];

export const endpoints: Endpoints = {
  "drive.v1.importTask.create": { as: "both", scopes: IMPORT_SCOPES },
  "drive.v1.importTask.get": { as: "both", scopes: IMPORT_SCOPES },
};

export const tools: Tools = {
  "drive.import_file": {
    description: "Convert a Word, Markdown, text, HTML, Excel or CSV file to a new document, spreadsheet or Base.",
    keywords: ["导入文件", "转成在线文档", "Excel转在线表格", "导入为多维表格", "Word转飞书文档", "convert"],
    effect: "write",
    undo: "The new file can be deleted.",
    undoCalls: ["drive.v1.file.delete", "drive.v1.file.taskCheck"],
    calls: ["drive.v1.importTask.create", "drive.v1.importTask.get", "drive.v1.media.uploadAll"],
    ...REQUESTER_ACCESS,
    lookups: [...REQUESTER_ACCESS.lookups, ...FILE_LOOKUPS, "drive.v1.fileComment.list", "docx.v1.documentBlock.list"],
    handler: true,
    params: {
      file: fileReference(),
      type: choice({ document: "docx", spreadsheet: "sheet", base: "bitable" }, "By default not base.").optional(),
      name: id("By default the file's.").max(250).optional(),
      folder: token("folder", "By default the caller's root.").optional(),
    },
    returns: "{ token: string; url: string; shared_with?: string }",
    presets: ["drive", "data"],
    example: { file: "https://example.feishu.cn/file/boxcn1a2b" },
  },
};
