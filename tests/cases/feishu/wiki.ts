const SPACE_ID = "7000000000000000001";
const OTHER_SPACE_ID = "7000000000000000002";
const PAGE = "https://example.feishu.cn/wiki/wik1";
const DOC = "https://example.feishu.cn/docx/dox1";
const SPACE = { space_id: SPACE_ID, name: "Handbook", visibility: "private" };
const NODE = {
  space_id: SPACE_ID,
  node_token: "wik1",
  obj_token: "dox1",
  obj_type: "docx",
  title: "Leave",
  node_type: "origin",
};
const EXPECTED_PAGE = { title: "Leave", type: "docx", url: PAGE };
const GET_NODE = ["GET /wiki/v2/spaces/get_node?token=wik1", { node: NODE }];
const LIST_SPACES = ["GET /wiki/v2/spaces?page_size=50", {
  items: [SPACE, { space_id: OTHER_SPACE_ID, name: "2027" }],
  has_more: false,
}];
const expectGetSpace = (id) => [`GET /wiki/v2/spaces/${id}`, { space: SPACE }];
const expectListMembers = (...members) => [`GET /wiki/v2/spaces/${SPACE_ID}/members?page_size=50`, { members }];
const ADMIN = { member_id: "ou_a", member_role: "admin" };

export const cases = [{
  tool: "wiki.list_spaces",
  args: {},
  expectedRequests: [
    ["GET /wiki/v2/spaces?page_size=50", { items: [], has_more: true, page_token: "p2" }],
    ["GET /wiki/v2/spaces?page_size=50&page_token=p2", { items: [SPACE], has_more: false }],
  ],
  expectedResult: { items: [{ space_id: SPACE_ID, name: "Handbook" }], has_more: false },
  invalidInput: [{ name: "Handbook" }, /name is not a parameter/],
}, {
  tool: "wiki.get_space",
  args: { space: `https://example.feishu.cn/wiki/settings/${SPACE_ID}` },
  expectedRequests: [[`GET /wiki/v2/spaces/${SPACE_ID}`, {
    space: { ...SPACE, space_type: "team", open_sharing: "closed" },
  }]],
  expectedResult: { ...SPACE, type: "team", published: "closed" },
  invalidInput: [{ space: PAGE }, /not a wiki space's link/],
}, {
  tool: "wiki.create_space",
  as: "user",
  args: { name: "Handbook" },
  expectedRequests: [["POST /wiki/v2/spaces", { name: "Handbook" }, { space: SPACE }]],
  expectedResult: SPACE,
  invalidInput: [{ name: " " }, /name is required/],
}, {
  tool: "wiki.list_nodes",
  args: { parent: "2027" },
  expectedRequests: [LIST_SPACES, [`GET /wiki/v2/spaces/${OTHER_SPACE_ID}/nodes?page_size=50`, {
    items: [{ ...NODE, has_child: true }],
    has_more: false,
  }]],
  expectedResult: { items: [{ ...EXPECTED_PAGE, has_child: true }], has_more: false },
  invalidInput: [{ parent: "my_library" }, /no personal library/],
}, {
  tool: "wiki.list_nodes",
  when: "of the user's own library",
  as: "user",
  args: { parent: "我的文档库" },
  expectedRequests: [expectGetSpace("my_library"), [`GET /wiki/v2/spaces/${SPACE_ID}/nodes?page_size=50`, {
    has_more: false,
  }]],
  expectedResult: { items: [], has_more: false },
}, {
  tool: "wiki.get_node",
  args: { node: DOC },
  expectedRequests: [["GET /wiki/v2/spaces/get_node?token=dox1&obj_type=docx", {
    node: { ...NODE, parent_node_token: "wik0", owner: "ou_a", obj_edit_time: "1772413200" },
  }]],
  expectedResult: {
    ...EXPECTED_PAGE,
    space_id: SPACE_ID,
    content_token: "dox1",
    parent_url: "https://example.feishu.cn/wiki/wik0",
    owner: { id: "ou_a", name: "Ann" },
    edited_at: "2026-03-02T09:00:00+08:00",
  },
  invalidInput: [{ node: "https://example.feishu.cn/drive/folder/fld1" }, /That is a folder/],
}, {
  tool: "wiki.create_node",
  args: { parent: PAGE, title: "Leave" },
  expectedRequests: [GET_NODE, [`POST /wiki/v2/spaces/${SPACE_ID}/nodes`, {
    obj_type: "docx",
    node_type: "origin",
    parent_node_token: "wik1",
    title: "Leave",
  }, { node: NODE }]],
  expectedResult: EXPECTED_PAGE,
  invalidInput: [{ type: "file" }, /one of docx/],
}, {
  tool: "wiki.copy_node",
  args: { node: "wik1", parent: OTHER_SPACE_ID, title: "Leave" },
  expectedRequests: [GET_NODE, [`POST /wiki/v2/spaces/${SPACE_ID}/nodes/wik1/copy`, {
    target_space_id: OTHER_SPACE_ID,
    title: "Leave",
  }, {
    node: NODE,
  }]],
  expectedResult: EXPECTED_PAGE,
  invalidInput: [{ parent: undefined }, /parent is required/],
}, {
  tool: "wiki.move_node",
  args: { node: PAGE, parent: "https://example.feishu.cn/wiki/wik2" },
  expectedRequests: [
    GET_NODE,
    ["GET /wiki/v2/spaces/get_node?token=wik2", { node: { ...NODE, space_id: OTHER_SPACE_ID, node_token: "wik2" } }],
    expectGetSpace(SPACE_ID),
    ["GET /wiki/v2/spaces/get_node?token=wik2", { node: NODE }],
    GET_NODE,
    [`POST /wiki/v2/spaces/${SPACE_ID}/nodes/wik1/move`, {
      target_space_id: OTHER_SPACE_ID,
      target_parent_token: "wik2",
    }, {
      node: { ...NODE, space_id: OTHER_SPACE_ID, parent_node_token: "wik2" },
    }],
  ],
  expectedResult: EXPECTED_PAGE,
  invalidInput: [{ node: "the leave page" }, /not a link/],
}, {
  tool: "wiki.update_title",
  args: { node: PAGE, title: "Time off" },
  expectedRequests: [GET_NODE, GET_NODE, [`POST /wiki/v2/spaces/${SPACE_ID}/nodes/wik1/update_title`, {
    title: "Time off",
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ title: "" }, /title is required/],
}, {
  tool: "wiki.add_file",
  args: { file: DOC, parent: "Handbook" },
  expectedRequests: [
    LIST_SPACES,
    [`POST /wiki/v2/spaces/${SPACE_ID}/nodes/move_docs_to_wiki`, { obj_type: "docx", obj_token: "dox1" }, {
      task_id: "7-a",
    }],
    ["GET /wiki/v2/tasks/7-a?task_type=move", { task: { move_result: [{ status: 0, node: NODE }] } }],
  ],
  expectedResult: { url: PAGE },
  invalidInput: [{ parent: "Handbok" }, /no wiki space "Handbok"/],
}, {
  tool: "wiki.get_job_status",
  app: { timeoutSeconds: 5 },
  args: { ticket: "7-a" },
  expectedRequests: [["GET /wiki/v2/tasks/7-a?task_type=move", {
    task: { move_result: [{ status: 1, status_msg: "processing" }] },
  }]],
  expectedResult: { state: "pending", ticket: "7-a" },
  invalidInput: [{ ticket: undefined }, /ticket is required/],
}, {
  tool: "wiki.list_members",
  args: { space: SPACE_ID },
  expectedRequests: [[`GET /wiki/v2/spaces/${SPACE_ID}/members?page_size=50`, {
    members: [{ member_type: "openid", member_id: "ou_a", member_role: "admin", type: "user" }],
    has_more: false,
  }]],
  expectedResult: { items: [{ id: "ou_a", name: "Ann", type: "user", role: "admin" }], has_more: false },
  invalidInput: [{ space: "" }, /space is required/],
}, {
  tool: "wiki.add_member",
  args: { space: SPACE_ID, member: "oc_1" },
  expectedRequests: [expectGetSpace(SPACE_ID), expectListMembers(), expectListMembers(), [
    `POST /wiki/v2/spaces/${SPACE_ID}/members`,
    {
      member_type: "openchat",
      member_id: "oc_1",
      member_role: "member",
    },
    {},
  ]],
  expectedResult: { done: true },
  invalidInput: [{ role: "owner" }, /one of member, admin/],
}, {
  tool: "wiki.remove_member",
  args: { space: SPACE_ID, member: "ou_a", role: "admin" },
  expectedRequests: [expectGetSpace(SPACE_ID), expectListMembers(ADMIN), expectListMembers(ADMIN), [
    `DELETE /wiki/v2/spaces/${SPACE_ID}/members/ou_a`,
    { member_type: "openid", member_role: "admin" },
    {},
  ]],
  expectedResult: { done: true },
  invalidInput: [{ member: undefined }, /member is required/],
}];
