import { readFile } from "node:fs/promises";
import { isRecord, type UnknownRecord } from "../../utils/json.ts";
import { selectText } from "../language.ts";
import type { Host, McpClient } from "./clients.ts";
import { editEntry, JSONC_FORMAT, TOML_FORMAT } from "./config_formats.ts";
import { SetupError } from "./errors.ts";
import { ignoreMissingFile, writeFileAtomically } from "./files.ts";

const BYTE_ORDER_MARK = "\ufeff";

/** How a client starts the server. It contains no secret. */
export interface ServerEntry {
  name: string;
  command: string;
  /** Ends with `stdio --profile NAME`, which identifies an entry that `init` wrote for that profile. */
  args: string[];
  env: Record<string, string>;
}

function decodeUtf8(bytes: Uint8Array | undefined): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new SetupError({ en: "it is not encoded as UTF-8", zh: "文件不是 UTF-8 编码" });
  }
}

/** Keeps the user's additions to an entry of the same profile. Any other entry may hold the only copy of a secret. */
function mergeEntry(current: unknown, client: McpClient, { name, command, args, env }: ServerEntry): UnknownRecord {
  const getProfileArguments = (list: unknown): string => Array.isArray(list) ? list.slice(-3).join(" ") : "";
  if (current === undefined) return { ...client.defaults, command, args, env };
  if (isRecord(current) && getProfileArguments(current.args) === getProfileArguments(args)) {
    return { ...client.defaults, ...current, command, args, env: { ...current.env as UnknownRecord, ...env } };
  }
  throw new SetupError({
    en: `it already has another server named "${name}"; remove that entry, or pass --server-name`,
    zh: `其中已有另一个名为“${name}”的服务器，请删除该条目，或用 --server-name 指定其他名称`,
  });
}

/** Adds or updates `entry` in the configuration of `client`. After an error, the file is unchanged. */
export async function configureClient(
  client: McpClient,
  entry: ServerEntry,
  host: Host,
): Promise<{ path: string; isChanged: boolean }> {
  const path = client.getConfigPath(host);
  try {
    const content = decodeUtf8(await readFile(path).catch(ignoreMissingFile));
    const prefix = content.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    const result = prefix + editEntry(
      content.slice(prefix.length),
      { format: path.endsWith(".toml") ? TOML_FORMAT : JSONC_FORMAT, path: [client.section, entry.name] },
      (current) => mergeEntry(current, client, entry),
    );
    if (result !== content) await writeFileAtomically(path, result);
    return { path, isChanged: result !== content };
  } catch (error) {
    const cause = error instanceof SetupError ? error.text : (error as Error).message;
    throw new SetupError({
      en: `${client.title}: ${path} was not modified: ${selectText(cause, "en")}. Then run init again.`,
      zh: `${client.title}：未修改 ${path}：${selectText(cause, "zh")}。处理后请重新运行 init。`,
    });
  }
}
