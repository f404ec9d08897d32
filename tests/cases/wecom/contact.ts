import { ANN, BO, SALES, WITHHELD_MARKER } from "../../support/wecom.ts";

const USER = {
  userid: "cy",
  name: "Cy",
  alias: "C",
  position: "Engineer",
  department: [2],
  main_department: 2,
  direct_leader: ["ann"],
  status: 4,
  mobile: WITHHELD_MARKER,
  telephone: WITHHELD_MARKER,
  email: WITHHELD_MARKER,
  biz_mail: WITHHELD_MARKER,
  gender: WITHHELD_MARKER,
  avatar: WITHHELD_MARKER,
  thumb_avatar: WITHHELD_MARKER,
  address: WITHHELD_MARKER,
  qr_code: WITHHELD_MARKER,
  open_userid: WITHHELD_MARKER,
  extattr: { attrs: [{ text: { value: WITHHELD_MARKER } }] },
};
const PROFILE = {
  id: "cy",
  name: "Cy",
  alias: "C",
  position: "Engineer",
  departments: [SALES],
  main_department_id: 2,
  managers: [ANN],
  status: "not_activated",
};
const EAST = { id: 5, name: "East", parentid: 2, department_leader: ["bo"], order: 10 };
const EXPECTED_EAST = { department_id: 5, name: "East", parent_id: 2, heads: [BO] };
const TAGS = ["GET /tag/list", { taglist: [{ tagid: 7, tagname: "On call" }] }];
const LIST_TAGS = ["GET /tag/list", { taglist: [{ tagid: 1, tagname: "Old" }] }];

export const cases = [{
  tool: "wecom_contact.get_user",
  args: { user: "cy" },
  expectedRequests: [["GET /user/get?userid=cy", USER]],
  expectedResult: PROFILE,
  invalidInput: [{ user: "me" }, /not known who "me" is/],
}, {
  tool: "wecom_contact.search_users",
  when: "by name",
  args: { query: "静", department: "2" },
  expectedRequests: [
    ["GET /department/list?id=2", { department: [SALES, EAST] }],
    ["GET /user/simplelist?department_id=2", { userlist: [{ userid: "ann", name: "Ann", department: [2] }] }],
    ["GET /user/simplelist?department_id=5", { userlist: [{ userid: "cj", name: "陈静", department: [2] }] }],
  ],
  expectedResult: { items: [{ id: "cj", name: "陈静", departments: [SALES] }], has_more: false },
  invalidInput: [{ query: " " }, /query is required/],
}, {
  tool: "wecom_contact.search_users",
  when: "by phone",
  args: { query: "+86 138-0000-0001" },
  expectedRequests: [["POST /user/getuserid", { mobile: "13800000001" }, { userid: "bo" }]],
  expectedResult: { items: [BO], has_more: false },
}, {
  tool: "wecom_contact.search_users",
  when: "by a personal e-mail",
  args: { query: "Bo@example.com" },
  expectedRequests: [
    ["POST /user/get_userid_by_email", { email: "bo@example.com", email_type: 1 }, { errcode: 46004 }],
    ["POST /user/get_userid_by_email", { email: "bo@example.com", email_type: 2 }, { userid: "bo" }],
  ],
  expectedResult: { items: [BO], has_more: false },
}, {
  tool: "wecom_contact.list_department_members",
  args: { department: "sales" },
  expectedRequests: [["GET /user/simplelist?department_id=2", {
    userlist: [{ userid: "bo", name: "Bo", open_userid: WITHHELD_MARKER }],
  }]],
  expectedResult: { items: [BO], has_more: false },
  invalidInput: [{ department: "Legal" }, /no department "Legal"/],
}, {
  tool: "wecom_contact.list_member_profiles",
  args: { department: "2" },
  expectedRequests: [["GET /user/list?department_id=2", { userlist: [USER] }]],
  expectedResult: { items: [PROFILE], has_more: false },
  invalidInput: [{ department: "" }, /department is required/],
}, {
  tool: "wecom_contact.list_user_ids",
  args: { fetch_all: true },
  expectedRequests: [
    ["POST /user/list_id", { limit: 1000 }, { dept_user: [{ userid: "ann", department: 1 }], next_cursor: "c2" }],
    ["POST /user/list_id", { limit: 1000, cursor: "c2" }, {
      dept_user: [{ userid: "bo", department: 2 }],
      next_cursor: "",
    }],
  ],
  expectedResult: { items: [{ id: "ann", department_id: 1 }, { id: "bo", department_id: 2 }], has_more: false },
  invalidInput: [{ max_items: 0 }, /at least 1/],
}, {
  tool: "wecom_contact.get_department",
  args: { department: "5" },
  expectedRequests: [["GET /department/get?id=5", { department: EAST }]],
  expectedResult: EXPECTED_EAST,
  invalidInput: [{ department: "-5" }, /no department/],
}, {
  tool: "wecom_contact.list_departments",
  args: { department: "5" },
  expectedRequests: [["GET /department/list?id=5", { department: [EAST] }]],
  expectedResult: { items: [EXPECTED_EAST], has_more: false },
  invalidInput: [{ department: "West" }, /no department "West"/],
}, {
  tool: "wecom_contact.list_department_ids",
  args: {},
  expectedRequests: [["GET /department/simplelist", { department_id: [{ id: 2, parentid: 1, order: 10 }] }]],
  expectedResult: { items: [{ department_id: 2, parent_id: 1 }], has_more: false },
  invalidInput: [{ department: "West" }, /no department "West"/],
}, {
  tool: "wecom_contact.list_tags",
  args: {},
  expectedRequests: [TAGS],
  expectedResult: { items: [{ tag_id: 7, name: "On call" }], has_more: false },
  invalidInput: [{ name: "On call" }, /not a parameter/],
}, {
  tool: "wecom_contact.list_tag_members",
  args: { tag: "on call" },
  expectedRequests: [TAGS, ["GET /tag/get?tagid=7", {
    tagname: "On call",
    userlist: [{ userid: "bo", name: "Bo" }],
    partylist: [2],
  }]],
  expectedResult: { name: "On call", departments: [SALES], items: [BO], has_more: false },
  invalidInput: [{ tag: "Off" }, /no tag "Off"/],
}, {
  tool: "wecom_contact.create_tag",
  args: { name: "Night" },
  expectedRequests: [["POST /tag/create", { tagname: "Night" }, { tagid: 8 }]],
  expectedResult: { tag_id: 8 },
  invalidInput: [{ name: "长".repeat(33) }, /at most 32/],
}, {
  tool: "wecom_contact.rename_tag",
  args: { tag: "7", name: "Night" },
  expectedRequests: [LIST_TAGS, LIST_TAGS, ["POST /tag/update", { tagid: 7, tagname: "Night" }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ name: "" }, /name is required/],
}];
