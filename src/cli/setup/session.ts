import type { Env } from "../../core/settings.ts";
import type { ProfileSettings, StoredProfile } from "../profiles.ts";
import { SetupError } from "./errors.ts";
import { PRIVATE_FILE_MODE, writeFileAtomically } from "./files.ts";
import type { Terminal } from "./terminal.ts";
import { formatJsonFile } from "../../utils/json.ts";

/** The flags of `init`. Each answers one prompt. */
export interface InitOptions {
  profile?: string;
  language?: string;
  method?: string;
  "app-id"?: string;
  "base-url"?: string;
  tools?: string;
  "write-tools"?: string;
  "max-risk"?: string;
  events?: string;
  clients?: string;
  "server-name"?: string;
  "add-scopes"?: "yes" | "no";
  skills?: "yes" | "no";
  "no-login"?: boolean;
  "no-browser"?: boolean;
  yes?: boolean;
}

/** The state of one run of `init`. */
export interface SetupSession {
  /** The process's environment, without a profile. */
  env: Env;
  options: InitOptions;
  terminal: Terminal;
  profileName: string;
  profilePath: string;
  profile: StoredProfile;
}

/** Returns the environment of a server that a client starts with this profile: no setting is inherited from the shell. */
export function getServerEnv({ env, profile, profileName }: SetupSession, overrides?: ProfileSettings): Env {
  const isInherited = (name: string): boolean =>
    !/^(FEISHU|WECOM|MCP)_/.test(name) || /^FEISHU_(LOGIN_FILE|(STATE|PROFILE)_DIRECTORY)$/.test(name);
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => isInherited(name)));
  return { ...inherited, ...profile.settings, ...overrides, FEISHU_PROFILE: profileName };
}

export async function saveProfile({ profilePath, profile }: SetupSession): Promise<void> {
  try {
    await writeFileAtomically(profilePath, formatJsonFile(profile), PRIVATE_FILE_MODE);
  } catch (error) {
    const { message } = error as Error;
    throw new SetupError({
      en: `Cannot write the profile ${profilePath}: ${message}. Set FEISHU_PROFILE_DIRECTORY to a writable directory.`,
      zh: `无法写入配置 ${profilePath}：${message}。请将 FEISHU_PROFILE_DIRECTORY 设为可写目录。`,
    });
  }
}
