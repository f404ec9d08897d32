const document = "Zk9";
const DOCUMENT_PATH = "/docx/v1/documents/Zk9";
const CLIENT_TOKEN_QUERY = "?client_token=<key>";
const ANNOUNCEMENT_PATH = "/docx/v1/chats/oc_1/announcement";
const createText = (content) => ({ elements: [{ text_run: { content } }] });
const createRootBlock = (...children) => ({ block_id: "Zk9", block_type: 1, page: createText("Plan"), children });
const HEADING_BLOCK = { block_id: "h", parent_id: "Zk9", block_type: 4, heading2: createText("Risks") };
const TEXT_BLOCK = { block_id: "t", parent_id: "Zk9", block_type: 2, text: createText("Too late") };
const BLOCKS = { items: [createRootBlock("h", "t"), HEADING_BLOCK, TEXT_BLOCK], has_more: false };

const GET_METADATA = [`GET ${DOCUMENT_PATH}`, { document: { document_id: "Zk9", revision_id: 7, title: "Plan" } }];
const LIST_LATEST_BLOCKS = [`GET ${DOCUMENT_PATH}/blocks?page_size=500`, BLOCKS];
const LIST_PINNED_BLOCKS = [`GET ${DOCUMENT_PATH}/blocks?document_revision_id=7&page_size=500`, BLOCKS];
const expectInsert = (index) => [
  `POST ${DOCUMENT_PATH}/blocks/Zk9/descendant${CLIENT_TOKEN_QUERY}`,
  { children_id: ["b0"], descendants: [{ block_id: "b0", block_type: 2, text: createText("New") }], index },
  { document_revision_id: 8 },
];
const expectChildIds = (...ids) => [
  `GET ${DOCUMENT_PATH}/blocks?page_size=1`,
  { items: [createRootBlock(...ids)], has_more: true, page_token: "p" },
];
const expectGetBlock = (block) => [`GET ${DOCUMENT_PATH}/blocks/${block.block_id}`, { block }];
const GET_CHECKBOX_BLOCK = expectGetBlock({ block_id: "d", block_type: 17, todo: createText("Ship") });
const expectDelete = (start_index, end_index) => [
  LIST_LATEST_BLOCKS,
  expectChildIds("h", "t", "new"),
  [`DELETE ${DOCUMENT_PATH}/blocks/Zk9/children/batch_delete${CLIENT_TOKEN_QUERY}`, { start_index, end_index }, {
    document_revision_id: 9,
  }],
];
const expectUpdate = (
  request,
) => [`PATCH ${DOCUMENT_PATH}/blocks/batch_update${CLIENT_TOKEN_QUERY}`, { requests: [request] }, {
  document_revision_id: 8,
}];
const NOT_A_DOCUMENT = [{ document: "https://example.feishu.cn/base/Zk9" }, /a Base, not a document/];

export const cases = [{
  tool: "docx.read_document",
  args: { document },
  expectedRequests: [GET_METADATA, LIST_LATEST_BLOCKS],
  expectedResult: { title: "Plan", revision: 7, markdown: "## Risks\n\nToo late" },
  invalidInput: [{ page_token: "x" }, /page_token was not issued/],
}, {
  tool: "docx.read_plain_text",
  args: { document: "https://example.feishu.cn/wiki/Qx7" },
  expectedRequests: [
    ["GET /wiki/v2/spaces/get_node?token=Qx7", { node: { obj_token: "Zk9", obj_type: "docx" } }],
    [`GET ${DOCUMENT_PATH}/raw_content`, { content: "Hello" }],
  ],
  expectedResult: { text: "Hello" },
  invalidInput: NOT_A_DOCUMENT,
}, {
  tool: "docx.find_text",
  args: { document, query: "LATE" },
  expectedRequests: [LIST_LATEST_BLOCKS],
  expectedResult: { items: [{ block_id: "t", type: "text", section: "Risks", text: "Too late" }], has_more: false },
  invalidInput: NOT_A_DOCUMENT,
}, {
  tool: "docx.get_document",
  args: { document },
  expectedRequests: [GET_METADATA],
  expectedResult: { document_id: "Zk9", title: "Plan", revision: 7, url: "https://example.feishu.cn/docx/Zk9" },
  invalidInput: NOT_A_DOCUMENT,
}, {
  tool: "docx.list_blocks",
  args: { document },
  expectedRequests: [[`GET ${DOCUMENT_PATH}/blocks?page_size=50`, BLOCKS]],
  expectedResult: {
    items: [
      { block_id: "Zk9", type: "page", text: "Plan", child_count: 2 },
      { block_id: "h", type: "heading2", text: "Risks" },
      { block_id: "t", type: "text", text: "Too late" },
    ],
    has_more: false,
  },
  invalidInput: NOT_A_DOCUMENT,
}, {
  tool: "docx.list_child_blocks",
  args: { document, block: "c" },
  expectedRequests: [[`GET ${DOCUMENT_PATH}/blocks/c/children?page_size=50`, {
    items: [{ block_id: "w", parent_id: "c", block_type: 43, board: { token: "Wb1" } }],
  }]],
  expectedResult: { items: [{ block_id: "w", type: "board", text: "whiteboard Wb1" }], has_more: false },
  invalidInput: NOT_A_DOCUMENT,
}, {
  tool: "docx.get_block",
  args: { document, block: "d" },
  expectedRequests: [[`GET ${DOCUMENT_PATH}/blocks/d`, {
    block: {
      block_id: "d",
      parent_id: "c",
      block_type: 17,
      todo: { elements: [{ mention_user: { user_id: "ou_a" } }] },
    },
  }]],
  expectedResult: { block_id: "d", type: "todo", text: "[@Ann](user:ou_a)", done: false, parent_id: "c" },
  invalidInput: [{ block: "" }, /block is required/],
}, {
  tool: "docx.list_history",
  args: { document },
  expectedRequests: [["GET /docs_ai/v1/documents/Zk9/histories?page_size=20", {
    entries: [
      { revision_id: 7, history_version_id: "2", edit_time: "1772413200", editor_ids: ["ou_a"] },
      { revision_id: 3, edit_time: "2026-03-01T01:00:00Z", name: "Draft" },
    ],
    has_more: false,
  }]],
  expectedResult: {
    items: [
      { revision: 7, edited: "2026-03-02T09:00:00+08:00", editors: [{ id: "ou_a", name: "Ann" }] },
      { revision: 3, edited: "2026-03-01T09:00:00+08:00", name: "Draft" },
    ],
    has_more: false,
  },
  invalidInput: NOT_A_DOCUMENT,
}, {
  tool: "docx.diff_document",
  args: { document, markdown: "## Risks\n\nIn time" },
  expectedRequests: [GET_METADATA, LIST_LATEST_BLOCKS],
  expectedResult: { revision: 7, changes: 1, diff: "@@ block 2\n- Too late\n+ In time" },
  invalidInput: [{ revision: 3 }, /revision.*markdown/],
}, {
  tool: "docx.diff_document",
  when: "since a revision",
  args: { document, revision: 3 },
  expectedRequests: [GET_METADATA, LIST_LATEST_BLOCKS, [
    `GET ${DOCUMENT_PATH}/blocks?document_revision_id=3&page_size=500`,
    {
      items: [createRootBlock("h"), HEADING_BLOCK],
    },
  ]],
  expectedResult: { revision: 7, changes: 1, diff: "@@ block 2\n+ Too late" },
}, {
  tool: "docx.preview_markdown",
  args: { markdown: "Plan\n===\n* a\n* __b__" },
  expectedResult: {
    blocks: [{ type: "heading1", count: 1 }, { type: "bullet", count: 2 }],
    markdown: "# Plan\n\n- a\n- **b**",
  },
  invalidInput: [{ markdown: "" }, /markdown is required/],
}, {
  tool: "docx.read_announcement",
  args: { chat: "oc_1" },
  expectedRequests: [
    [`GET ${ANNOUNCEMENT_PATH}`, { announcement_type: "docx", update_time_v2: "1772413200", modifier_id: "ou_b" }],
    [`GET ${ANNOUNCEMENT_PATH}/blocks?page_size=500`, {
      items: [{ block_id: "oc_1", block_type: 1 }, { ...TEXT_BLOCK, parent_id: "oc_1" }],
    }],
  ],
  expectedResult: { updated: "2026-03-02T09:00:00+08:00", editor: { id: "ou_b", name: "Bo" }, markdown: "Too late" },
  invalidInput: [{ chat: "" }, /chat is required/],
}, {
  tool: "docx.create_document",
  as: "user",
  args: { title: "Plan", markdown: "New", folder: "fldcn1" },
  expectedRequests: [
    ["POST /docx/v1/documents", { title: "Plan", folder_token: "fldcn1" }, GET_METADATA[1]],
    expectInsert(-1),
  ],
  expectedResult: { document_id: "Zk9", url: "https://example.feishu.cn/docx/Zk9", revision: 8 },
  invalidInput: [{ title: [] }, /title is required/],
}, {
  tool: "docx.append_content",
  args: { document, markdown: "```py\nx\n```\n\n| a |\n| - |" },
  expectedRequests: [[`POST ${DOCUMENT_PATH}/blocks/Zk9/descendant${CLIENT_TOKEN_QUERY}`, {
    children_id: ["b0", "b1"],
    descendants: [
      { block_id: "b0", block_type: 14, code: { ...createText("x"), style: { language: 49 } } },
      {
        block_id: "b1",
        block_type: 31,
        table: { property: { row_size: 1, column_size: 1, header_row: true } },
        children: ["b2"],
      },
      { block_id: "b2", block_type: 32, table_cell: {}, children: ["b3"] },
      { block_id: "b3", block_type: 2, text: createText("a") },
    ],
    index: -1,
  }, { document_revision_id: 8 }]],
  expectedResult: { blocks_added: 4, revision: 8 },
  invalidInput: NOT_A_DOCUMENT,
}, {
  tool: "docx.insert_content",
  args: { document, markdown: "New", after: "h" },
  expectedRequests: [
    GET_METADATA,
    LIST_PINNED_BLOCKS,
    expectGetBlock(HEADING_BLOCK),
    expectChildIds("h", "t"),
    expectInsert(1),
  ],
  expectedResult: { blocks_added: 1, revision: 8 },
  invalidInput: [{ before: "t" }, /before, after/],
}, {
  tool: "docx.replace_section",
  args: { document, section: "Risks", markdown: "New", revision: 7 },
  expectedRequests: [
    GET_METADATA,
    LIST_PINNED_BLOCKS,
    LIST_LATEST_BLOCKS,
    expectUpdate({ block_id: "t", update_text_elements: createText("New") }),
  ],
  expectedResult: { blocks_added: 0, blocks_removed: 0, blocks_updated: 1, revision: 8 },
  invalidInput: [{ revision: 8 }, /at revision 7, not 8/],
}, {
  tool: "docx.replace_text",
  args: { document, find: "late", replace: "soon" },
  expectedRequests: [
    GET_METADATA,
    LIST_PINNED_BLOCKS,
    LIST_LATEST_BLOCKS,
    expectUpdate({ block_id: "t", update_text_elements: createText("Too soon") }),
  ],
  expectedResult: { replaced: 1, revision: 8 },
  invalidInput: [{ find: "early" }, /does not occur in the text/],
}, {
  tool: "docx.update_block",
  args: { document, block: "d", done: true },
  expectedRequests: [
    GET_CHECKBOX_BLOCK,
    GET_CHECKBOX_BLOCK,
    expectUpdate({ block_id: "d", update_text_style: { style: { done: true }, fields: [2] } }),
  ],
  expectedResult: { revision: 8 },
  invalidInput: [{ done: undefined }, /text.*done/],
}, {
  tool: "docx.rename_document",
  args: { document, title: "Plan B" },
  expectedRequests: [
    expectGetBlock(createRootBlock()),
    expectGetBlock(createRootBlock()),
    expectUpdate({ block_id: "Zk9", update_text_elements: createText("Plan B") }),
  ],
  expectedResult: { revision: 8 },
  invalidInput: [{ title: "x".repeat(801) }, /800/],
}, {
  tool: "docx.overwrite_document",
  args: { document, markdown: "New", revision: 7 },
  expectedRequests: [
    GET_METADATA,
    LIST_PINNED_BLOCKS,
    GET_METADATA,
    expectUpdate({ block_id: "t", update_text_elements: createText("New") }),
    ...expectDelete(0, 1),
  ],
  expectedResult: { blocks_added: 0, blocks_removed: 1, blocks_updated: 1, revision: 9 },
  invalidInput: [{ revision: undefined }, /revision is required/],
}, {
  tool: "docx.delete_blocks",
  args: { document, section: "Risks" },
  expectedRequests: [GET_METADATA, LIST_PINNED_BLOCKS, LIST_LATEST_BLOCKS, ...expectDelete(0, 2)],
  expectedResult: { blocks_removed: 2, revision: 9 },
  invalidInput: [{ section: "Costs" }, /no section "Costs"/],
}, {
  tool: "docx.add_media",
  args: { document, file: "export:box1" },
  expectedRequests: [
    ["GET /drive/v1/export_tasks/file/box1/download", new Response("%PDF")],
    [`POST ${DOCUMENT_PATH}/blocks/Zk9/children${CLIENT_TOKEN_QUERY}`, {
      children: [{ block_type: 23, file: {} }],
      index: -1,
    }, {
      children: [{ block_id: "v", block_type: 33, children: ["f"] }],
    }],
    ["POST /drive/v1/medias/upload_all", {
      file_name: "file",
      parent_type: "docx_file",
      parent_node: "f",
      size: "4",
      extra: '{"drive_route_token":"Zk9"}',
      file: "<file: 4 bytes>",
    }, { file_token: "box2" }],
    expectUpdate({ block_id: "f", replace_file: { token: "box2" } }),
  ],
  expectedResult: { block_id: "v", file: "media:box2", revision: 8 },
  invalidInput: [{ as: "video" }, /one of image, file/],
}, {
  tool: "docx.add_board",
  args: { document },
  expectedRequests: [[`POST ${DOCUMENT_PATH}/blocks/Zk9/children${CLIENT_TOKEN_QUERY}`, {
    children: [{ block_type: 43, board: {} }],
    index: -1,
  }, {
    children: [{ block_id: "w", block_type: 43, board: { token: "Wb1" } }],
  }]],
  expectedResult: { board_id: "Wb1", block_id: "w" },
  invalidInput: NOT_A_DOCUMENT,
}, {
  tool: "docx.set_announcement",
  args: { chat: "oc_1", markdown: "New" },
  expectedRequests: [
    [`GET ${ANNOUNCEMENT_PATH}`, { announcement_type: "docx" }],
    [`GET ${ANNOUNCEMENT_PATH}/blocks?page_size=500`, { items: [TEXT_BLOCK] }],
    [`GET ${ANNOUNCEMENT_PATH}/blocks?page_size=500`, { items: [TEXT_BLOCK] }],
    [
      `POST ${ANNOUNCEMENT_PATH}/blocks/oc_1/children${CLIENT_TOKEN_QUERY}`,
      { children: [{ block_type: 2, text: createText("New") }], index: -1 },
      {},
    ],
    [`GET ${ANNOUNCEMENT_PATH}/blocks?page_size=500`, { items: [TEXT_BLOCK, { ...TEXT_BLOCK, block_id: "new" }] }],
    [`DELETE ${ANNOUNCEMENT_PATH}/blocks/oc_1/children/batch_delete${CLIENT_TOKEN_QUERY}`, {
      start_index: 0,
      end_index: 1,
    }, {}],
  ],
  expectedResult: { blocks_added: 1 },
  invalidInput: [{ markdown: "| a |\n| - |" }, /cannot contain tables/],
}];
