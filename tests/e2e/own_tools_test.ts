import assert from "node:assert/strict";
import { cp } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { App, extend, feishuPlatform, Toolkit } from "@mud/feishu-tools";
import { feishuExtension, runGenerator } from "@mud/feishu-tools/generate";
import { createSandbox } from "@mud/feishu-tools/sandbox";
import { openProject } from "../../src/codegen/command.ts";
import { registry } from "../../examples/own-tools/generated/feishu/registry.ts";
import { createStandupApp } from "../../examples/own-tools/mod.ts";

const EXAMPLE_DIRECTORY = "examples/own-tools";
const CURATION_FILE = "curation/feishu/standup.ts";

/** Creates a temporary project outside the repository, with access to the installed packages. Use it with `await using`. */
async function createExternalProject(source) {
  const directory = await Deno.makeTempDir();
  if (source) await cp(source, directory, { recursive: true });
  await Deno.symlink(await Deno.realPath("node_modules"), `${directory}/node_modules`);
  return {
    root: pathToFileURL(`${directory}/`),
    async writeFile(file, text) {
      await Deno.mkdir(`${directory}/${file}`.replace(/[^/]+$/, ""), { recursive: true });
      await Deno.writeTextFile(`${directory}/${file}`, text);
    },
    async replaceText(file, searchText, replacement) {
      await this.writeFile(file, (await Deno.readTextFile(`${directory}/${file}`)).replace(searchText, replacement));
    },
    async runCheck() {
      const args = ["run", "-A", "--deny-net", "--config=deno.json", `${directory}/gen.ts`, "--check"];
      const { code, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
      return { code, stderr: new TextDecoder().decode(stderr) };
    },
    [Symbol.asyncDispose]: () => Deno.remove(directory, { recursive: true }),
  };
}

function createStandupToolkit(settings = {}) {
  const sandbox = createSandbox();
  const approvalMessages = [];
  const app = createStandupApp({ ...sandbox.app, tools: ["*"], writeTools: ["standup.*"], ...settings });
  const toolkit = new Toolkit({ apps: [app], approve: ({ message }) => approvalMessages.push(message) > 0 });
  const getSentMessages = () =>
    sandbox.requests.filter(({ method, path }) => method === "POST" && path === "/im/v1/messages");
  return { toolkit, approvalMessages, getSentMessages };
}

Deno.test("the example imports the package only by its name", async () => {
  const project = openProject(pathToFileURL(`${Deno.cwd()}/`));
  const files = await project.listFiles(EXAMPLE_DIRECTORY);
  for (const file of files.filter((file) => file.endsWith(".ts"))) {
    for (const [, specifier] of (await project.readFile(file)).matchAll(/(?:from |import\()"(\.[^"]+)"/g)) {
      assert.ok(files.includes(new URL(specifier, `file:///${file}`).pathname.slice(1)), `${file}: ${specifier}`);
    }
  }
});

Deno.test("outside the repository the example passes the gate, until it returns another field", async () => {
  await using project = await createExternalProject(EXAMPLE_DIRECTORY);
  assert.deepEqual(await project.runCheck(), { code: 0, stderr: "" }, "Run `deno task example`.");
  await project.replaceText(CURATION_FILE, "returns: [", 'returns: ["description", ');
  const { code, stderr } = await project.runCheck();
  assert.equal(code, 1);
  assert.match(stderr, /WIDENS {2}standup.get_host: field newly returned: description/);
});

Deno.test("an extension without translations generates, and one with an incomplete file does not", async () => {
  await using project = await createExternalProject(EXAMPLE_DIRECTORY);
  const file = "assets/feishu/translations/standup.json";
  const generate = () => runGenerator({ root: project.root, profiles: [feishuExtension], args: [] });
  await project.replaceText(file, /^ *"chat".*\n/m, "");
  assert.match((await project.runCheck()).stderr, /standup.remind_member: These keys have no translation: chat/);
  await Deno.remove(new URL(file, project.root));
  assert.equal(await generate(), 0);
});

Deno.test("added tools get the same diagnostics, and cannot conflict with the package's declarations", async () => {
  await using project = await createExternalProject(EXAMPLE_DIRECTORY);
  await project.replaceText(CURATION_FILE, '"owner_id as', '"ownr_id as');
  await project.writeFile(
    "curation/feishu/more.ts",
    `const read = { description: "x", keywords: [], effect: "read", returns: ["x"], example: {} };
    const manual = { manual: "GET /x", as: "tenant", scopes: [], reply: "{ x: string }" };
    export const tools = { "im.get_pay": { ...read, calls: ["wages.get"] } };
    export const endpoints = { "wages.get": manual, "im.v1.chat.search": { as: "tenant", scopes: [] } };
    export const decisions = { wages: { state: "forbidden", reason: "Private." } };`,
  );
  const { code, stderr } = await project.runCheck();
  assert.equal(code, 1);
  assert.match(stderr, /GEN003 curation\/feishu\/standup.ts: standup.get_host: .*\n.*"owner_id"/);
  assert.match(stderr, /GEN009 .* im.get_pay: The domain or wire name conflicts with im\./);
  assert.match(stderr, /GEN009 .* im.v1.chat.search: A codec or view/);
  assert.match(stderr, /GEN023 .* im.get_pay: The area wages is forbidden/);
});

Deno.test("an added read uses the package's codecs and views", async () => {
  const { data } = await createStandupToolkit().toolkit.call("standup_get_host", { chat: "项目群" });
  assert.deepEqual(data, { team: "项目群", host: { id: "ou_chenjing", name: "陈静" } });
});

Deno.test("an added write is disabled by default, requires approval, and respects writeTargets", async () => {
  const args = { chat: "项目群", user: "张三" };
  for (
    const [settings, subtype] of [[{ writeTools: [] }, "write_not_allowed"], [
      { writeTargets: ["oc_x"] },
      "target_not_allowed",
    ]]
  ) {
    const { toolkit, getSentMessages } = createStandupToolkit(settings);
    assert.equal((await toolkit.call("standup.remind_member", args)).error.subtype, subtype);
    assert.deepEqual(getSentMessages(), []);
  }
  const { toolkit, approvalMessages, getSentMessages } = createStandupToolkit();
  assert.match((await toolkit.call("standup.remind_member", args)).data.message_id, /^om_/);
  assert.match(
    approvalMessages[0],
    /发送站会提醒[^]*接收人：张三[^]*消息内容：Please post your stand-up update on today's work/,
  );
  assert.deepEqual(getSentMessages().map(({ body }) => body.receive_id), ["ou_zhangsan"]);
});

Deno.test("a handler's own error reaches the model", async () => {
  const { toolkit, getSentMessages } = createStandupToolkit();
  const { error } = await toolkit.call("standup.remind_member", { chat: "项目群", user: "ou_stranger" });
  assert.match(error.message, /user "ou_stranger" is not a member of chat "oc_/);
  assert.deepEqual(getSentMessages(), []);
});

Deno.test("discovery covers both the added tools and the package's", async () => {
  const { toolkit } = createStandupToolkit();
  const callDiscoveryTool = async (name, args) => (await toolkit.call(`feishu.${name}`, args)).data;
  assert.equal((await callDiscoveryTool("tool_search", { query: "谁主持站会" })).tools[0].name, "standup_get_host");
  assert.equal((await callDiscoveryTool("tool_search", { query: "群里有谁" })).tools[0].name, "im_list_members");
  assert.match((await callDiscoveryTool("guidance_read", { topic: "standup" })).markdown, /^# Stand-ups/);
  const { tools } = await callDiscoveryTool("schema_read", { method: "im.v1.message.create" });
  assert.ok(tools.includes("standup_remind_member") && tools.includes("im_send_message"));
  assert.equal((await callDiscoveryTool("capability_lookup", { query: "站会提醒" })).status, "curated");
  assert.match(toolkit.instructions(), /^standup: Who hosts/m);
});

Deno.test("a registry with a duplicate domain fails at startup", () => {
  assert.throws(() => extend(extend(feishuPlatform, registry), registry), /standup.get_host clashes/);
});

Deno.test("a project can declare a new platform without an SDK", async () => {
  await using project = await createExternalProject();
  await project.writeFile("assets/acme/guides/shop.md", "# Shop\n\nOrders.\n");
  await project.writeFile(
    "curation/acme/shop.ts",
    `import { id } from "@mud/feishu-tools/declare";
    export const endpoints = {
      "shop.get": { manual: "GET /orders/:order", as: "tenant", scopes: [], reply: "{ note: string; phone: string }" },
    };
    export const tools = {
      "shop.get_order": {
        description: "Get an order.", keywords: [], effect: "read", calls: ["shop.get"],
        params: { order: id() }, returns: ["note"], example: { order: "1" },
      },
    };`,
  );
  const paging = { items: ["items"], size: ["limit"], cursor: ["cursor"], next: ["next"], more: [] };
  const runInMode = (mode) =>
    runGenerator({ root: project.root, profiles: [{ name: "acme", dangerWords: [], paging }], args: [mode] });
  assert.deepEqual([await runInMode("--golden"), await runInMode("--check")], [0, 0]);

  const profile = {
    name: "acme",
    title: "Acme",
    baseUrl: "https://acme.invalid",
    credentials: { clientId: { role: "id" } },
    targetFields: [],
    tokenRequest: () => ({ http: "POST", route: "/token" }),
    readToken: ({ token }) => ({ token, seconds: 60 }),
    sign: ({ headers }, token) => void (headers.authorization = token),
    read: ({ body }) => ({ data: body }),
  };
  const { registry } = await import(new URL("generated/acme/registry.ts", project.root).href);
  const fetch = (url) => Promise.resolve(Response.json({ token: "a-token", note: new URL(url).pathname, phone: "1" }));
  const toolkit = new Toolkit({ apps: [new App({ profile, registry }, { clientId: "a", tools: ["*"], fetch })] });
  assert.deepEqual((await toolkit.call("shop.get_order", { order: 7 })).data, { note: "/orders/7" });
});
