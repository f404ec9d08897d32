import assert from "node:assert/strict";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const instance = "5A4D0B0C-0000-4000-8000-00000000B001";
const createRequesterOptions = (requester) => ({ as: null, app: { requester } });
const getLeaveInstance = ({ sandbox }) => sandbox.approvals.all[0];

Deno.test("the tenant token acts only for the requester", async () => {
  await using session = await connectTestClient(createRequesterOptions("ou_lisi"));
  const attempts = [
    ["approval.list_tasks", { user: "陈静" }, /only for the user/],
    ["approval.approve_task", { instance, user: "陈静" }, /only for the user/],
    [
      "approval.create_instance",
      { definition: getLeaveInstance(session).definition.code, form: { a: 1 }, user: "陈静" },
      /only for the user/,
    ],
    ["approval.approve_task", { instance, task: "7500001" }, /not a participant in instance/],
    ["approval.cc_instance", { instance, to: ["me"] }, /not a participant in instance/],
    ["approval.get_instance", { instance }, /not a participant in instance/],
  ];
  for (const [tool, args, message] of attempts) assert.match((await session.call(tool, args)).error.message, message);
  assert.deepEqual([getLeaveInstance(session).events.length, session.questions], [1, []]);
});

Deno.test("a signed-in user cannot act as another user when the user identity is disabled", async () => {
  await using session = await connectTestClient({ as: "ou_lisi", app: { identities: ["tenant"] } });
  const { error } = await session.call("approval.approve_task", { instance, user: "ou_chenjing" });
  assert.deepEqual([error.subtype, getLeaveInstance(session).status], ["user_auth_required", "PENDING"]);
});

Deno.test("without a requester, listing requires sign-in, and the prompt shows an explicit user", async () => {
  await using session = await connectTestClient({ as: null, approve: () => false });
  assert.equal((await session.call("approval.list_tasks")).error.subtype, "user_auth_required");
  assert.ok((await session.call("approval.reject_task", { instance, user: "陈静" })).isError);
  assert.match(session.questions[0], /In the name of: 陈静\n/);
  assert.equal(getLeaveInstance(session).status, "PENDING");
});

Deno.test("a form that changes while the prompt is pending is not approved", async () => {
  await using session = await connectTestClient({
    approve: () => Boolean(getLeaveInstance(session).form[0].value = "病假") && session.questions.length === 1,
  });
  assert.ok((await session.call("approval.approve_task", { instance })).isError);
  assert.equal(getLeaveInstance(session).status, "PENDING");
});

Deno.test("two pending tasks require the task parameter, and approving one leaves the instance pending", async () => {
  await using session = await connectTestClient();
  getLeaveInstance(session).tasks.push({ id: "7500002", user: "ou_chenjing", status: "PENDING" });
  const { error } = await session.call("approval.approve_task", { instance });
  assert.deepEqual(error.candidates.map(({ id }) => id), ["7500001", "7500002"]);
  assert.equal((await session.ok("approval.approve_task", { instance, task: "7500002" })).instance_status, "pending");
  assert.equal((await session.call("approval.approve_task", { instance, task: "7500002" })).error.subtype, "conflict");
});

Deno.test("an applicant withdraws a request but cannot approve it, and an approver cannot withdraw it", async () => {
  await using approver = await connectTestClient();
  assert.match((await approver.call("approval.cancel_instance", { instance })).error.message, /Only its applicant/);
  await using applicant = await connectTestClient({ as: "ou_zhangsan" });
  assert.equal((await applicant.call("approval.approve_task", { instance })).error.subtype, "conflict");
  assert.equal((await applicant.ok("approval.cancel_instance", { instance })).instance_status, "canceled");
});

Deno.test("a CC recipient can read the instance", async () => {
  await using session = await connectTestClient(createRequesterOptions("ou_lisi"));
  getLeaveInstance(session).events.push({
    type: "CC",
    user: "ou_chenjing",
    timestamp: Date.UTC(2027, 2, 2),
    ccUserIds: ["ou_lisi"],
  });
  assert.equal((await session.ok("approval.list_tasks", { box: "cc_unread" })).items.length, 1);
  assert.equal((await session.ok("approval.get_instance", { instance })).waiting_for[0].user.name, "陈静");
});

Deno.test("without the form scope, the list returns URLs and stops reading forms after one batch", async () => {
  let detailRequestCount = 0;
  const intercept = ({ pathname }) =>
    pathname.endsWith("/detail") && ++detailRequestCount ? createErrorResponse(99991679) : undefined;
  await using session = await connectTestClient({ intercept });
  for (let n = 0; n < 30; n++) session.sandbox.approvals.all.push({ ...getLeaveInstance(session), code: `I${n}` });
  const { data: { items, has_more }, tips } = await session.call("approval.list_tasks");
  assert.deepEqual([items.length, has_more, detailRequestCount, items[19].status, items[19].form], [
    20,
    true,
    5,
    "pending",
    undefined,
  ]);
  assert.match(items[19].url, /^https:/);
  assert.match(tips, /form could not be read.*approval:instance:read/);
});

Deno.test("a form is decoded to plain values, with personal data and signed URLs redacted", async () => {
  await using session = await connectTestClient();
  const createField = (name, type, value, overrides) => ({ id: `w-${type}`, name, type, value, ...overrides });
  getLeaveInstance(session).form = [
    createField("说明", "text", "请如实填写"),
    createField("", "leaveGroupV2", { name: "年假", start: "2027-03-07T16:00:00Z", interval: 1, reason: "" }),
    createField("同行人", "contact", ["f8ca"], { open_ids: ["ou_lisi"] }),
    createField("明细", "fieldList", [[createField("金额", "amount", 12.5, { ext: { currency: "USD" } })]]),
    createField("发票", "attachmentV2", ["https://files.example.com/a?signature=s"], { ext: "a.pdf" }),
    createField("收款账户", "account", { number: "6222" }),
    createField("备注", "input", "2027-03-07T16:00:00Z"),
    createField("备注", "number", 0),
  ];
  assert.deepEqual((await session.ok("approval.get_instance", { instance })).form, {
    leaveGroupV2: { name: "年假", start: "2027-03-08T00:00:00+08:00", interval: 1 },
    同行人: ["李四 (ou_lisi)"],
    明细: [{ 金额: "12.5 USD" }],
    发票: "[attachment: a.pdf]",
    收款账户: "[account]",
    备注: "2027-03-07T16:00:00Z",
    "备注 (w-number)": 0,
  });
});

Deno.test("an unreadable instance fails before the approval prompt", async () => {
  const replies = [[{}, /response has no status/], [
    { status: "PENDING", user_id: "ou_chenjing", form: "<xml>" },
    /form is not a JSON array/,
  ]];
  for (const [data, message] of replies) {
    const intercept = ({ pathname }) => pathname.endsWith("/detail") ? Response.json({ code: 0, data }) : undefined;
    await using session = await connectTestClient({ intercept });
    assert.match((await session.call("approval.approve_task", { instance })).error.message, message);
    assert.deepEqual(session.questions, []);
  }
});

Deno.test("a signed file URL that changes between reads is not a conflict", async () => {
  await using session = await connectTestClient({ approve: () => attachment.value = ["https://example.com/?s=2"] });
  const attachment = { id: "file", name: "证明", type: "attachmentV2", value: ["https://example.com/?s=1"] };
  getLeaveInstance(session).form.push(attachment);
  assert.equal((await session.ok("approval.approve_task", { instance })).instance_status, "approved");
});

Deno.test("a decision whose response is lost is confirmed by the repeated call, and is sent once", async () => {
  await using session = await connectTestClient({
    async intercept({ pathname }, _init, forward) {
      if (!pathname.endsWith("/pass")) return;
      await forward();
      throw new TypeError("connection reset");
    },
  });
  const { error: { idempotency_key } } = await session.call("approval.approve_task", { instance });
  assert.equal((await session.ok("approval.approve_task", { instance, idempotency_key })).instance_status, "approved");
  assert.equal(session.sandbox.requests.filter(({ path }) => path.endsWith("/pass")).length, 1);
});

Deno.test("undo withdraws a submitted request only while it is pending", async () => {
  for (const options of [{ as: "ou_lisi" }, createRequesterOptions("ou_lisi")]) {
    await using session = await connectTestClient(options);
    const form = { 假期类型: "病假", 请假时间: { start: "明天", end: "Friday" } };
    const args = { definition: getLeaveInstance(session).definition.code, form };
    for (const [status, expectedStatus] of [["PENDING", "CANCELED"], ["APPROVED", "APPROVED"]]) {
      const { write_id } = await session.ok("approval.create_instance", args);
      const request = Object.assign(session.sandbox.approvals.all.at(-1), { status });
      const { text } = await session.call("feishu.undo_write", { write_id });
      assert.deepEqual([request.status, text.includes("Not restored")], [expectedStatus, status === "APPROVED"]);
    }
  }
});

Deno.test("a Chinese preview of a decision has the applicant and the form, and says that it is final", async () => {
  await using session = await connectTestClient({ app: { language: "zh" } });
  const { write_id } = await session.ok("approval.approve_task", { instance });
  assert.match(
    session.questions[0],
    /同意审批.*张三提交的请假.*操作人：陈静.*假期类型：年假.*开始时间：2027年3月\d+日周.*无法撤销/s,
  );
  assert.ok((await session.call("feishu.undo_write", { write_id })).isError);
  assert.equal(getLeaveInstance(session).status, "APPROVED");
});
