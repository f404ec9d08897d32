import { ConfigError, ToolError } from "../../core/errors.ts";
import { redactKnownSecrets } from "../../pipeline/output/redact.ts";
import type { Mount } from "../../mcp/mount/mod.ts";
import { createLocalMounts } from "../mounts.ts";
import { type Command, EXIT_CODES } from "../invocation.ts";

/** Escapes control and format characters, which a terminal would hide from the reviewer or interpret. */
const escapeInvisibleCharacters = (text: string): string =>
  text.replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);

/** Prints the tools of `mount`. Returns false if the server could not be inspected. */
async function printMountTools(mount: Mount, includeDefinitions: boolean): Promise<boolean> {
  const sanitizeText = (text: string): string => escapeInvisibleCharacters(redactKnownSecrets(text, mount.secrets));
  try {
    const tools = await mount.inspect();
    for (const { state, name, risk = "", digest, reason = "", definition } of tools) {
      console.log(sanitizeText(`${state.padEnd(10)}${name.padEnd(42)}${risk.padEnd(17)}${digest} ${reason}`.trimEnd()));
      if (includeDefinitions) console.log(sanitizeText(JSON.stringify(definition, null, 2)));
    }
    const pins = tools.filter(({ risk }) => risk).map(({ remoteName, digest }) => [remoteName, digest]);
    console.log(
      sanitizeText(`To accept the enabled tools of ${mount.id}: "pins": ${JSON.stringify(Object.fromEntries(pins))}`),
    );
    return true;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.error(sanitizeText(`${mount.id}: ${error.message}`));
    return false;
  } finally {
    await mount.close();
  }
}

/** Lists the tools of each mounted server with their digests, or one server's with their definitions. */
export const runMounts: Command = async ({ operands: [prefix], env }) => {
  const selectedMounts = createLocalMounts(env).filter(({ id }) => !prefix || id === prefix);
  if (selectedMounts.length === 0) {
    throw new ConfigError(`MCP_MOUNTS has no server${prefix ? ` with the prefix "${prefix}"` : ""}.`);
  }
  let exitCode: number = EXIT_CODES.done;
  for (const mount of selectedMounts) if (!await printMountTools(mount, Boolean(prefix))) exitCode = EXIT_CODES.failed;
  return exitCode;
};
