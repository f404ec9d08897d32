import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { bundleCli } from "../../scripts/bundle.ts";
import { formatTable } from "../../src/cli/table.ts";
import { getStateDirectory } from "../../src/cli/variables.ts";
import { createWecomSandbox } from "../../src/sandbox/wecom/mod.ts";
import { createIsolatedEnv, runCli, serveOnLoopback, UNSANITIZED } from "../support/hosts.ts";
import { createTempDirectory, serveTenant } from "../support/oauth.ts";
import { HAS_TERMINAL, runOnTerminal } from "./terminal.ts";

const createSendArgs = (text, extraArgs = {}) => [
  "call",
  "im.send_message",
  JSON.stringify({ to: "oc_project", text, ...extraArgs }),
];

/** Defines a test with a sandbox tenant and a state directory that does not exist yet. */
function defineTest(name, run, options = {}) {
  Deno.test(name, { ...UNSANITIZED, ...options }, async () => {
    await using root = await createTempDirectory();
    await using tenant = serveTenant();
    const directory = `${root.path}/state`;
    const env = {
      ...tenant.env,
      FEISHU_STATE_DIRECTORY: directory,
      FEISHU_WRITE_TOOLS: "im.send_message",
      FEISHU_APPROVAL: "host",
      FEISHU_LANGUAGE: "en",
    };
    const runCommand = (args, overrides) => runCli(args, { ...env, ...overrides });
    const sendMessage = async (text) => JSON.parse((await runCommand(createSendArgs(text))).stdout).write_id;
    const listDeletedFlags = () => tenant.sandbox.chats.messages.map(({ deleted }) => deleted === true);
    await run({ root: root.path, directory, tenant, env, runCommand, sendMessage, listDeletedFlags });
  });
}

const parseTable = ({ stdout }) => stdout.trimEnd().split("\n").map((line) => line.split(/ {2,}/));

Deno.test("the state directory depends only on the given variables", () => {
  const home = { HOME: "/home/ann" };
  const environments = [
    {},
    home,
    { ...home, LOCALAPPDATA: "C:/Local" },
    { ...home, XDG_STATE_HOME: "/xdg" },
    { XDG_STATE_HOME: "/xdg", FEISHU_STATE_DIRECTORY: "/own" },
  ];
  assert.deepEqual(environments.map(getStateDirectory), [
    undefined,
    "/home/ann/.local/state/feishu-tools",
    "C:/Local/feishu-tools",
    "/xdg/feishu-tools",
    "/own",
  ]);
});

defineTest("a read, a dry run, the history and the demo create no state", async ({ runCommand, directory }) => {
  const results = await Promise.all(
    [["history"], ["call", "im.list_chats"], createSendArgs("Hi", { dry_run: true }), [
      ...createSendArgs("Hi"),
      "--demo",
    ]]
      .map((args) => runCommand(args)),
  );
  assert.deepEqual(results.map(({ code }) => code), [0, 0, 0, 0]);
  assert.deepEqual([results[0].stdout, existsSync(directory)], ["No writes in the last 7 days.\n", false]);
});

defineTest("concurrent Node and Deno processes execute one write once", async ({ root, env, tenant, runCommand }) => {
  await bundleCli(root);
  const args = createSendArgs("Hi", { idempotency_key: "once" });
  async function runOnNode() {
    const { code, stdout, stderr } = await new Deno.Command("node", {
      args: [`${root}/cli.js`, ...args],
      ...createIsolatedEnv(env),
    }).output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }
  const results = await Promise.all([runOnNode(), runCommand(args), runOnNode(), runCommand(args)]);
  assert.deepEqual(results.map(({ code, stderr }) => [code, stderr]), Array(4).fill([0, ""]));
  assert.equal(new Set(results.map(({ stdout }) => JSON.parse(stdout).write_id)).size, 1);
  assert.equal(tenant.listSentMessages().length, 1);
});

defineTest(
  "without usable state, a write sends nothing and names the setting",
  async ({ root, tenant, runCommand }) => {
    async function assertWriteFails(overrides, expectedText) {
      const { code, stdout } = await runCommand(createSendArgs("Hi"), overrides);
      const { subtype, message, hint } = JSON.parse(stdout).error;
      assert.deepEqual([code, subtype, tenant.listSentMessages()], [1, "state_unavailable", []]);
      assert.ok(message.includes(expectedText), message);
      assert.match(hint, /FEISHU_STATE_DIRECTORY/);
    }
    await Deno.writeTextFile(`${root}/file`, "");
    const belowFile = { FEISHU_STATE_DIRECTORY: `${root}/file/state` };
    await assertWriteFails(belowFile, `state directory ${root}/file/state:`);
    assert.equal((await runCommand(["call", "im.list_chats"], belowFile)).code, 0);
    await assertWriteFails(
      { FEISHU_STATE_DIRECTORY: "", HOME: "", XDG_STATE_HOME: "", LOCALAPPDATA: "" },
      "HOME is not set",
    );

    const database = new DatabaseSync(`${root}/state.sqlite`);
    database.exec("PRAGMA user_version = 2");
    database.close();
    await assertWriteFails({ FEISHU_STATE_DIRECTORY: root }, `${root}: its schema version is 2`);
  },
);

defineTest("history lists writes, and undo reverses the latest or a given one", async (fixture) => {
  const { runCommand, sendMessage, listDeletedFlags } = fixture;
  const ids = [await sendMessage("First"), await sendMessage("Second"), await sendMessage("Third")];
  assert.equal((await runCommand(["undo", ids[1]])).code, 0);
  assert.deepEqual(listDeletedFlags(), [false, true, false]);
  assert.match((await runCommand(["undo"])).stderr, new RegExp(`Undoing ${ids[2]}`));
  assert.deepEqual(listDeletedFlags(), [false, true, true]);

  const [header, ...rows] = parseTable(await runCommand(["history"]));
  assert.deepEqual(header, ["WRITE_ID", "TIME", "STATE", "UNDOABLE", "ACTION", "TARGET"]);
  assert.deepEqual(rows.slice(0, 2).map((row) => [row[3], row[4].split(":")[0]]), Array(2).fill(["no", "Undo"]));
  assert.deepEqual(rows.slice(2).map(([id, , state, undoable]) => [id, state, undoable]), [
    [ids[2], "undone", "no"],
    [ids[1], "undone", "no"],
    [ids[0], "done", "yes"],
  ]);
  assert.match(rows[0][1], /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/);

  await runCommand(["undo"]);
  assert.deepEqual(listDeletedFlags(), [true, true, true]);
  const { code, stderr } = await runCommand(["undo"]);
  assert.deepEqual([code, /No recent write can be undone/.test(stderr)], [1, true]);
  assert.equal(JSON.parse((await runCommand(["undo", "w_unknown"])).stdout).error.subtype, "not_found");
});

defineTest("undo says how to reach an earlier write if the latest one conflicts", async (fixture) => {
  await fixture.sendMessage("Recalled in Feishu");
  fixture.tenant.sandbox.chats.messages[0].deleted = true;
  const { code, stderr } = await fixture.runCommand(["undo"]);
  assert.deepEqual([code, /pass its WRITE_ID/.test(stderr)], [1, true]);
});

defineTest("undo requires approval on a terminal", async ({ env, runCommand, sendMessage, listDeletedFlags }) => {
  await sendMessage("Wrong chat");
  const askEnv = { ...env, FEISHU_APPROVAL: "ask" };
  assert.equal((await runCommand(["undo"], askEnv)).code, 4);
  const { code, stdout } = await runOnTerminal(["undo"], "n\n", askEnv);
  assert.match(stdout, /Undo: [^]*Wrong chat[^]*Approve\? \[y\/N\]/);
  assert.deepEqual([code, listDeletedFlags()], [4, [false]]);
  assert.deepEqual([(await runOnTerminal(["undo"], "y\n", askEnv)).code, listDeletedFlags()], [0, [true]]);
}, { ignore: !HAS_TERMINAL });

defineTest("history and undo report a policy that disables their tools", async ({ runCommand, sendMessage }) => {
  await sendMessage("Hi");
  const history = await runCommand(["history"], { FEISHU_WRITE_TOOLS: "" });
  const undo = await runCommand(["undo"], { FEISHU_WRITE_TOOLS: "im.send_message -feishu.undo_write" });
  assert.deepEqual([history.code, undo.code], [3, 3]);
  assert.match(history.stdout, /enable a write tool/);
  assert.match(undo.stdout, /remove -feishu.undo_write/);
});

defineTest("history and undo include WeCom's writes", async ({ directory, runCommand, sendMessage }) => {
  const { app: { corpId, secret, agentId, fetch } } = createWecomSandbox();
  await using wecom = serveOnLoopback((request) => fetch(request.url, request));
  const wecomEnv = {
    WECOM_CORP_ID: corpId,
    WECOM_SECRET: secret,
    WECOM_AGENT_ID: `${agentId}`,
    WECOM_BASE_URL: wecom.origin,
    WECOM_WRITE_TOOLS: "wecom_contact.create_tag",
    WECOM_APPROVAL: "host",
    FEISHU_STATE_DIRECTORY: directory,
  };
  const feishuId = await sendMessage("Hi");
  const created = await runCli(["call", "wecom_contact.create_tag", '{"name":"Reviewers"}'], wecomEnv);
  const { write_id: wecomId } = JSON.parse(created.stdout);
  const listIds = (result) => parseTable(result).slice(1).map(([id]) => id);
  assert.deepEqual(listIds(await runCli(["history"], wecomEnv)), [wecomId]);
  assert.deepEqual(new Set(listIds(await runCommand(["history"], wecomEnv))), new Set([wecomId, feishuId]));
  const { stderr } = await runCommand(["undo", wecomId], { ...wecomEnv, MCP_AUDIT: "on" });
  assert.match(stderr, new RegExp(`Undoing ${wecomId}[^]*"tool":"wecom.undo_write"`));
});

Deno.test("a table aligns wide characters, and keeps each row on one line", () => {
  assert.equal(
    formatTable([["ACTION", "TARGET"], ["发送消息", "a\nb\x1b"], ["👍", ""]]),
    "ACTION    TARGET\n发送消息  a b\ufffd\n👍",
  );
});
