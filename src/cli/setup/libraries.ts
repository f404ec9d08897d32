/**
 * The libraries that only `init` uses. The npm build replaces this module with a bundle.
 * @module
 */
export { confirm, isCancel, multiselect, password, select, text } from "@clack/prompts";
export { parse as parseToml, patch as patchToml, stringify as stringifyToml } from "@decimalturn/toml-patch";
export { findNodeAtLocation, parse as parseJsonc, parseTree, printParseErrorCode } from "jsonc-parser";
export type { ParseError } from "jsonc-parser";
export { renderSVG, renderUnicodeCompact } from "uqr";
