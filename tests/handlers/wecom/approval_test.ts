import assert from "node:assert/strict";
import { createChineseText, createWecomTestToolkit, toEpochSeconds } from "../../support/wecom.ts";

const CREATE = "wecom_approval.create_request";

/** Dry-runs a form with one field, and returns the encoded value or the error message. */
async function dryRunField(control, config, input) {
  const controls = [{ property: { control, id: "F-1", title: createChineseText("项"), require: 0 }, config }];
  const intercept = (route) => route === "oa/gettemplatedetail" && { template_content: { controls } };
  const { data, error } = await createWecomTestToolkit({ intercept }).call(CREATE, {
    template_id: "t",
    fields: { 项: input },
    dry_run: true,
  });
  return error?.message ?? data.writes[0].body.apply_data.contents[0].value;
}

Deno.test("a WeCom leave request is created in one call, and can then be listed and read", async () => {
  const { call, sandbox, questions } = createWecomTestToolkit();
  const fields = { 请假类型: { type: "年假", start: "Friday", end: "next Monday", days: 2 }, 请假事由: "探亲" };
  const { data: { request_id } } = await call(CREATE, { template_id: "tpl_leave", fields });
  assert.deepEqual(sandbox.approvals.at(-1).contents[0].value.vacation, {
    selector: { type: "single", options: [{ key: "1" }] },
    attendance: {
      type: 1,
      date_range: {
        type: "halfday",
        new_begin: toEpochSeconds("03-05"),
        new_end: toEpochSeconds("03-08 12:00"),
        new_duration: 172_800,
      },
    },
  });
  assert.match(questions[0], /请假类型: 年假, Fri, March 5, 2027 to Mon, March 8, 2027, 2 days.*Applicant: 陈静/s);
  const pending = await call("wecom_approval.list_requests", { applicant: "me", status: "pending" });
  assert.deepEqual(pending.data.items, [{ request_id }]);
  assert.equal((await call("wecom_approval.get_request", { request_id })).data.steps[0].people[0].user.name, "刘洋");
});

Deno.test("a WeCom request can be submitted only for the requester", async () => {
  const { call, getSentInputs } = createWecomTestToolkit();
  const args = { template_id: "tpl_expense", fields: { 事由: "打车", 金额: 30 } };
  assert.equal((await call(CREATE, { ...args, applicant: "张三" })).error.subtype, "forbidden");
  assert.deepEqual(getSentInputs("oa/applyevent"), []);
  assert.equal((await call(CREATE, { ...args, applicant: "ChenJing" })).state, "done");
  assert.match((await call(CREATE, { ...args, fields: { 事因: "x" } })).error.message, /no field "事因"/);
  assert.match((await call(CREATE, { ...args, fields: { ...args.fields, "Text-1": "x" } })).error.message, /twice/);
});

Deno.test("each WeCom form field type accepts plain values", async () => {
  assert.deepEqual(await dryRunField("Number", {}, "-3"), { new_number: "-3" });
  assert.deepEqual(await dryRunField("Contact", { contact: { type: "multi", mode: "user" } }, ["李娜", "me"]), {
    members: [{ userid: "lina", name: "李娜" }, { userid: "chenjing", name: "陈静" }],
  });
  assert.deepEqual(await dryRunField("Contact", { contact: { mode: "department" } }, 2), {
    departments: [{ openapi_id: "2", name: "销售部" }],
  });
  assert.deepEqual(await dryRunField("RelatedApproval", {}, ["1", "2"]), {
    related_approval: [{ sp_no: "1" }, { sp_no: "2" }],
  });
  const evening = { start: "Friday 19:00", end: "Friday 21:30", hours: 2.5 };
  assert.deepEqual(
    await dryRunField("Attendance", { attendance: { type: 5, date_range: { type: "hour" } } }, evening),
    {
      attendance: {
        type: 5,
        date_range: {
          type: "hour",
          new_begin: toEpochSeconds("03-05 19:00"),
          new_end: toEpochSeconds("03-05 21:30"),
          new_duration: 9000,
        },
      },
    },
  );
  assert.deepEqual(await dryRunField("DateRange", {}, { start: "Friday", end: "Friday 12:00", days: 0.5 }), {
    date_range: {
      type: "halfday",
      new_begin: toEpochSeconds("03-05"),
      new_end: toEpochSeconds("03-05"),
      new_duration: 43_200,
    },
  });
});

Deno.test("an invalid WeCom form field value is rejected", async () => {
  const selector = {
    type: "single",
    options: [{ key: "a", value: createChineseText("甲") }, { key: "b", value: createChineseText("乙") }],
  };
  const friday = { start: "Friday", end: "Friday" };
  const invalidCases = [
    ["Text", {}, { a: 1 }, /takes: text/],
    ["Money", {}, "12元", /takes: number/],
    ["Selector", { selector }, ["甲", "乙"], /takes: option/],
    ["Selector", { selector }, "丙", /no 项 option "丙"/],
    ["Contact", {}, "nobody", /Member nobody is not visible/],
    ["File", {}, "a.pdf", /only in WeCom/],
    ["Table", {}, ["row"], /list of rows/],
    ["DateRange", {}, friday, /days or hours/],
    ["DateRange", {}, { ...friday, days: 1, hours: 8 }, /days or hours/],
    ["DateRange", {}, { ...friday, days: 1, reason: "x" }, /days or hours/],
    ["DateRange", {}, { ...friday, days: 2 }, /exceeds the time from start to end/],
    ["DateRange", { date_range: { type: "hour" } }, { ...friday, days: 1 }, /measured in hours/],
  ];
  for (const [control, config, input, message] of invalidCases) {
    assert.match(await dryRunField(control, config, input), message);
  }
});
