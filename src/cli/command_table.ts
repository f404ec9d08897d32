/**
 * Every command, with its operands and flags. Parsing, help and completion are derived from this table.
 * @module
 */
import { type Command, type CommandTable, type FlagTable, OUTPUT_FORMATS } from "./invocation.ts";

const DEMO_FLAG: FlagTable = { demo: { description: "Use the sandbox tenants, and keep all state in memory" } };

const CALL_DETAILS =
  `Each parameter is a flag, as in --name VALUE or --name-file PATH. A JSON object, or - to read one from standard
input, may be combined with flags. For a tool's flags and an example: feishu-tools call NAME --help`;

const COMPLETION_DETAILS = `bash, in ~/.bashrc:   eval "$(feishu-tools completion bash)"
zsh, after compinit:  eval "$(feishu-tools completion zsh)"
fish, in config.fish: feishu-tools completion fish | source`;

/** Wraps a command that reads only the settings, so that it includes the tools that a stored login enables. */
const includeStoredLogin = (command: Command): Command => async (invocation) => {
  const { resolveEffectiveEnv } = await import("./environment.ts");
  return await command({ ...invocation, env: await resolveEffectiveEnv(invocation.env) });
};

export const COMMANDS: CommandTable = {
  init: {
    group: "Setup",
    summary: "Create an app by one QR scan, sign in, and configure your clients",
    details: "CLIENTS is none, or a list of claude-desktop, claude-code, cursor, vscode, codex and gemini.\n" +
      "--method manual reads the secret from FEISHU_APP_SECRET, a prompt or standard input.",
    flags: {
      method: { value: "METHOD", choices: ["create", "extend", "manual"], description: "How to obtain the app" },
      "app-id": { value: "ID", description: "The existing app, for extend and manual" },
      "base-url": { value: "URL", description: "The API's origin (https://open.feishu.cn; a scan detects Lark)" },
      tools: { value: "LIST", description: "The read tools (@default)" },
      "write-tools": { value: "LIST", description: "The write tools, or none (@everyday)" },
      "max-risk": { value: "RISK", choices: ["read", "write", "high-risk-write"], description: "The highest risk" },
      events: { value: "SOURCE", choices: ["off", "websocket", "webhook"], description: "The source of events (off)" },
      clients: { value: "CLIENTS", description: "The clients to configure (none without a terminal)" },
      "server-name": { value: "NAME", description: "The server's name in the clients (feishu, or feishu-PROFILE)" },
      language: { value: "LANGUAGE", choices: ["zh", "en"], description: "The language of prompts and previews" },
      "add-scopes": {
        value: "ANSWER",
        choices: ["yes", "no"],
        description: "Scan to add the scopes that the app lacks",
      },
      skills: { value: "ANSWER", choices: ["yes", "no"], description: "Install skills for the configured clients" },
      "no-login": { description: "Do not sign in" },
      "no-browser": { description: "Print each link without opening it" },
      yes: { description: "Use the default of every question that no flag answers" },
    },
    ignoresProfile: true,
    loadCommand: async () => (await import("./commands/init.ts")).runInit,
  },
  login: {
    group: "Setup",
    summary: "Sign in, so that tools act as you",
    flags: {
      device: { description: "Use the device flow, on a machine with no browser" },
      "no-browser": { description: "Print the URL without opening it" },
      port: { value: "PORT", description: "The port of the redirect URL, http://localhost:PORT/callback (8765)" },
    },
    loadCommand: async () => (await import("./commands/login.ts")).runLogin,
  },
  logout: {
    group: "Setup",
    summary: "Delete the stored login",
    loadCommand: async () => (await import("./commands/status.ts")).runLogout,
  },
  status: {
    group: "Setup",
    summary: "Show the profiles, the signed-in user and any missing scopes",
    loadCommand: async () => (await import("./commands/status.ts")).runStatus,
  },
  doctor: {
    group: "Setup",
    summary: "Check the settings, the app, the login and the scopes",
    loadCommand: async () => (await import("./commands/doctor.ts")).runDoctor,
  },
  skills: {
    group: "Setup",
    summary: "Install, update or uninstall the enabled tools' skills for shell agents",
    operands: "<ACTION> [CLIENT...]",
    operandChoices: ["install", "uninstall"],
    details: "ACTION is install or uninstall. CLIENT is claude-code, codex, cursor, gemini or vscode;\n" +
      "the default is every client that this user has.",
    flags: { project: { description: "Use the working directory's project instead of the home directory" } },
    loadCommand: async () => (await import("./commands/skills.ts")).runSkills,
  },
  selftest: {
    group: "Setup",
    summary: "Run the enabled read tools on your tenant, and write a report",
    operands: "[REPORT_FILE]",
    flags: {
      ...DEMO_FLAG,
      write: { description: "Also create, change and remove test resources, after one confirmation" },
    },
    loadCommand: async () => (await import("./commands/selftest.ts")).runSelftestCommand,
  },
  completion: {
    group: "Setup",
    summary: "Print the completion script for bash, zsh or fish",
    operands: "<SHELL>",
    operandChoices: ["bash", "zsh", "fish"],
    details: COMPLETION_DETAILS,
    ignoresProfile: true,
    loadCommand: async () => (await import("./commands/completion.ts")).runCompletion,
  },
  __complete: {
    group: "Setup",
    summary: "Print the completion candidates for the last word",
    operands: "[WORDS...]",
    isHidden: true,
    loadCommand: async () => (await import("./commands/completion.ts")).createCompleteCommand(COMMANDS),
  },

  tools: {
    group: "Tools",
    summary: "List, search or describe tools",
    operands: "[QUERY...]",
    details:
      "QUERY is a domain, a tool's name, or words in Chinese or English. Without it, the enabled tools are listed.",
    flags: { ...DEMO_FLAG, all: { description: "List every tool, enabled or not" } },
    loadCommand: async () => includeStoredLogin((await import("./commands/tools.ts")).runTools),
  },
  call: {
    group: "Tools",
    summary: "Run one tool",
    operands: "[NAME] [ARGUMENTS...]",
    details: CALL_DETAILS,
    flags: {
      format: { value: "FORMAT", choices: OUTPUT_FORMATS, description: "The output format, json by default" },
      "fetch-all": { description: "Print every page, past the result size limit" },
      ...DEMO_FLAG,
    },
    parsesOwnFlags: true,
    loadCommand: async () => (await import("./commands/call.ts")).runCall,
  },
  events: {
    group: "Tools",
    summary: "Print events as they arrive, as NDJSON",
    details: "For the types: feishu-tools call feishu.wait_for_events --help",
    flags: {
      types: { value: "LIST", description: "The event types (all)" },
      chat: { value: "CHAT", description: "Only the events of this chat: a name or id" },
      cursor: { value: "CURSOR", description: "Start after the event with this cursor (now)" },
      ...DEMO_FLAG,
    },
    loadCommand: async () => (await import("./commands/events.ts")).runEvents,
  },
  approve: {
    group: "Tools",
    summary: "Approve or decline the pending writes; needs a terminal",
    ignoresProfile: true,
    loadCommand: async () => (await import("./commands/approve.ts")).runApprove,
  },
  history: {
    group: "Tools",
    summary: "List your latest 20 writes of the last 7 days",
    flags: DEMO_FLAG,
    loadCommand: async () => (await import("./commands/history.ts")).runHistory,
  },
  undo: {
    group: "Tools",
    summary: "Undo a write, by default the latest that can be undone",
    operands: "[WRITE_ID]",
    flags: DEMO_FLAG,
    loadCommand: async () => (await import("./commands/history.ts")).runUndo,
  },
  export: {
    group: "Tools",
    summary: "Write skills, envelopes, reference, scopes or all",
    operands: "[KIND] [DIRECTORY]",
    operandChoices: ["all", "skills", "envelopes", "reference", "scopes"],
    flags: DEMO_FLAG,
    loadCommand: async () => includeStoredLogin((await import("./commands/export.ts")).runExport),
  },
  mounts: {
    group: "Tools",
    summary: "Show the tools of mounted MCP servers, with the digests to pin",
    operands: "[PREFIX]",
    loadCommand: async () => (await import("./commands/mounts.ts")).runMounts,
  },

  stdio: {
    group: "Servers",
    summary: "Serve MCP over standard input and output",
    flags: DEMO_FLAG,
    loadCommand: async () => (await import("./commands/stdio.ts")).runStdio,
  },
  serve: {
    group: "Servers",
    summary: "Serve MCP over HTTP, at /mcp",
    flags: DEMO_FLAG,
    loadCommand: async () => (await import("./commands/serve.ts")).runServe,
  },
  demo: {
    group: "Servers",
    summary: "Serve sandbox tenants with sample data; needs no credentials",
    ignoresProfile: true,
    flags: DEMO_FLAG,
    loadCommand: async () => (await import("./commands/serve.ts")).runDemo,
  },
};
