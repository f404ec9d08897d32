import { boolean, type Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS, fileReference } from "../shared/files.ts";

const DOWNLOAD = "drive.v1.file.download";
const lookups = FILE_LOOKUPS.filter((endpoint) => endpoint !== DOWNLOAD);

export const tools: Tools = {
  "drive.read_text_file": {
    description: "Read a text file, or a PDF, docx, xlsx, pptx or CSV file as Markdown.",
    keywords: [
      "下载文件",
      "读取附件",
      "打开文件",
      "文件内容",
      "读PDF",
      "download",
      "attachment",
      "Word",
      "Excel",
      "PPT",
    ],
    effect: "read",
    calls: [DOWNLOAD],
    lookups,
    handler: true,
    params: { file: fileReference(), raw: boolean("Keep CSV as its source text.").optional() },
    returns: "{ name: string; text: string }",
    long: "text",
    presets: ["drive", "data"],
    example: { file: "https://example.feishu.cn/file/boxcn1a2b" },
  },
  "drive.view_image": {
    description: "See a PNG, JPEG, GIF or WebP image.",
    keywords: ["看图", "查看图片", "截图", "照片", "screenshot", "photo", "picture"],
    effect: "read",
    calls: [DOWNLOAD],
    lookups,
    handler: true,
    params: { file: fileReference() },
    returns: "{ name: string; type: string; width: number; height: number; bytes: number }",
    presets: ["drive", "data"],
    example: { file: "https://example.feishu.cn/file/boxcn1a2b" },
  },
};
