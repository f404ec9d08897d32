import assert from "node:assert/strict";
import { createClockFixture } from "../../support/sandbox_clock.ts";

Deno.test("an announcement mentions a person by name, and refuses a shared name", async () => {
  const blocks = [];
  const { call } = createClockFixture({
    intercept({ pathname }, { method, body }) {
      if (!pathname.includes("/announcement")) return;
      if (method === "POST") blocks.push(...JSON.parse(body).children);
      return Response.json({ code: 0, data: { announcement_type: "docx", items: [] } });
    },
  });
  const setAnnouncement = (markdown) => call("docx.set_announcement", { chat: "oc_project", markdown });
  assert.equal((await setAnnouncement("@王芳 值班")).error?.subtype, "ambiguous");
  assert.equal((await setAnnouncement("@张三 值班")).state, "done");
  assert.equal(blocks[0].text.elements[0].mention_user.user_id, "ou_zhangsan");
});
