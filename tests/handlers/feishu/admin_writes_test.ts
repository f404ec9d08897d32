import assert from "node:assert/strict";
import { createMockedToolkit } from "../../support/mock_routes.ts";

const CHINESE_APP = { as: "tenant", language: "zh" };
const SPACE = "7000000000000000001";
const TENANT_KEY = "1a2b3c4d5e6f7a8b";
const createRichText = (text) => ({ blocks: [{ paragraph: { elements: [{ text_run: { text } }] } }] });
const listWrites = (sent) => sent.filter(({ method }) => method !== "GET");

const createOkrRoutes = () => ({
  "/objectives/11": { objective: { content: createRichText("增长"), score: 0.3 } },
  "/11/key_results": { items: [{ content: createRichText("签约十家") }] },
  "/key_results/21": { key_result: { content: createRichText("签约十家") } },
  "/21/indicators": { indicator: { id: "31", current_value: 40 } },
});
const createLingoRoutes = () => ({ "/enterprise_1": { entity: { main_keys: [{ key: "ARR" }], description: "旧" } } });
const createRuleRoutes = () => ({
  "/collaboration_tenants": { items: [{ tenant_key: TENANT_KEY, name: { default_value: "远山贸易" } }] },
  "/collaboration_rules": {
    items: [{ rule_id: "5", subjects: { open_user_ids: ["ou_a"] }, objects: { open_user_ids: ["ou_y"] } }],
  },
});

const CASES = [{
  tool: "okr.update_objective",
  args: { objective: "11", score: 0.7 },
  routes: createOkrRoutes(),
  preview: /修改目标\n目标：增长.*评分：0.3 → 0.7/s,
  edit: (routes) => routes["/objectives/11"].objective.score = 0.5,
}, {
  tool: "okr.update_key_result",
  args: { key_result: "21", text: "签约二十家" },
  routes: createOkrRoutes(),
  preview: /内容：签约十家 → 签约二十家/,
  edit: (routes) => routes["/key_results/21"].key_result.content = createRichText("续约"),
}, {
  tool: "okr.delete_objective",
  args: { objective: "11" },
  routes: createOkrRoutes(),
  preview: /一并删除的关键结果：签约十家/,
  edit: (routes) => routes["/11/key_results"].items.push({ content: createRichText("续约") }),
}, {
  tool: "okr.update_indicator",
  args: { key_result: "21", current: 60 },
  routes: createOkrRoutes(),
  preview: /当前值：40 → 60/,
  edit: (routes) => routes["/21/indicators"].indicator.current_value = 50,
}, {
  tool: "lingo.update_entity",
  args: { entity: "enterprise_1", definition: "新" },
  routes: createLingoRoutes(),
  preview: /词条：ARR.*释义：旧 → 新/s,
  edit: (routes) => routes["/enterprise_1"].entity.aliases = [{ key: "年收入" }],
}, {
  tool: "lingo.delete_entity",
  args: { entity: "enterprise_1" },
  routes: createLingoRoutes(),
  preview: /释义：旧 → （空）/,
  edit: (routes) => routes["/enterprise_1"].entity.description = "新",
}, {
  tool: "application.update_app_visibility",
  args: { app: "cli_1", users: ["ou_a"] },
  routes: { "/applications": { app_list: [{ app_id: "cli_1", app_name: "报销" }] }, "/app/visibility": {} },
  preview: /应用：报销\n操作：加入可用范围\n成员：Ann/,
  edit: (routes) => routes["/app/visibility"].is_visible_to_all = 1,
}, {
  tool: "trustparty.update_rule",
  args: { tenant: TENANT_KEY, rule: "5", our_departments: ["0"], their_users: ["ou_x"] },
  routes: createRuleRoutes(),
  preview: /关联组织：远山贸易.*我方部门：全公司.*原我方范围：Ann/s,
  edit: (routes) => routes["/collaboration_rules"].items[0].subjects.open_user_ids.push("ou_b"),
}];

for (const { tool, args, routes, preview, edit } of CASES) {
  Deno.test(`${tool} has a Chinese preview, and conflicts with an edit during approval`, async () => {
    const { call, sent, questions } = createMockedToolkit(routes, CHINESE_APP);
    const { error } = await call(tool, args, () => edit(routes));
    assert.match(questions[0], preview);
    assert.deepEqual([error?.category, listWrites(sent)], ["conflict", []]);
  });
}

Deno.test("an objective's score is set although a colleague edits its text during approval", async () => {
  const routes = createOkrRoutes();
  const { call, sent } = createMockedToolkit(routes, CHINESE_APP);
  const editText = () => routes["/objectives/11"].objective.content = createRichText("盈利");
  await call("okr.update_objective", { objective: "11", score: 0.7 }, editText);
  assert.deepEqual(listWrites(sent).map(({ body }) => body), [{ score: 0.7 }]);
});

Deno.test("a helpdesk message's Chinese preview has the recipient and the whole text", async () => {
  const { call, questions } = createMockedToolkit({}, CHINESE_APP);
  const text = `${"电脑已修好。".repeat(50)}请来领取。`;
  await call("helpdesk.send_bot_message", { to: "ou_a", text });
  assert.match(questions[0], new RegExp(`接收人：Ann.*${text}.*无法撤销`, "s"));
});

Deno.test("an added wiki member is removed by an undo, unless their role has changed", async () => {
  const members = [];
  const { call, sent } = createMockedToolkit({ "/members": { members } });
  const { data: { write_id } } = await call("wiki.add_member", { space: SPACE, member: "ou_a" });
  members.push({ member_id: "ou_a", member_role: "admin" });
  assert.match((await call("feishu.undo_write", { write_id })).error.message, /Not restored/);
  members[0].member_role = "member";
  await call("feishu.undo_write", { write_id });
  assert.deepEqual(listWrites(sent).map(({ method, body }) => [method, body.member_role]), [["POST", "member"], [
    "DELETE",
    "member",
  ]]);
});

Deno.test("a wiki move whose response shows another parent is partial", async () => {
  const node = { space_id: SPACE, node_token: "wikcnA", parent_node_token: "wikcnB" };
  const { call } = createMockedToolkit({ "/get_node": { node }, "/move": { node } });
  const { state, error } = await call("wiki.move_node", { node: "wikcnA", parent: SPACE });
  assert.deepEqual([state, error.message], ["partial", "The response shows the page under another parent."]);
});
