import assert from "node:assert/strict";
import { createWecomTestToolkit } from "../../support/wecom.ts";

const EVENT = { title: "需求评审", start: "2027-03-05 15:00", attendees: ["zhangsan"] };

const undoWrite = ({ call }, { data: { write_id } }) => call("wecom.undo_write", { write_id });

Deno.test("a WeCom message's Chinese preview has the whole text and the recall limit, and an undo recalls it", async () => {
  const session = createWecomTestToolkit({ app: { language: "zh" } });
  const text = `${"周报今天截止。".repeat(40)}谢谢。`;
  const write = await session.call("wecom_message.send_message", { to: ["zhangsan"], text });
  assert.match(session.questions[0], new RegExp(`发送应用消息\n接收人：张三.*${text}.*24 小时内可撤销`, "s"));
  assert.equal((await undoWrite(session, write)).state, "done");
  assert.deepEqual(session.sandbox.messages.map(({ recalled }) => recalled), [true]);
});

Deno.test("a WeCom event's preview has its default end, and an undo cancels it although an attendee accepted", async () => {
  const session = createWecomTestToolkit({ app: { language: "zh" } });
  const write = await session.call("wecom_schedule.create_event", EVENT);
  assert.match(session.questions[0], /结束时间：2027年3月5日.*周五.*16:00.*参与人：张三/s);
  const event = session.sandbox.events.at(-1);
  event.attendees[0].response_status = 2;
  assert.deepEqual([(await undoWrite(session, write)).state, event.status], ["done", 1]);
});

Deno.test("an all-day WeCom event is undone although WeCom stores its end as the next midnight", async () => {
  const session = createWecomTestToolkit();
  const write = await session.call("wecom_schedule.create_event", { ...EVENT, start: "2027-03-05" });
  const event = session.sandbox.events.at(-1);
  event.end_time = event.start_time + 86_400;
  assert.deepEqual([(await undoWrite(session, write)).state, event.status], ["done", 1]);
});

Deno.test("a WeCom event that a colleague has edited is not cancelled by an undo", async () => {
  for (const edit of [{ summary: "终审" }, { end_time: 2e9 }, { attendees: [{ userid: "lina" }] }]) {
    const session = createWecomTestToolkit();
    const write = await session.call("wecom_schedule.create_event", EVENT);
    const event = Object.assign(session.sandbox.events.at(-1), edit);
    assert.match((await undoWrite(session, write)).error.message, /Not restored.*需求评审/);
    assert.equal(event.status, 0);
  }
});

Deno.test("a cancellation's preview describes the WeCom event, and an edit during approval is a conflict", async () => {
  const { call, toolkit, sandbox } = createWecomTestToolkit();
  const { data: { event_id } } = await call("wecom_schedule.create_event", EVENT);
  const event = sandbox.events.at(-1);
  let preview;
  function approve({ message }) {
    preview = message;
    event.summary = "终审";
    return true;
  }
  const { error } = await toolkit.call("wecom_schedule.cancel_event", { event_id }, { approve });
  assert.match(preview, /Event: 需求评审.*Fri, March 5, 2027.*15:00.*Attendees: 张三/s);
  assert.deepEqual([error.category, event.status], ["conflict", 0]);
});

for (
  const [tool, args, writeRoute, field] of [
    ["wecom_doc.rename_document", { document_id: "dc1", title: "终稿" }, "wedoc/rename_doc", "new_name"],
    ["wecom_contact.rename_tag", { tag: "1", name: "终稿" }, "tag/update", "tagname"],
  ]
) {
  Deno.test(`${tool} shows both names, and is undone unless it has been renamed again`, async () => {
    let name = "草稿";
    function intercept(route, _, { body }) {
      if (route === writeRoute) name = JSON.parse(body)[field];
      if (route !== "gettoken") return { doc_base_info: { doc_name: name }, taglist: [{ tagid: 1, tagname: name }] };
    }
    const session = createWecomTestToolkit({ intercept });
    await undoWrite(session, await session.call(tool, args));
    assert.match(session.questions[0], /草稿 → 终稿/);
    assert.equal(name, "草稿");
    const write = await session.call(tool, args);
    name = "定稿";
    assert.match((await undoWrite(session, write)).error.message, /Not restored/);
    assert.equal(name, "定稿");
  });
}
