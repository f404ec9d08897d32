import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { configureClient } from "../../src/cli/setup/client_config.ts";
import { detectClients, MCP_CLIENTS } from "../../src/cli/setup/clients.ts";
import { resolveLaunchCommand } from "../../src/cli/setup/launch_command.ts";
import { parseJsonc, parseToml } from "../../src/cli/setup/libraries.ts";
import { createTempDirectory } from "../support/oauth.ts";

const ENTRY = {
  name: "feishu",
  command: 'C:\\用户\\O\'Brien "$&"\\node.exe',
  args: ["cli.js", "stdio", "--profile", "default"],
  env: { FEISHU_STATE_DIRECTORY: "C:\\state" },
};

function createFile(path, content = "") {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
  return path;
}

async function createConfigFixture(id, content) {
  const home = await createTempDirectory();
  const host = { env: { HOME: home.path }, platform: "linux" };
  const path = createFile(MCP_CLIENTS[id].getConfigPath(host), content);
  const readText = () => fs.readFileSync(path, "utf8");
  const readEntry = () =>
    (id === "codex" ? parseToml : parseJsonc)(readText().replace("\ufeff", ""))[MCP_CLIENTS[id].section].feishu;
  const writeEntry = (entry = ENTRY) => configureClient(MCP_CLIENTS[id], entry, host);
  return Object.assign(home, { configPath: path, readText, readEntry, writeEntry });
}

/** Whether `result` is `original` with one contiguous insertion. */
function isSingleInsertion(original, result) {
  let index = 0;
  while (index < original.length && original[index] === result[index]) index++;
  return result.endsWith(original.slice(index));
}

Deno.test("a new entry is inserted, and no other character changes", async () => {
  const cases = [
    ["cursor", ""],
    ["cursor", "\ufeff"],
    ["cursor", "// 注释"],
    ["cursor", "{}"],
    ["cursor", '{"mcpServers":{"a":{"command":"x"}},"n":12345678901234567890}'],
    ["gemini", '\ufeff{ // 设置\r\n\t"theme": 1.0 /* x */\r\n}\r\n'],
    ["vscode", '{\n    "servers": {\n        // none\n    },\n    "inputs": [],\n}\n'],
    ["codex", ""],
    [
      "codex",
      "\ufeffmodel = \"x\"  # 模型\r\nn = 9007199254740993\r\nday = 2026-01-01\r\n[mcp_servers.a]\r\ncommand = 'x'",
    ],
    ["codex", 'mcp_servers.a.command = "x"\n[tui]\nratio = 1.0\n'],
    ["codex", 'mcp_servers = { a = { command = "x" } } # inline\n'],
  ];
  for (const [id, original] of cases) {
    await using fixture = await createConfigFixture(id, original);
    await fixture.writeEntry();
    assert.ok(isSingleInsertion(original, fixture.readText()), fixture.readText());
    assert.equal(fixture.readEntry().command, ENTRY.command);
    if (original.includes("\r\n")) assert.doesNotMatch(fixture.readText(), /[^\r]\n/);
    assert.equal((await fixture.writeEntry()).isChanged, false);
  }
});

Deno.test("an update keeps the user's additions to the entry", async () => {
  const cases = [
    [
      "gemini",
      "timeout",
      '{"mcpServers": {"feishu": {"args": ["stdio", "--profile", "default"], // kept 1.0\n"timeout": 7, "env": {"A": "b"}}}}',
    ],
    [
      "codex",
      "tool_timeout_sec",
      'x = 1.0\n[mcp_servers.feishu]\nargs = ["stdio", "--profile", "default"] # kept\ntool_timeout_sec = 7\n[mcp_servers.feishu.env]\nA = "b"\n',
    ],
  ];
  for (const [id, timeoutKey, original] of cases) {
    await using fixture = await createConfigFixture(id, original);
    await fixture.writeEntry();
    const { command, args, env, [timeoutKey]: timeout } = fixture.readEntry();
    assert.deepEqual([command, args, { ...env }, timeout], [ENTRY.command, ENTRY.args, { A: "b", ...ENTRY.env }, 7]);
    assert.ok(["kept", "1.0"].every((text) => fixture.readText().includes(text)));
  }
});

Deno.test("a file that cannot be edited safely is not modified", async () => {
  const cases = [
    ["cursor", '{\n"a": 1\n"b": 2}', /line 3 is not valid JSON/],
    ["cursor", "[]", /top level/],
    ["cursor", '{"mcpServers": []}', /"mcpServers" is not an object/],
    ["cursor", '{"mcpServers": {}, "mcpServers": {}}', /duplicate keys/],
    ["cursor", '{"mcpServers": {"feishu": {"env": {"FEISHU_APP_SECRET": "x"}}}}', /--server-name/],
    ["cursor", Uint8Array.of(0xff, 0xfe, 0x7b, 0, 0x7d, 0), /UTF-8/],
    ["codex", 'a = 1\nkey = "secret\n', /line 2 is not valid TOML\. Then/],
    ["codex", "a = 1\na = 2\n", /not valid TOML/],
  ];
  for (const [id, original, expected] of cases) {
    await using fixture = await createConfigFixture(id, original);
    const bytes = fs.readFileSync(fixture.configPath);
    await assert.rejects(fixture.writeEntry(), expected);
    assert.deepEqual(fs.readFileSync(fixture.configPath), bytes);
  }
});

Deno.test("a symbolic link and the mode of its target are kept", async () => {
  await using fixture = await createConfigFixture("codex", "");
  const target = `${fixture.path}/dotfiles/codex.toml`;
  fs.rmSync(fixture.configPath);
  fs.symlinkSync("../dotfiles/codex.toml", fixture.configPath);
  await fixture.writeEntry();
  fs.chmodSync(target, 0o664);
  await fixture.writeEntry({ ...ENTRY, command: "/bin/node" });
  assert.ok(fs.lstatSync(fixture.configPath).isSymbolicLink());
  assert.deepEqual([fs.statSync(target).mode & 0o777, fs.readdirSync(dirname(target))], [0o664, ["codex.toml"]]);
  assert.deepEqual([fixture.readEntry().command, fixture.readEntry().tool_timeout_sec], ["/bin/node", 600]);
});

Deno.test("each client's path follows the operating system and the client's variables", async () => {
  await using home = await createTempDirectory();
  const getPath = (id, platform, variables) =>
    MCP_CLIENTS[id].getConfigPath({ platform, env: { HOME: "/h", USERPROFILE: "/u", ...variables } });
  const cases = [
    ["claude-desktop", "darwin", {}, "/h/Library/Application Support/Claude/claude_desktop_config.json"],
    ["claude-desktop", "win32", { APPDATA: "/a" }, "/a/Claude/claude_desktop_config.json"],
    ["claude-code", "win32", {}, "/u/.claude.json"],
    ["claude-code", "linux", { CLAUDE_CONFIG_DIR: "/c" }, "/c/.claude.json"],
    ["vscode", "linux", { XDG_CONFIG_HOME: "/x" }, "/x/Code/User/mcp.json"],
    ["codex", "darwin", { CODEX_HOME: "/c" }, "/c/config.toml"],
    ["gemini", "linux", { GEMINI_CLI_HOME: "/g" }, "/g/.gemini/settings.json"],
  ];
  for (const [id, platform, variables, expected] of cases) assert.equal(getPath(id, platform, variables), expected);
  const packagedPath = createFile(
    `${home.path}/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json`,
  );
  assert.equal(getPath("claude-desktop", "win32", { LOCALAPPDATA: home.path }), packagedPath);
  fs.mkdirSync(`${home.path}/.codex`);
  assert.deepEqual(detectClients({ platform: "linux", env: { HOME: home.path } }), ["codex"]);
});

Deno.test("the launch command avoids the npx cache, a versioned path and a session's link", async () => {
  await using home = await createTempDirectory();
  const root = fs.realpathSync(home.path);
  const executable = createFile(`${root}/Cellar/26.1/node`);
  const entry = createFile(`${root}/.npm/_npx/ab12/node_modules/@mud/feishu-tools/cli.js`, "entry");
  createFile(`${root}/.npm/_npx/ab12/node_modules/hono/index.js`);
  for (const directory of ["fnm_multishells", "bin"]) {
    fs.mkdirSync(`${root}/${directory}`);
    fs.symlinkSync(executable, `${root}/${directory}/node`);
  }
  const [command, entryCopy] = await resolveLaunchCommand({ executable, entry, isDeno: false }, {
    installDirectory: `${root}/installations`,
    searchPath: `${root}/fnm_multishells:${root}/bin`,
  });
  fs.rmSync(`${root}/.npm`, { recursive: true });
  assert.deepEqual([command, fs.readFileSync(entryCopy, "utf8")], [`${root}/bin/node`, "entry"]);
  assert.ok(fs.existsSync(`${dirname(entryCopy)}/../../hono/index.js`));
});
