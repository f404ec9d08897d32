/**
 * Proposes a name for each SDK method that has no tool, and shows how the installed SDK differs from the generated
 * catalog. An optional argument filters the methods by prefix. No file is written.
 * @module
 */
import { createRequire } from "node:module";
import { methods } from "../generated/feishu/catalog.ts";
import { manual } from "../generated/feishu/manual.ts";
import { captureRoutes } from "../profiles/feishu/capture.ts";
import { listProposals } from "./proposals.ts";

const lines = listProposals(
  { installed: await captureRoutes(createRequire(import.meta.url)), catalog: methods, manual },
  Deno.args[0] ?? "",
);
console.log(lines.join("\n"));
