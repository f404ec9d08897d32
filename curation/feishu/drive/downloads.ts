import { id, type Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS } from "../shared/files.ts";

export const tools: Tools = {
  "drive.download_file": {
    description: "Save a drive file, an attachment or an export on the local disk.",
    keywords: ["下载到本地", "保存到电脑", "下载附件", "另存为", "save to disk", "local copy"],
    effect: "write",
    savesFiles: true,
    undo: "The user can delete the local file. A replaced file is not kept.",
    calls: ["drive.v1.file.download"],
    lookups: FILE_LOOKUPS.filter((endpoint) => endpoint !== "drive.v1.file.download"),
    handler: true,
    params: {
      file: id("A drive file's link, or a reference that another tool gave."),
      path: id("With the file's name."),
    },
    returns: "{ path: string; bytes: number }",
    presets: ["drive", "data"],
    example: { file: "https://example.feishu.cn/file/boxcn1a2b", path: "contract.pdf" },
  },
};
