import type { Command as Parser } from "commander";
import { ConfigError } from "../core/errors.ts";

const SETTINGS_HELP = `Settings, as environment variables
  FEISHU_APP_ID, FEISHU_APP_SECRET  The app's credentials
  FEISHU_HELPDESK_ID, FEISHU_HELPDESK_TOKEN  The help desk's credentials, for the help desk tools
  FEISHU_BASE_URL                 The API's origin (https://open.feishu.cn; Lark: https://open.larksuite.com)
  FEISHU_ACCOUNTS_URL             The sign-in pages' origin, when FEISHU_BASE_URL is a proxy
  FEISHU_TOOLS                    Read tools: names, domain.*, *, @preset, and - before any to exclude (@default)
  FEISHU_WRITE_TOOLS              Write tools, in the same form (none)
  FEISHU_EXTENSIONS               The registry.ts files of your own generated tools, separated as in PATH (none)
  FEISHU_MAX_RISK                 read, write or high-risk-write (write)
  FEISHU_APPROVAL                 ask, or host to run ordinary writes without this server's approval prompt (ask)
  FEISHU_WRITE_TARGETS            Ids or links of the only resources that may be written to
  FEISHU_IDENTITIES               tenant, user, or both in order of preference (tenant; user,tenant with a login)
  FEISHU_PROFILE                  The profile that supplies the variables that are not set (default)
  FEISHU_PROFILE_DIRECTORY        Holds the profiles (~/.config/feishu-tools/profiles)
  FEISHU_LOGIN_FILE               The path of the login file (~/.config/feishu-tools/login.json)
  FEISHU_FILE_DIRECTORIES         Directories that tools may read and write, separated as in PATH (none; "." for call)
  FEISHU_STATE_DIRECTORY          Holds the journal, locks and approvals, for WeCom too (~/.local/state/feishu-tools)
  FEISHU_USER_ACCESS_TOKEN        A fixed user token, which overrides the stored login
  FEISHU_REQUESTER                The open_id of "me" when no user is signed in
  FEISHU_APPROVER                 The open_id that receives approval cards, if events are on (set by init)
  FEISHU_EXPOSE                   direct lists every enabled tool; auto lists 40 and a search (auto)
  FEISHU_TIME_ZONE                For times without an offset, and for results (Asia/Shanghai)
  FEISHU_LANGUAGE                 zh or en, for previews and approval prompts (zh; en for Lark)
  FEISHU_FETCH_HOSTS              The only hosts that an external URL may be fetched from (none)
  FEISHU_CONTENT_SCAN             off, warn or block, for results that look like instructions (warn)
  FEISHU_MAX_RESULT_CHARS         The maximum length of a result, in characters (20000)
  FEISHU_TIMEOUT_SECONDS          The timeout of a call, in seconds (50)
  FEISHU_PACING                   on or off, for delaying requests that would exceed a rate limit (on)
  FEISHU_EVENTS                   off, websocket for a long connection, or webhook for POST /events/feishu (off)
  FEISHU_VERIFICATION_TOKEN, FEISHU_ENCRYPT_KEY  The app's webhook secrets; a webhook requires the first
  WECOM_CORP_ID, WECOM_SECRET, WECOM_AGENT_ID, WECOM_CONTACT_SECRET  A WeCom app; WECOM_TOOLS and other settings as above
  WECOM_EXTENSIONS                As FEISHU_EXTENSIONS, for your own WeCom tools (none)
  MCP_MOUNTS                      Other MCP servers to mount, as JSON
  MCP_AUTH_TOKEN                  The bearer token that serve requires
  MCP_HOST, PORT                  The address that serve listens on (127.0.0.1, 8000)
  MCP_ALLOWED_HOSTS               The Host header values that serve accepts (loopback)
  MCP_ALLOWED_ORIGINS             The browser origins that serve accepts (loopback)
  MCP_RATE_LIMIT                  Calls per minute per caller, or 0 for no limit (600)
  MCP_CONCURRENCY                 Concurrent calls per caller (32)
  MCP_PUBLIC_URL                  The https origin of serve; setting it enables per-user OAuth
  MCP_ENCRYPTION_KEY              32 or more random characters that encrypt the stored records; OAuth requires it
  FEISHU_TENANT_KEY               The only tenant whose users may sign in; OAuth requires it
  MCP_APP_ACCESS                  With OAuth, the open_ids that may use WeCom, mounts and the app's identity, or * (none)
  MCP_APPROVAL_PAGE               With OAuth, fallback or always, for when the approval page is used (fallback)
  MCP_CLIENT_METADATA             With OAuth, on or off, for accepting client ID metadata documents (off)
  MCP_KV_PATH                     The Deno KV database of deploy/deno.ts (Deno's default)
  MCP_APPROVAL_WAIT_SECONDS       How long a call waits for a decision on an approval page or card (45)
  BROWSER                         The command that opens the approval page, or none (the system's)
  MCP_AUDIT, MCP_TELEMETRY, MCP_MASK_PHONES, MCP_STRUCTURED_CONTENT  Feature flags: on or off (off)`;

const EXIT_CODES_HELP = `Exit codes
  0  Success
  1  Failure
  2  Invalid usage, settings or arguments
  3  Not enabled, not signed in, or no access
  4  Not approved, so nothing is written. If the state is "waiting", repeat the command after a person approves
  5  Partial success
  6  Still running on the platform
  7  Transient error: retry`;

export const HELP_TOPICS: ReadonlyMap<string, string> = new Map([["settings", SETTINGS_HELP], [
  "exit-codes",
  EXIT_CODES_HELP,
]]);

/** Prints the help for `topic`, which is a command or a key of `HELP_TOPICS`. The default is the program's help. */
export function printHelp(program: Parser, topic?: string): void {
  const parser = topic === undefined ? program : program.commands.find((command) => command.name() === topic);
  if (parser) return parser.outputHelp();
  if (HELP_TOPICS.has(topic!)) return console.log(HELP_TOPICS.get(topic!));
  throw new ConfigError(`Unknown help topic "${topic}". Choose a command, ${[...HELP_TOPICS.keys()].join(" or ")}.`);
}
