import assert from "node:assert/strict";
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import { wecomPlatform } from "../../profiles/wecom/app.ts";
import { parseCallLine, readArguments } from "../../src/cli/call/arguments.ts";
import { formatToolHelp } from "../../src/cli/call/tool_help.ts";
import { loadManifest } from "../../src/core/manifest.ts";
import { parseArguments } from "../../src/pipeline/arguments.ts";
import { createDefinition, createMountOptions, startRemoteServer } from "../mcp/mount/remote_server.ts";
import { CLI, runCli, UNSANITIZED } from "../support/hosts.ts";
import { createTempDirectory, serveTenant } from "../support/oauth.ts";
import { runWithStdin } from "./terminal.ts";

const SPECS = new Map();
for (const platform of [feishuPlatform, wecomPlatform]) {
  for (const spec of (await loadManifest(platform)).tools) SPECS.set(spec.name, { spec, platform });
}

async function parseTokens(name, ...tokens) {
  const { spec } = SPECS.get(name);
  const line = parseCallLine(tokens, spec);
  return { ...line, args: await readArguments(line, spec) };
}

for (
  const [description, [name, ...tokens], expected] of [
    ["values that start with a dash or @", ["im.send_message", "--text", "- item", "--to", "@张三"], {
      text: "- item",
      to: "@张三",
    }],
    ["a flag's name as an inline value", ["im.send_message", "--text=--demo"], { text: "--demo" }],
    ["-h as a value", ["im.send_message", "--text", "-h"], { text: "-h" }],
    ["digits as text", ["im.send_message", "--text", "007"], { text: "007" }],
    ["booleans", ["im.send_message", "--mention_all", "--dry-run", "false"], { mention_all: true, dry_run: false }],
    ["a negated boolean", ["im.send_message", "--no-dry-run"], { dry_run: false }],
    ["a flag over the operand", ["im.send_message", "--text", "b", '{"to":"x","text":"a"}'], { to: "x", text: "b" }],
    ["a number", ["im.list_chats", "--max-items=3"], { max_items: 3 }],
    ["a repeated flag", ["bitable.query_records", "--where", "[1]", "--where", '["a","b"]'], {
      where: ["[1]", "a", "b"],
    }],
    ["rows", ["sheets.append_rows", "--rows", "[1,2]", "--rows", "[[3],[4]]"], { rows: [[1, 2], [3], [4]] }],
    ["objects", ["bitable.add_records", "--records", '{"a":1}'], { records: [{ a: 1 }] }],
    ["a tool's own format", ["drive.export_file", "--format", "csv"], { format: "csv" }],
    ["an output format that the tool's choices exclude", ["drive.export_file", "--format", "table"], {}],
    ["a parameter after --", ["bitable.create_field", "--", "--format", "json"], { format: "json" }],
  ]
) {
  Deno.test(`call parses ${description}`, async () => {
    assert.deepEqual((await parseTokens(name, ...tokens)).args, expected);
  });
}

for (
  const [tokens, message] of [
    [["im.send_message", "--txet", "a"], /no flag --txet\. Did you mean "--text"\?/],
    [["im.send_message", "--text", "--to", "a"], /--text requires a value.*--text=--to/],
    [["im.send_message", "--text", "--demo"], /--text requires a value/],
    [["im.send_message", "--text"], /--text requires a value/],
    [["im.send_message", "--demo=false"], /--demo does not take a value/],
    [["im.send_message", "--to", "a", "--to", "b"], /--to is given more than once/],
    [["im.send_message", "--text", "a", "b", "c"], /Unexpected argument "c"/],
    [["im.send_message", "--text", "你好", "世界"], /Unexpected argument "世界".*quote a value/],
    [["im.list_members", "项目群"], /Unexpected argument "项目群".*--name VALUE/],
    [["im.send_message", "--text-file", "-", "-"], /Standard input \(-\) is given more than once/],
    [["im.send_message", "--text-file", "tests/absent.md"], /Cannot read tests\/absent\.md/],
    [["im.list_chats", "--format", "xml"], /--format must be one of json, table, csv, ndjson/],
    [["im.list_chats", "--fetch-all=maybe"], /must be true or false/],
    [["bitable.create_field", "--format", "json"], /--format json is ambiguous/],
  ]
) {
  Deno.test(`call rejects ${tokens.join(" ")}`, () => assert.rejects(parseTokens(...tokens), message));
}

Deno.test("a file is decoded as UTF-8 or UTF-16, and any other encoding is rejected", async () => {
  await using directory = await createTempDirectory();
  async function readText(bytes) {
    await Deno.writeFile(`${directory.path}/text`, new Uint8Array(bytes));
    return (await parseTokens("im.send_message", "--text-file", `${directory.path}/text`)).args.text;
  }
  assert.equal(await readText([0xef, 0xbb, 0xbf, 0xe5, 0xbc, 0xa0]), "张");
  assert.equal(await readText([0xff, 0xfe, 0x20, 0x5f]), "张");
  await assert.rejects(readText([0xd5, 0xc5]), /Cannot decode .* as UTF-8/);
});

Deno.test(
  "a shell parses every tool's help example to the declared example",
  { ignore: Deno.build.os === "windows" },
  async () => {
    const tools = [...SPECS.values()];
    const commands = await Promise.all(tools.map(async (tool) => (await formatToolHelp(tool)).split("Example:\n")[1]));
    const script = `feishu-tools() { printf '%s\\0' "$@"; printf '\\1'; }\n${commands.join("\n")}\n`;
    await using directory = await createTempDirectory();
    await Deno.writeTextFile(`${directory.path}/examples.sh`, script);
    const { stdout } = await runWithStdin("bash", [`${directory.path}/examples.sh`], "");
    const commandLines = stdout.split("\x01").map((line) => line.split("\0").slice(1, -1));
    for (const [index, { spec, platform }] of tools.entries()) {
      const { args, fetchAll } = await parseTokens(...commandLines[index]);
      const { example } = (await platform.registry.manual()).manual.tools[spec.name];
      assert.deepEqual(
        parseArguments({ ...args, ...fetchAll && { fetch_all: true } }, spec),
        parseArguments(example, spec),
        spec.name,
      );
    }
  },
);

Deno.test("call NAME --help needs no credentials, on either platform", async () => {
  const [feishu, wecom, unknown] = await Promise.all(
    ["im_recall_message", "wecom_message.send_message", "im.send_mesage"].map((name) =>
      runCli(["call", name, "--help"])
    ),
  );
  assert.match(
    feishu.stdout,
    /Risk: high-risk-write[^]*--message[^]*Example:\n {2}feishu-tools call im\.recall_message --/,
  );
  assert.match(wecom.stdout, /--format TEXT +One of: text, markdown/);
  assert.deepEqual([feishu.code, wecom.code, unknown.code], [0, 0, 2]);
  assert.match(unknown.stderr, /Did you mean "im.send_message"\?/);
});

Deno.test("call sends text from standard input, and a write without approval is waiting", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  const env = { ...tenant.env, FEISHU_WRITE_TOOLS: "im.send_message", BROWSER: "none" };
  const args = ["call", "im.send_message", "--to", "项目群", "--text-file", "-"];
  const waiting = await runWithStdin(Deno.execPath(), [...CLI, ...args], "第一行", env);
  assert.deepEqual([waiting.code, JSON.parse(waiting.stdout).state], [4, "waiting"]);
  const asCsv = await runCli([...args.slice(0, -2), "--text", "a", "--format", "csv"], env);
  assert.deepEqual([asCsv.code, asCsv.stdout, tenant.listSentMessages()], [4, "", []]);
  assert.match(asCsv.stderr, /"state":"waiting"[^]*feishu-tools approve/);
  const { code } = await runWithStdin(Deno.execPath(), [...CLI, ...args], "第一行", {
    ...env,
    FEISHU_APPROVAL: "host",
  });
  assert.equal(code, 0);
  assert.match(tenant.listSentMessages()[0].body.content, /第一行/);
});

Deno.test(
  "a mounted tool has flags and help, and its parameters may have the names of global flags",
  UNSANITIZED,
  async () => {
    const properties = {
      limit: { anyOf: [{ type: "integer" }, { type: "null" }] },
      tags: { type: "array", items: { type: "string" } },
      zipCode: { type: ["string", "null"] },
      profile: { type: "string" },
    };
    await using remote = startRemoteServer({ tools: [createDefinition("find", properties, { required: ["tags"] })] });
    const env = { MCP_MOUNTS: JSON.stringify({ crm: { ...createMountOptions(remote), writeTools: [] } }) };
    const runTool = (...tokens) => runCli(["call", ...tokens], env);
    const disabled = await runTool("crm.add_note", "--text", "a");
    assert.deepEqual([disabled.code, remote.requests], [3, []]);
    const { stdout } = await runTool(
      "crm.find",
      "--limit",
      "3",
      "--tags",
      "a,b",
      "--zipCode",
      "100",
      "--",
      "--profile",
      "p",
    );
    assert.deepEqual(JSON.parse(JSON.parse(stdout).text), { limit: 3, tags: ["a,b"], zipCode: "100", profile: "p" });
    assert.match((await runTool("crm.find", "--help")).stdout, /--limit INTEGER[^]*call crm\.find --tags text/);
    assert.match((await runTool("crm.find", "--fetch-all")).stderr, /--fetch-all does not apply to crm\.find/);
    const spec = { name: "crm.find", inputSchema: { properties }, remote: true };
    assert.throws(() => parseCallLine(["--profile", "p"], spec), /--profile p is ambiguous/);
    assert.equal(remote.calls.length, 1);
  },
);

Deno.test("a dispatcher takes its target's arguments as JSON, and the demo includes WeCom", async () => {
  const dispatched = await runCli([
    "call",
    "feishu.call_read",
    "--tool",
    "contact_get_user",
    "--arguments",
    '{"user":"me"}',
    "--demo",
  ]);
  assert.equal(JSON.parse(dispatched.stdout).id, "ou_chenjing");
  assert.match((await runCli(["--demo", "call", "wecom_contact.list_departments"])).stdout, /销售部/);
});
