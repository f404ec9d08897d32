const CHAT = "/im/v1/chats/oc_1";
const ANN = { id: "ou_a", name: "Ann" };
const BO = { id: "ou_b", name: "Bo" };
const LIST_MEMBERS = [`GET ${CHAT}/members?page_size=100`, { items: [] }];
const DONE = { done: true };
const NOT_A_CHAT = [{ chat: "ou_a" }, /does not name a group chat/];
const NOT_A_PERSON = [{ users: ["oc_2"] }, /not a person's id/];
const LINK = { name: "Plan", action_type: "REDIRECT_LINK", redirect_link: { common_url: "https://example.com/p" } };
const TOP_LEVEL_ITEM = { name: "Docs", action_type: "NONE" };
const TREE = {
  menu_tree: {
    chat_menu_top_levels: [{
      chat_menu_top_level_id: "71",
      chat_menu_item: TOP_LEVEL_ITEM,
      children: [{ chat_menu_second_level_id: "72", chat_menu_item: LINK }],
    }],
  },
};
const GET_MENU = [`GET ${CHAT}/menu_tree`, {
  menu_tree: { chat_menu_top_levels: [{ chat_menu_top_level_id: "70", chat_menu_item: LINK }] },
}];
const ITEMS = [{ name: "Plan", url: "https://example.com/p" }];
const MENUS = [{ menu_id: "71", name: "Docs", items: ITEMS }];

export const cases = [{
  tool: "chatgroup.create_chat",
  as: "user",
  args: { name: "Launch", members: ["ou_a"] },
  expectedRequests: [["POST /im/v1/chats?set_bot_manager=true&uuid=<key>", {
    name: "Launch",
    owner_id: "ou_me",
    user_id_list: ["ou_a"],
    chat_type: "private",
  }, { chat_id: "oc_1", name: "Launch", owner_id: "ou_me", avatar: "https://a/1.png" }]],
  expectedResult: { chat_id: "oc_1", name: "Launch", owner: { id: "ou_me", name: "Mei" } },
  invalidInput: [{ members: Array(51).fill("ou_a") }, /at most 50/],
}, {
  tool: "chatgroup.update_chat",
  args: { chat: "oc_1", name: "Atlas" },
  expectedRequests: [[`PUT ${CHAT}`, { name: "Atlas" }, {}]],
  expectedResult: DONE,
  invalidInput: [{ name: "" }, /at least one of name, description/],
}, {
  tool: "chatgroup.set_permissions",
  args: { chat: "oc_1", who_can_invite: "managers", joining: "approval" },
  expectedRequests: [[`PUT ${CHAT}`, {
    membership_approval: "approval_required",
    add_member_permission: "only_owner",
    share_card_permission: "not_allowed",
  }, {}]],
  expectedResult: DONE,
  invalidInput: [{ visibility: "secret" }, /one of private, public/],
}, {
  tool: "chatgroup.transfer_chat",
  args: { chat: "oc_1", owner: "ou_a" },
  expectedRequests: [[`PUT ${CHAT}`, { owner_id: "ou_a" }, {}]],
  expectedResult: DONE,
  invalidInput: [{ owner: "cli_1" }, /not a person's id/],
}, {
  tool: "chatgroup.delete_chat",
  args: { chat: "oc_1" },
  expectedRequests: [[`DELETE ${CHAT}`, {}]],
  expectedResult: DONE,
  invalidInput: NOT_A_CHAT,
}, {
  tool: "chatgroup.check_membership",
  args: { chat: "oc_1" },
  expectedRequests: [[`GET ${CHAT}/members/is_in_chat`, { is_in_chat: false }]],
  expectedResult: { is_member: false, checked: "bot" },
  invalidInput: NOT_A_CHAT,
}, {
  tool: "chatgroup.join_chat",
  args: { chat: "oc_1" },
  expectedRequests: [[`PATCH ${CHAT}/members/me_join`, {}]],
  expectedResult: DONE,
  invalidInput: NOT_A_CHAT,
}, {
  tool: "chatgroup.add_members",
  args: { chat: "oc_1", users: ["ou_a", "ou_b"] },
  expectedRequests: [LIST_MEMBERS, [`POST ${CHAT}/members?member_id_type=open_id&succeed_type=1`, {
    id_list: ["ou_a", "ou_b"],
  }, {
    pending_approval_id_list: ["ou_b"],
  }]],
  expectedResult: { state: "pending", added: [ANN], awaiting_approval: [BO] },
  invalidInput: NOT_A_PERSON,
}, {
  tool: "chatgroup.add_bot",
  as: "user",
  args: { chat: "oc_1" },
  expectedRequests: [[`POST ${CHAT}/members?member_id_type=app_id&succeed_type=1`, { id_list: ["cli_test"] }, {}]],
  expectedResult: { added: ["cli_test"] },
  invalidInput: NOT_A_CHAT,
}, {
  tool: "chatgroup.remove_members",
  as: "user",
  args: { chat: "oc_1", users: ["me"] },
  expectedRequests: [[`DELETE ${CHAT}/members`, { id_list: ["ou_me"] }, { invalid_id_list: [] }]],
  expectedResult: DONE,
  invalidInput: NOT_A_PERSON,
}, {
  tool: "chatgroup.create_invite_link",
  args: { chat: "oc_1" },
  expectedRequests: [[`POST ${CHAT}/link`, { validity_period: "week" }, {
    share_link: "https://applink.feishu.cn/x",
    expire_time: "1772413200",
    is_permanent: false,
  }]],
  expectedResult: { url: "https://applink.feishu.cn/x", expires: "2026-03-02T09:00:00+08:00" },
  invalidInput: [{ valid_for: "day" }, /one of week, year, ever/],
}, {
  tool: "chatgroup.add_managers",
  args: { chat: "oc_1", users: ["ou_a"] },
  expectedRequests: [[`POST ${CHAT}/managers/add_managers`, { manager_ids: ["ou_a"] }, {
    chat_managers: ["ou_b", "ou_a"],
  }]],
  expectedResult: { managers: [BO, ANN] },
  invalidInput: NOT_A_PERSON,
}, {
  tool: "chatgroup.remove_managers",
  args: { chat: "oc_1", users: ["ou_a"] },
  expectedRequests: [[`POST ${CHAT}/managers/delete_managers`, { manager_ids: ["ou_a"] }, { chat_managers: ["ou_b"] }]],
  expectedResult: { managers: [BO] },
  invalidInput: NOT_A_PERSON,
}, {
  tool: "chatgroup.list_speakers",
  args: { chat: "oc_1" },
  expectedRequests: [[`GET ${CHAT}/moderation?page_size=50`, {
    moderation_setting: "moderator_list",
    items: [{ user_id: "ou_a" }],
  }]],
  expectedResult: { who_can_post: "listed", items: [{ user: ANN }], has_more: false },
  invalidInput: NOT_A_CHAT,
}, {
  tool: "chatgroup.set_speakers",
  args: { chat: "oc_1", who_can_post: "listed", add: ["ou_a"], remove: ["ou_b"] },
  expectedRequests: [[`GET ${CHAT}/members?page_size=100`, { items: [{ member_id: "ou_a" }] }], [
    `PUT ${CHAT}/moderation`,
    {
      moderation_setting: "moderator_list",
      moderator_added_list: ["ou_a"],
      moderator_removed_list: ["ou_b"],
    },
    {},
  ]],
  expectedResult: DONE,
  invalidInput: [{ who_can_post: "everyone" }, /require who_can_post "listed"/],
}, {
  tool: "chatgroup.set_top_notice",
  args: { chat: "oc_1", message: "om_1" },
  expectedRequests: [[
    `POST ${CHAT}/top_notice/put_top_notice`,
    { chat_top_notice: [{ action_type: "1", message_id: "om_1" }] },
    {},
  ]],
  expectedResult: DONE,
  invalidInput: [{ message: "the plan" }, /is not a message id/],
}, {
  tool: "chatgroup.set_top_notice",
  when: "for the announcement",
  args: { chat: "oc_1" },
  expectedRequests: [[`POST ${CHAT}/top_notice/put_top_notice`, { chat_top_notice: [{ action_type: "2" }] }, {}]],
  expectedResult: DONE,
}, {
  tool: "chatgroup.remove_top_notice",
  args: { chat: "oc_1" },
  expectedRequests: [[`POST ${CHAT}/top_notice/delete_top_notice`, {}]],
  expectedResult: DONE,
  invalidInput: NOT_A_CHAT,
}, {
  tool: "chatgroup.list_menus",
  args: { chat: "oc_1" },
  expectedRequests: [[`GET ${CHAT}/menu_tree`, TREE]],
  expectedResult: { items: MENUS, has_more: false },
  invalidInput: NOT_A_CHAT,
}, {
  tool: "chatgroup.add_menu",
  args: { chat: "oc_1", name: "Docs", items: ITEMS },
  expectedRequests: [[`POST ${CHAT}/menu_tree`, {
    menu_tree: { chat_menu_top_levels: [{ chat_menu_item: TOP_LEVEL_ITEM, children: [{ chat_menu_item: LINK }] }] },
  }, TREE]],
  expectedResult: { menus: MENUS },
  invalidInput: [{ url: "https://example.com/" }, /exactly one of url, items/],
}, {
  tool: "chatgroup.delete_menus",
  args: { chat: "oc_1", menu_ids: ["70"] },
  expectedRequests: [GET_MENU, GET_MENU, [`DELETE ${CHAT}/menu_tree`, { chat_menu_top_level_ids: ["70"] }, TREE]],
  expectedResult: { remaining: MENUS },
  invalidInput: [{ menu_ids: [] }, /menu_ids is required/],
}];
