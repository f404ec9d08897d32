import { planDownload } from "../shared/files.ts";
import type { Handler } from "../types.ts";

export const downloadFile: Handler<"drive.download_file"> = ({ file, path }, context) =>
  planDownload(file, path, context);
