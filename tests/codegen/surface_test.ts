import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { parse } from "yaml";
import { createEnvelopes } from "../../src/codegen/reports/envelope.ts";
import { selectMinimalScopes } from "../../src/codegen/reports/scopes.ts";
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import { loadManifest } from "../../src/core/manifest.ts";
import { VERSION } from "../../src/utils/version.ts";
import { wecomPlatform } from "../../profiles/wecom/app.ts";
import { runCli } from "../support/hosts.ts";
import { connectTestClient } from "../support/sandbox.ts";

const PLATFORMS = [feishuPlatform, wecomPlatform];
const readProjectFile = (path) => Deno.readTextFileSync(new URL(`../../${path}`, import.meta.url));
const listDirectory = (directory) =>
  [...Deno.readDirSync(new URL(`../../${directory}`, import.meta.url))].map(({ name }) => name).sort();
const readGoldenEnvelopes = (name) =>
  listDirectory(`golden/${name}`).filter((file) => file.endsWith(".json")).flatMap((file) =>
    JSON.parse(readProjectFile(`golden/${name}/${file}`))
  );
const listMatches = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);

for (const platform of PLATFORMS) {
  const { name, title } = platform.profile;

  Deno.test(`${title}'s schemas, types, registry, golden files, reference, skills and README agree`, async () => {
    const manifest = await loadManifest(platform);
    const golden = readGoldenEnvelopes(name);
    const skillsDirectory = `generated/${name}/skills`;
    const sources = {
      schemas: manifest.tools.map((tool) => tool.name),
      types: listMatches(readProjectFile(`generated/${name}/tools.ts`), /^ {2}"(.+?)":/gm),
      golden: golden.map((tool) => tool.name),
      reference: listMatches(
        readProjectFile(`generated/${name}/reference.md`).split("## Undo")[0],
        /^\| `(\w+\.\w+)`/gm,
      ),
      skills: listDirectory(skillsDirectory).flatMap((skill) =>
        listMatches(readProjectFile(`${skillsDirectory}/${skill}/references/tools.md`), /^## (\S+)/gm)
      ),
    };
    const toolNames = Object.keys(platform.registry.contracts);
    const indexByName = (tools) => Object.fromEntries(tools.map((tool) => [tool.name, tool]));
    assert.deepEqual({
      ...Object.fromEntries(Object.entries(sources).map(([source, names]) => [source, names.toSorted()])),
      envelopes: JSON.parse(JSON.stringify(indexByName(createEnvelopes(manifest)))),
      counts: ["README.md", "README.zh.md"].map((file) =>
        new RegExp(`\\[(\\d+)<!-- count ${name} --> [^\\]]*\\]\\(generated/${name}/reference.md`).exec(
          readProjectFile(file),
        )?.[1]
      ),
    }, {
      ...Object.fromEntries(Object.keys(sources).map((source) => [source, toolNames])),
      envelopes: indexByName(golden),
      counts: [`${toolNames.length}`, `${toolNames.length}`],
    });
  });

  Deno.test(`${title}'s names and schemas are valid for every model provider`, () => {
    const ajv = new Ajv();
    const unsupportedPattern =
      /"(anyOf|oneOf|allOf|\$ref|\$schema|const|patternProperties|additionalProperties)":|"type":\[/;
    for (const tool of readGoldenEnvelopes(name)) {
      assert.match(tool.name.replace(".", "_"), /^[a-z][a-z0-9_]{0,39}$/);
      assert.doesNotMatch(JSON.stringify(tool.parameters), unsupportedPattern);
      assert.ok(ajv.validateSchema(tool.parameters) && ajv.validateSchema(tool[`x-${name}`].output_schema), tool.name);
    }
  });

  Deno.test(`${title}'s skills have valid front matter, and links that resolve`, () => {
    for (const skill of listDirectory(`generated/${name}/skills`)) {
      const directory = `generated/${name}/skills/${skill}`;
      const text = readProjectFile(`${directory}/SKILL.md`);
      const { name: skillName, description, metadata } = parse(text.split("---\n")[1]);
      assert.deepEqual([skillName, metadata], [skill, { format_version: "2", package_version: VERSION }]);
      assert.ok(/^[a-z\d]+(-[a-z\d]+)*$/.test(skill) && skill.length <= 64 && description.length <= 1024);
      listMatches(text, /\]\((references\/.+?)\)/g).forEach((link) =>
        assert.ok(readProjectFile(`${directory}/${link}`))
      );
    }
  });
}

async function countListingTokens(app) {
  await using agent = await connectTestClient({ app });
  const { tools } = await agent.client.listTools();
  return {
    totalTokens: countTokens(JSON.stringify(tools)),
    tokensByTool: tools.map((tool) => countTokens(JSON.stringify(tool))),
  };
}

Deno.test("the default list has at most 24 tools and 5,300 tokens", async () => {
  const { totalTokens, tokensByTool } = await countListingTokens({ tools: ["@default"], writeTools: [] });
  assert.ok(tokensByTool.length <= 24 && totalTokens <= 5300, `${tokensByTool.length} tools, ${totalTokens} tokens`);
});

Deno.test("the full list has at least 360 tools, with a mean of at most 280 tokens and a maximum of 900", async () => {
  const { totalTokens, tokensByTool } = await countListingTokens({});
  assert.ok(
    tokensByTool.length >= 360 && totalTokens / tokensByTool.length <= 280 && Math.max(...tokensByTool) <= 900,
    `${tokensByTool.length}: ${totalTokens}, ${Math.max(...tokensByTool)}`,
  );
});

Deno.test("selectMinimalScopes removes redundant scopes, and never replaces narrow scopes with a broad one", () => {
  const endpoints = [{ scopes: ["a:read", "a"] }, { scopes: ["a:write", "a"] }, { scopes: ["b:read", "b"] }, {
    scopes: ["b"],
  }];
  assert.deepEqual(selectMinimalScopes(endpoints, "tenant"), ["a:read", "a:write", "b"]);
  assert.deepEqual(selectMinimalScopes([{ scopes: ["x"], userScopes: ["y"], extraScopes: { user: ["z"] } }], "user"), [
    "y",
    "z",
  ]);
});

Deno.test("export prints the scopes of the enabled tools, and writes the other exports", async () => {
  const { stdout } = await runCli(["export", "scopes"], { FEISHU_TOOLS: "im.list_members", FEISHU_IDENTITIES: "user" });
  assert.deepEqual(JSON.parse(stdout), {
    scopes: { tenant: [], user: ["im:chat.members:read", "im:chat:read", "offline_access"] },
  });

  const directory = await Deno.makeTempDir();
  await runCli(["export", "all", directory]);
  const readExport = (path) => Deno.readTextFileSync(`${directory}/${path}`);
  assert.match(readExport("skills/feishu-im/SKILL.md"), /^feishu-tools call im.list_messages /m);
  assert.equal(readExport("feishu-reference.md"), readProjectFile("generated/feishu/reference.md"));
  assert.equal(JSON.parse(readExport("feishu-envelopes.json")).length, readGoldenEnvelopes("feishu").length);
  assert.doesNotMatch(readExport("feishu-envelopes.json"), /"(when|avoid_when|prerequisites|tips)": "(None\.)?"/);
  await Deno.remove(directory, { recursive: true });
  assert.match((await runCli(["export", "skils"])).stderr, /Choose from: all, skills/);
});

Deno.test("the tools command searches for and describes tools without credentials", async () => {
  assert.match((await runCli(["tools", "撤回消息"])).stdout, /^off +im.recall_message +high-risk-write/);
  assert.match((await runCli(["tools", "im_list_members"])).stdout, /"required": \[\s+"chat"/);
  assert.equal((await runCli(["tools", "zzzz"])).code, 1);
});

Deno.test("a tool's own field scope is exported for that tool, and not for others that call its endpoint", async () => {
  const exportScopes = async (tool) =>
    JSON.parse((await runCli(["export", "scopes"], { FEISHU_TOOLS: tool })).stdout).scopes;
  const scope = "drive:file.meta.sec_label.read_only";
  const { tenant, user } = await exportScopes("drive.get_file_info");
  assert.ok(tenant.includes(scope) && user.includes(scope));
  assert.ok(!JSON.stringify(await exportScopes("drive.list_comments")).includes(scope));
});
