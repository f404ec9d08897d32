import assert from "node:assert/strict";
import * as fc from "fast-check";
import { buildSlideXml } from "../../../handlers/feishu/slides/compose.ts";
import { renderLines } from "../../../handlers/feishu/slides/text.ts";
import { escapeXml, parseXml, serializeXml } from "../../../handlers/feishu/slides/xml.ts";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const presentation = "https://example.feishu.cn/slides/Zk9";
const PROPERTY_OPTIONS = { seed: 12, numRuns: 200 };
const buildDeckReply = (slides) => ({ xml_presentation: { content: `<presentation>${slides}</presentation>` } });
const buildSlide = (id, text) =>
  `<slide id="${id}"><data><shape><content><p>${text}</p></content></shape></data></slide>`;

/** Stubs each route whose path ends with a key of `replies`. An array supplies one reply per request. */
const stubRoutes = (replies) => (url) => {
  const stub = Object.entries(replies).find(([suffix]) => url.pathname.endsWith(suffix))?.[1];
  const reply = Array.isArray(stub) ? stub.shift() : stub;
  return reply instanceof Response ? reply : reply && Response.json({ code: 0, data: reply });
};

Deno.test("any text round-trips as an attribute and as content", async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 1 }), (text) => {
      const xml = `<a b="${escapeXml(text)}">${escapeXml(text)}</a>`;
      const element = parseXml(xml);
      assert.deepEqual([element.attributes.b, element.children, serializeXml(element)], [text, [text], xml]);
    }),
    PROPERTY_OPTIONS,
  );
  assert.deepEqual(parseXml("<a>&#20013;&#x6587;&#99999999;<!-- <b> --><![CDATA[<&amp;>]]></a>").children, [
    "中文&#99999999;",
    "<&amp;>",
  ]);
});

Deno.test("a plain title is never parsed as markup", async () => {
  await fc.assert(
    fc.property(fc.string().filter((text) => text.trim() !== ""), (title) => {
      assert.deepEqual(renderLines(parseXml(buildSlideXml({ title }))), [title.trim()]);
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("invalid slide XML is rejected with a specific message", () => {
  const errorsByXml = {
    "<slide><data></slide>": /<\/slide> does not match the open element/,
    "<slide><data>": /<data> is not closed/,
    "<slide>a < b</slide>": /"< b<\/slide>" is not a valid tag/,
    "<!DOCTYPE slide><slide/>": /is not a valid tag/,
    "<slide/><slide/>": /exactly one root element/,
    "Goals": /exactly one root element/,
    ["<slide>".repeat(200)]: /nesting exceeds 100 levels/,
    '<slide><data><img src="https://example.com/a.png"/></data></slide>': /cannot be a URL/,
  };
  for (const [xml, message] of Object.entries(errorsByXml)) assert.throws(() => buildSlideXml({ xml }), message);
  assert.throws(() => buildSlideXml({ notes: "Smile" }), /a title or body/);
});

Deno.test("a longer body gets a smaller font", () => {
  const getFontSize = (lineCount) => /fontSize="(\d+)"/.exec(buildSlideXml({ body: "行\n".repeat(lineCount) }))[1];
  assert.deepEqual([11, 12, 20].map(getFontSize), ["22", "18", "12"]);
});

Deno.test("a deck that fails halfway is partial, with its link and the ids of the created slides", async () => {
  await using session = await connectTestClient({
    intercept: stubRoutes({
      "/xml_presentations": { xml_presentation_id: "Zk9" },
      "/slide": [{ slide_id: "pA" }, createErrorResponse(3350001)],
    }),
  });
  const slides = [{ title: "One" }, { title: "Two" }];
  const { data } = await session.call("slides.create_presentation", { title: "Plan", slides });
  assert.deepEqual([data.url, data.slide_ids, data.error.api_code], [presentation, ["pA"], 3350001]);
});

Deno.test("deleting by number previews the slide, and deletes that slide even if its number changes", async () => {
  const replies = { "/Zk9": buildDeckReply(buildSlide("pA", "Cover") + buildSlide("pB", "Goals")), "/slide": {} };
  const deletions = [];
  await using session = await connectTestClient({
    intercept(url, { method }) {
      if (method === "DELETE") deletions.push(url);
      return stubRoutes(replies)(url);
    },
    approve(question) {
      replies["/Zk9"] = buildDeckReply(
        buildSlide("pA", "Cover") + buildSlide("pC", "Budget") + buildSlide("pB", "Goals"),
      );
      return question.includes("Goals");
    },
  });
  await session.ok("slides.delete_slide", { presentation, slide: "2" });
  assert.match(session.questions[0], /Slide 2 "Goals"/);
  assert.deepEqual(deletions.map(({ searchParams }) => searchParams.get("slide_id")), ["pB"]);
});

Deno.test("an edit during approval is a conflict only if the write would discard it", async () => {
  const writes = [
    ["delete_slide", { slide: "2" }, "done"],
    ["replace_slide", { slide: "2", xml: "<slide/>" }, "done"],
    ["delete_slide", { slide: "1" }, "conflict"],
    ["replace_slide", { slide: "1", xml: "<slide/>" }, "conflict"],
    ["revert_version", { version: "3" }, "conflict"],
  ];
  for (const [tool, args, expected] of writes) {
    const buildDeck = (text) => buildDeckReply(buildSlide("pA", text) + buildSlide("pB", "Goals"));
    const replies = { "/Zk9": buildDeck("Cover"), "/slide": {}, "/replace": {}, "/revert": { status: "done" } };
    await using session = await connectTestClient({
      intercept: stubRoutes(replies),
      approve: () => replies["/Zk9"] = buildDeck("Edited"),
    });
    const { error } = await session.call(`slides.${tool}`, { presentation, ...args });
    assert.equal(error?.category ?? "done", expected, `${tool} ${args.slide}`);
  }
});

Deno.test("a Chinese preview shows a slide's text before and after", async () => {
  await using session = await connectTestClient({
    app: { language: "zh" },
    intercept: stubRoutes({ "/Zk9": buildDeckReply(buildSlide("pA", "目标")), "/replace": {} }),
  });
  await session.ok("slides.replace_slide", { presentation, slide: "1", xml: buildSlide("pA", "预算") });
  assert.match(session.questions[0], /替换幻灯片页面内容.*第 1 页「目标」.*整页内容：目标 → 预算/s);
});

Deno.test("a revert whose status poll fails is pending, with its ticket", async () => {
  await using session = await connectTestClient({
    intercept: stubRoutes({
      "/Zk9": buildDeckReply(""),
      "/revert": { task_id: "t1", status: "running", poll_after_ms: 1 },
      "/revert_status": [{ status: "running" }, createErrorResponse(99991672)],
    }),
  });
  const { data, isError, tips } = await session.call("slides.revert_version", { presentation, version: "3" });
  assert.deepEqual([data.status, data.ticket, isError], ["running", "t1", false]);
  assert.match(tips, /Do not revert again/);
});

Deno.test("a failed operation or a missing response field is an error", async () => {
  const singleSlideDeck = buildDeckReply(buildSlide("pA", "Cover"));
  const revert = { presentation, version: "3" };
  const failures = [
    ["replace_slide", { presentation, slide: "1", xml: "<slide/>" }, {
      "/Zk9": singleSlideDeck,
      "/replace": { failed_reason: "bad shape" },
    }, /unchanged: bad shape/],
    ["delete_slide", { presentation, slide: "1" }, { "/Zk9": singleSlideDeck }, /only slide/],
    [
      "delete_slide",
      { presentation, slide: "1" },
      { "/Zk9": buildDeckReply("<slide/><slide/>") },
      /no id attribute on slide 1/,
    ],
    ["get_presentation", { presentation }, { "/Zk9": {} }, /no xml_presentation\.content/],
    ["add_slide", { presentation, title: "Risks" }, { "/slide": {} }, /no slide_id/],
    ["create_presentation", { title: "Plan" }, { "/xml_presentations": {} }, /no xml_presentation_id/],
    ["revert_version", revert, { "/Zk9": singleSlideDeck, "/revert": { status: "failed" } }, /revert failed/],
    [
      "revert_version",
      revert,
      { "/Zk9": singleSlideDeck, "/revert": { status: "partial_failed" } },
      /was not reverted/,
    ],
    ["render_slide", { xml: "<slide/>", folder: "fldcn1" }, {
      "/render": { slide_image: { data: "UE5H" } },
      "/upload_all": {},
    }, /no file_token/],
  ];
  for (const [tool, args, replies, message] of failures) {
    await using session = await connectTestClient({ intercept: stubRoutes(replies) });
    assert.match((await session.call(`slides.${tool}`, args)).error?.message ?? "success", message, tool);
  }
});
