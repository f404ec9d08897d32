const DECK_PATH = "/slides_ai/v1/xml_presentations/Zk9";
const SML = 'xmlns="http://www.larkoffice.com/sml/2.0"';
const presentation = "https://example.feishu.cn/slides/Zk9";
const COVER =
  '<slide id="pA"><data><shape id="bA" type="text"><content><p>R&amp;D</p></content></shape></data></slide>';
const content = `<?xml version="1.0"?>
<presentation ${SML}><title>Plan</title>${COVER}
  <slide id="pB">
    <data>
      <shape type="text"><content>
        <ol><li><p><a href="https://example.com">Ship</a> it</p><ul><li><p>soon</p></li></ul></li></ol>
      </content></shape>
      <shape type="text"><content textType="headline"><p>
        <strong>Goals</strong>
      </p></content></shape>
      <shape type="rect"/><line/><img src="box1" alt="Logo"/><undefined type="video"/>
      <table><tr><td><content><p>Q1</p></content></td><td><content><p>5</p></content></td></tr></table>
      <chart><chartData><dim2><chartField name="Sales">1,2</chartField></dim2></chartData></chart>
    </data>
    <note><content><p>Smile</p></content></note>
  </slide>
</presentation>`;
const GET_PRESENTATION = [`GET ${DECK_PATH}?revision_id=-1`, { xml_presentation: { content } }];
const buildTextBox = (top, height, style, inner) =>
  `<shape type="text" topLeftX="60" topLeftY="${top}" width="840" height="${height}"><content ${style}>${inner}` +
  "</content></shape>";
const expectUpload = (file_name) => ["POST /drive/v1/files/upload_all", {
  file_name,
  parent_type: "explorer",
  parent_node: "fldcn1",
  size: "3",
  file: `<${file_name}: 3 bytes>`,
}, { file_token: "box2" }];

export const cases = [{
  tool: "slides.get_presentation",
  args: { presentation },
  expectedRequests: [GET_PRESENTATION],
  expectedResult: {
    title: "Plan",
    slides: 2,
    text:
      "## Slide 1\nR&D\n\n## Slide 2\n1. [Ship](https://example.com) it\n  - soon\nGoals\n[image: Logo]\n[video]\n" +
      "| Q1 | 5 |\n[chart]\nSales: 1,2\nNotes: Smile",
  },
  invalidInput: [{ presentation: "https://example.feishu.cn/sheets/Zk9" }, /a spreadsheet, not a presentation/],
}, {
  tool: "slides.list_slides",
  args: { presentation },
  expectedRequests: [GET_PRESENTATION],
  expectedResult: {
    items: [{ number: 1, slide_id: "pA", title: "R&D" }, { number: 2, slide_id: "pB", title: "Goals" }],
    has_more: false,
  },
  invalidInput: [{ presentation: "the plan" }, /not a link/],
}, {
  tool: "slides.get_slide",
  args: { presentation, slide: "第1页" },
  expectedRequests: [GET_PRESENTATION],
  expectedResult: { number: 1, slide_id: "pA", xml: COVER },
  invalidInput: [{ slide: 3 }, /no slide "3"\. The slide count is 2/],
}, {
  tool: "slides.create_presentation",
  as: "user",
  args: { title: "A<B", slides: [{ title: "Goals", body: "Why:\r\n- <b>\n- two", notes: "Smile" }] },
  expectedRequests: [
    ["POST /slides_ai/v1/xml_presentations", {
      xml_presentation: {
        content: `<presentation ${SML} width="960" height="540"><title>A&lt;B</title></presentation>`,
      },
    }, { xml_presentation_id: "Zk9" }],
    [`POST ${DECK_PATH}/slide?revision_id=-1`, {
      slide: {
        content: `<slide ${SML}><data>` + buildTextBox(40, 80, 'textType="headline" fontSize="30"', "<p>Goals</p>") +
          buildTextBox(
            130,
            370,
            'textType="body" fontSize="22"',
            "<p>Why:</p><ul><li><p>&lt;b&gt;</p></li><li><p>two</p></li></ul>",
          ) +
          "</data><note><content><p>Smile</p></content></note></slide>",
      },
    }, { slide_id: "pA" }],
  ],
  expectedResult: { presentation_id: "Zk9", url: presentation, slide_ids: ["pA"] },
  invalidInput: [{ slides: [{ body: "line\n".repeat(21) }] }, /does not fit on one slide/],
}, {
  tool: "slides.add_slide",
  args: { presentation, xml: '<slide id="pA"><data><shape type="rect"/></data><note id="bN"/></slide>', before: "2" },
  expectedRequests: [GET_PRESENTATION, [`POST ${DECK_PATH}/slide?revision_id=-1`, {
    slide: { content: `<slide ${SML}><data><shape type="rect"><content/></shape></data><note/></slide>` },
    before_slide_id: "pB",
  }, { slide_id: "pC" }]],
  expectedResult: { slide_id: "pC" },
  invalidInput: [{ title: "Risks" }, /either xml, or a title/],
}, {
  tool: "slides.replace_slide",
  args: { presentation, slide: "pB", xml: "<slide><data/></slide>" },
  expectedRequests: [GET_PRESENTATION, GET_PRESENTATION, [
    `POST ${DECK_PATH}/slide/replace?slide_id=pB&revision_id=-1`,
    {
      parts: [{ action: "block_replace", block_id: "pB", replacement: `<slide id="pB" ${SML}><data/></slide>` }],
    },
    { revision_id: 8 },
  ]],
  expectedResult: { slide_id: "pB" },
  invalidInput: [{ xml: COVER }, /has the id "pA", but would replace "pB"/],
}, {
  tool: "slides.replace_slide",
  when: "for one element",
  args: { presentation, slide: "1", element: "bA", xml: '<img src="box1"/>' },
  expectedRequests: [GET_PRESENTATION, GET_PRESENTATION, [
    `POST ${DECK_PATH}/slide/replace?slide_id=pA&revision_id=-1`,
    {
      parts: [{ action: "block_replace", block_id: "bA", replacement: '<img src="box1" id="bA"/>' }],
    },
    {},
  ]],
  expectedResult: { slide_id: "pA" },
  invalidInput: [{ element: "bZ" }, /no element "bZ" on slide 1/],
}, {
  tool: "slides.delete_slide",
  args: { presentation, slide: 2 },
  expectedRequests: [GET_PRESENTATION, GET_PRESENTATION, [`DELETE ${DECK_PATH}/slide?slide_id=pB&revision_id=-1`, {}]],
  expectedResult: { slide_id: "pB", title: "Goals" },
  invalidInput: [{ slide: "0" }, /no slide "0"/],
}, {
  tool: "slides.list_versions",
  args: { presentation },
  expectedRequests: [[`GET ${DECK_PATH}/histories?page_size=20`, {
    entries: [{ history_version_id: "3", revision_id: 9, edit_time: "2027-03-01T17:00:00Z", editor_ids: ["ou_a"] }],
    has_more: false,
  }]],
  expectedResult: {
    items: [{ version_id: "3", edited: "2027-03-02T01:00:00+08:00", editors: [{ id: "ou_a", name: "Ann" }] }],
    has_more: false,
  },
  invalidInput: [{ presentation: "" }, /presentation is required/],
}, {
  tool: "slides.revert_version",
  args: { presentation, version: "3" },
  expectedRequests: [
    GET_PRESENTATION,
    [`GET ${DECK_PATH}/histories?page_size=20`, { entries: [{ history_version_id: "3" }] }],
    GET_PRESENTATION,
    [`POST ${DECK_PATH}/history/revert`, { history_version_id: "3" }, {
      task_id: "t1",
      status: "running",
      poll_after_ms: 1,
    }],
    [`GET ${DECK_PATH}/history/revert_status?task_id=t1`, { status: "done" }],
  ],
  expectedResult: { status: "done" },
  invalidInput: [{ version: "yesterday" }, /must be a version_id/],
}, {
  tool: "slides.get_revert_status",
  args: { presentation, ticket: "t1" },
  expectedRequests: [[`GET ${DECK_PATH}/history/revert_status?task_id=t1`, {
    status: "done",
    history_version_id: "3",
  }]],
  expectedResult: { status: "done" },
  invalidInput: [{ ticket: "" }, /ticket is required/],
}, {
  tool: "slides.export_images",
  as: "user",
  args: { presentation, slides: ["2", "pB"], folder: "fldcn1" },
  expectedRequests: [
    GET_PRESENTATION,
    [`POST ${DECK_PATH}/slide_images`, { slide_ids: ["pB"] }, {
      slide_images: [{ slide_id: "pB", format: 2, data: "SlBH" }],
    }],
    expectUpload("Plan 2.jpg"),
  ],
  expectedResult: { images: [{ slide: 2, url: "https://example.feishu.cn/file/box2" }] },
  invalidInput: [{ slides: ["1"] }, /no slide_images\[\]\.data for "Plan 1"/],
}, {
  tool: "slides.render_slide",
  as: "user",
  args: { xml: "<slide/>", folder: "fldcn1" },
  expectedRequests: [
    ["POST /slides_ai/v1/slide_image/render", { content: `<slide ${SML}/>` }, {
      slide_image: { format: 1, data: "UE5H" },
    }],
    expectUpload("Draft slide.png"),
  ],
  expectedResult: { images: [{ url: "https://example.feishu.cn/file/box2" }] },
  invalidInput: [{ xml: "<shape/>" }, /a whole <slide>, not a <shape>/],
}];
