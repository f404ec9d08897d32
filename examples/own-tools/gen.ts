import process from "node:process";
import { feishuExtension, runGenerator } from "@mud/feishu-tools/generate";

const root = new URL("./", import.meta.url);
process.exit(await runGenerator({ root, profiles: [feishuExtension], args: process.argv.slice(2) }));
