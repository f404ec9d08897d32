import assert from "node:assert/strict";
import { recipes } from "../recipes/chat.ts";
import { connectTestClient } from "../../support/sandbox.ts";

const getRecipeCall = (job) => recipes.find((recipe) => recipe.job === job).calls[0];
const formatTranscriptLine = ({ sender, text }) => `${sender.name ?? sender.id}: ${text}`;

Deno.test("job 5: today's discussion in a group is read in one call", async () => {
  await using client = await connectTestClient();
  const { items, has_more } = await client.ok(...getRecipeCall(5));
  assert.deepEqual(items.map(formatTranscriptLine), [
    "陈静: Atlas 定在下周三上线。@张三 接口还有风险吗？",
    "李四: 登录页设计稿 v2\n改了按钮和错误提示，见[设计说明](https://example.com/login)\n[image message:om_design/img_v3_login]",
    "陈静: 就用这一版。",
    "李四: [recalled]",
    "陈静: [forwarded messages]",
    "张三: [file 测试计划.pdf message:om_plan/file_v3_plan]",
    "cli_sandbox: [card] 构建 482 通过\n已部署到测试环境，请 @张三 验证",
  ]);
  assert.equal(items[0].time, "2027-03-02T09:10:00+08:00");
  assert.deepEqual(items[0].replies.map(formatTranscriptLine), [
    "张三: 支付回调偶尔超时，周四前修好。",
    "陈静: 好，周五回归测试。",
  ]);
  assert.equal(items[2].reply_to, "om_design");
  assert.deepEqual(items[4].forwarded.map(formatTranscriptLine), [
    "王五: 星河科技希望首版就能导出报表。",
    "王芳: 他们月底验收。",
  ]);
  assert.deepEqual([has_more, client.sandbox.chats.messages, client.calls.length], [false, [], 1]);
});

Deno.test("job 6: a direct message is sent by recipient name in one call", async () => {
  await using client = await connectTestClient();
  await client.ok(...getRecipeCall(6));
  const [message, ...others] = client.sandbox.chats.messages;
  assert.deepEqual([message.chat_id, message.sender, others], ["oc_with_ou_zhangsan", "ou_chenjing", []]);
  assert.match(message.content, /我晚到十分钟。/);
  assert.match(client.questions[0], /^To: 张三$/m);
  assert.equal(client.calls.length, 1);
});

Deno.test("job 7: a report with a table is posted, and mentions Li Si, in one call", async () => {
  await using client = await connectTestClient();
  const { mentioned } = await client.ok(...getRecipeCall(7));
  const [message, ...others] = client.sandbox.chats.messages;
  assert.deepEqual([message.chat_id, message.msg_type, others], ["oc_project", "interactive", []]);
  assert.match(
    JSON.parse(message.content).body.elements[0].content,
    /\| 登录页 \| 完成 \|[^]*<at id=ou_lisi><\/at> 请/,
  );
  assert.deepEqual(mentioned, [{ id: "ou_lisi", name: "李四" }]);
  assert.match(client.questions[0], /^Mentions: 李四$/m);
  assert.equal(client.calls.length, 1);
});

Deno.test("job 8: last week's mentions of a phrase are found, with sender and chat, in one call", async () => {
  await using client = await connectTestClient();
  const { items } = await client.ok(...getRecipeCall(8));
  assert.deepEqual(items.map((hit) => `${hit.chat.name} ${formatTranscriptLine(hit)}`), [
    "销售群 王五: 星河科技签了，合同编号 HT-0142。",
    "项目群 张三: @陈静 开通星河科技的账号需要合同编号，找谁要？",
  ]);
  assert.deepEqual([client.sandbox.chats.messages, client.calls.length], [[], 1]);
});
