import assert from "node:assert/strict";
import { App, extend, Toolkit } from "../../mod.ts";
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import { FEISHU } from "../support/cases.ts";
import { ALL_TOOLS_ENABLED } from "../support/sandbox.ts";

const identities = ["tenant"];
const createSchema = (...names) => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
});

/** In the format of release 0.1.0: a write has no `idempotency_key` or `write_id`, and an endpoint has no `rates`. */
const DOMAIN = {
  tools: {
    "team.get_name": {
      name: "team.get_name",
      title: "Get name (team)",
      description: "Get a team's name.",
      risk: "read",
      identities,
      inputSchema: createSchema("chat"),
      outputSchema: createSchema("name"),
      params: { chat: { kind: "id", required: true, bind: [{ at: ["path", "chat_id"] }] } },
      calls: ["im.v1.chat.get"],
      lookups: [],
      returns: [{ key: "name" }],
      uses: [],
    },
    "team.set_name": {
      name: "team.set_name",
      title: "Set name (team)",
      description: "Rename a team.",
      risk: "write",
      identities,
      undo: "Rename it again.",
      inputSchema: createSchema("chat", "name"),
      outputSchema: createSchema("acted_as"),
      params: {
        chat: { kind: "id", required: true, bind: [{ at: ["path", "chat_id"] }] },
        name: { kind: "text", required: true, bind: [{ at: ["body", "name"] }] },
        dry_run: { kind: "boolean" },
      },
      calls: ["im.v1.chat.update"],
      lookups: [],
      returns: [],
      uses: [],
    },
  },
  endpoints: {
    "im.v1.chat.get": {
      id: "im.v1.chat.get",
      http: "GET",
      route: "/open-apis/im/v1/chats/:chat_id",
      identities,
      scopes: [],
    },
    "im.v1.chat.update": {
      id: "im.v1.chat.update",
      http: "PUT",
      route: "/open-apis/im/v1/chats/:chat_id",
      identities,
      scopes: [],
      writes: true,
      rehearsal: {},
    },
  },
  code: {},
};

/** It has no `translations`. */
const registry = {
  contracts: { "team.get_name": { risk: "read", identities }, "team.set_name": { risk: "write", identities } },
  domains: { team: () => Promise.resolve({ default: DOMAIN }) },
  routing: { team: "Teams." },
  listed: {},
  search: () => Promise.resolve({ index: "" }),
  manual: () => Promise.resolve({ manual: { tools: {}, endpoints: {}, guides: {}, decisions: {} } }),
  catalog: () => Promise.resolve({ methods: {}, index: "" }),
  shared: () => Promise.resolve({ code: {} }),
};

const PLATFORMS = { App: { profile: feishuPlatform.profile, registry }, extend: extend(feishuPlatform, registry) };

for (const [entryPoint, platform] of Object.entries(PLATFORMS)) {
  Deno.test(`a registry of release 0.1.0 serves its reads and declared writes through ${entryPoint}`, async () => {
    const chat = { name: "Team" };
    function fetch(url, { method, body }) {
      if (method === "PUT") Object.assign(chat, JSON.parse(body));
      const isChatRequest = new URL(url).pathname.endsWith("/oc_project");
      return Promise.resolve(Response.json(isChatRequest ? FEISHU.reply(chat) : FEISHU.ambient(new URL(url), method)));
    }
    const credentials = { appId: "cli_test", appSecret: "test-secret", baseUrl: "https://api.invalid" };
    const toolkit = new Toolkit({
      apps: [new App(platform, { ...credentials, ...ALL_TOOLS_ENABLED, fetch })],
    });
    const args = { chat: "oc_project", name: "Atlas" };
    assert.deepEqual((await toolkit.call("team.set_name", { ...args, dry_run: true })).data.writes[0].body, {
      name: "Atlas",
    });

    const questions = [];
    const { error } = await toolkit.call("team.set_name", args, {
      approve: ({ message }) => questions.push(message) > 0,
    });
    assert.equal(error, undefined);
    assert.match(questions[0], /Set name \(team\)[^]*name: Atlas/);
    assert.deepEqual((await toolkit.call("team.get_name", { chat: args.chat })).data, { name: "Atlas" });
  });
}
