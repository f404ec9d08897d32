/** The package's version. The gate checks that it equals the version in deno.json and package.json. */
export const VERSION = "0.1.0";

/** The name of the package's executable, which is its unscoped name. */
export const COMMAND_NAME: string = "@mud/feishu-tools".split("/")[1];
