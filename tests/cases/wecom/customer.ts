import { ANN, BO, toEpochSeconds, WITHHELD_MARKER } from "../../support/wecom.ts";

const GET = "GET /externalcontact";
const POST = "POST /externalcontact";
const NINE_AM_SECONDS = toEpochSeconds("03-01 09:00");
const NINE_AM_ISO = "2027-03-01T09:00:00+08:00";
const createPage = (...items) => ({ items, has_more: false });
const SINCE_MONDAY = { start_time: toEpochSeconds("03-01"), end_time: toEpochSeconds("03-02 10:00") };
const PRODUCT = {
  product_id: "p1",
  product_sn: "SN-1",
  description: "Tea",
  price: 3000,
  create_time: NINE_AM_SECONDS,
  attachments: [{ type: "image", image: { media_id: WITHHELD_MARKER } }],
};
const EXPECTED_PRODUCT = { product_id: "p1", description: "Tea", code: "SN-1", price_fen: 3000, created: NINE_AM_ISO };
const GROUP_METRICS = {
  chat_total: 1,
  new_chat_cnt: 2,
  chat_has_msg: 3,
  member_total: 4,
  new_member_cnt: 5,
  member_has_msg: 6,
  msg_total: 0,
};
const EXPECTED_GROUP_METRICS = {
  groups: 1,
  new_groups: 2,
  active_groups: 3,
  members: 4,
  new_members: 5,
  active_members: 6,
  messages: 0,
};

export const cases = [{
  tool: "wecom_customer.list_staff",
  args: {},
  expectedRequests: [[`${GET}/get_follow_user_list`, { follow_user: ["ann", "gone"] }]],
  expectedResult: createPage({ user: ANN }, { user: { id: "gone" } }),
  invalidInput: [{ user: "ann" }, /not a parameter/],
}, {
  tool: "wecom_customer.list_customers",
  args: { user: "ann" },
  expectedRequests: [[`${GET}/list?userid=ann`, { external_userid: ["wm1"] }]],
  expectedResult: createPage({ customer_id: "wm1" }),
  invalidInput: [{ user: "@all" }, /not one member/],
}, {
  tool: "wecom_customer.list_customers",
  when: "for a member who has none",
  args: { user: "ann" },
  expectedRequests: [[`${GET}/list?userid=ann`, { errcode: 84061 }]],
  expectedResult: createPage(),
}, {
  tool: "wecom_customer.get_customer",
  args: { customer_id: "wm1" },
  expectedRequests: [[`${GET}/get?external_userid=wm1`, {
    external_contact: {
      name: "Li",
      type: 2,
      corp_name: "Acme",
      position: "Buyer",
      avatar: WITHHELD_MARKER,
      unionid: WITHHELD_MARKER,
      external_profile: { external_attr: [{ text: { value: WITHHELD_MARKER } }] },
    },
    follow_user: [{
      userid: "ann",
      remark: "Mr Li",
      createtime: NINE_AM_SECONDS,
      add_way: 202,
      state: "fair",
      tags: [{ group_name: "Tier", tag_name: "Gold" }],
      description: WITHHELD_MARKER,
      remark_mobiles: [WITHHELD_MARKER],
      wechat_channels: { nickname: WITHHELD_MARKER },
    }],
  }]],
  expectedResult: {
    name: "Li",
    position: "Buyer",
    company: "Acme",
    uses: "wecom",
    ...createPage({
      user: ANN,
      remark: "Mr Li",
      added: NINE_AM_ISO,
      added_by: "assigned",
      channel: "fair",
      tags: ["Gold"],
    }),
  },
  invalidInput: [{ customer_id: "" }, /required/],
}, {
  tool: "wecom_customer.list_tags",
  args: { group_ids: ["g1"] },
  expectedRequests: [[`${POST}/get_corp_tag_list`, { group_id: ["g1"] }, {
    tag_group: [{ group_id: "g1", group_name: "Tier", order: 1, tag: [{ id: "t1", name: "Gold", deleted: true }] }],
  }]],
  expectedResult: createPage({ group_id: "g1", name: "Tier", tags: [{ tag_id: "t1", name: "Gold", deleted: true }] }),
  invalidInput: [{ tag_ids: [{ id: 1 }] }, /must be a string/],
}, {
  tool: "wecom_customer.list_unassigned",
  args: {},
  expectedRequests: [[`${POST}/get_unassigned_list`, { page_size: 50 }, {
    info: [{ handover_userid: "gone", external_userid: "wm1", dimission_time: NINE_AM_SECONDS }],
    is_last: true,
    next_cursor: "stale",
  }]],
  expectedResult: createPage({ customer_id: "wm1", former_user_id: "gone", left: NINE_AM_ISO }),
  invalidInput: [{ fetch_all: "maybe" }, /true or false/],
}, {
  tool: "wecom_customer.list_groups",
  args: { owners: ["ann"], status: "in_handover" },
  expectedRequests: [[
    `${POST}/groupchat/list`,
    { owner_filter: { userid_list: ["ann"] }, status_filter: 2, limit: 50 },
    {
      group_chat_list: [{ chat_id: "wr1", status: 2 }],
    },
  ]],
  expectedResult: createPage({ group_id: "wr1", status: "in_handover" }),
  invalidInput: [{ status: "open" }, /must be one of/],
}, {
  tool: "wecom_customer.get_group",
  args: { group_id: "wr1", with_names: true },
  expectedRequests: [[`${POST}/groupchat/get`, { chat_id: "wr1", need_name: 1 }, {
    group_chat: {
      name: "VIP",
      owner: "ann",
      notice: "Welcome",
      create_time: NINE_AM_SECONDS,
      admin_list: [{ userid: "bo" }],
      member_list: [{
        userid: "wm1",
        type: 2,
        name: "Li",
        group_nickname: "L",
        join_time: NINE_AM_SECONDS,
        join_scene: 3,
        invitor: { userid: "bo" },
        unionid: WITHHELD_MARKER,
      }],
    },
  }]],
  expectedResult: {
    name: "VIP",
    notice: "Welcome",
    owner: ANN,
    admins: [BO],
    created: NINE_AM_ISO,
    ...createPage({
      id: "wm1",
      kind: "customer",
      name: "Li",
      nickname: "L",
      joined: NINE_AM_ISO,
      joined_by: "qr_code",
      inviter_id: "bo",
    }),
  },
  invalidInput: [{ group_id: "" }, /required/],
}, {
  tool: "wecom_customer.list_broadcasts",
  args: { audience: "groups", since: "Monday", creator: "ann" },
  expectedRequests: [[`${POST}/get_groupmsg_list_v2`, {
    chat_type: "group",
    ...SINCE_MONDAY,
    creator: "ann",
    filter_type: 2,
    limit: 50,
  }, {
    group_msg_list: [{
      msgid: "m1",
      creator: "ann",
      create_time: NINE_AM_SECONDS,
      create_type: 1,
      text: { content: "Sale" },
      attachments: [{ msgtype: "image", image: { media_id: WITHHELD_MARKER, pic_url: WITHHELD_MARKER } }],
    }],
  }]],
  expectedResult: createPage({
    broadcast_id: "m1",
    creator: ANN,
    created: NINE_AM_ISO,
    origin: "personal",
    text: "Sale",
    attachments: ["image"],
  }),
  invalidInput: [{ since: "-40d" }, /at most 31 days/],
}, {
  tool: "wecom_customer.list_broadcast_tasks",
  args: { broadcast_id: "m1" },
  expectedRequests: [[`${POST}/get_groupmsg_task`, { msgid: "m1", limit: 50 }, {
    task_list: [{ userid: "ann", status: 2, send_time: NINE_AM_SECONDS }, { userid: "bo", status: 0 }],
  }]],
  expectedResult: createPage({ user: ANN, status: "sent", sent: NINE_AM_ISO }, { user: BO, status: "unsent" }),
  invalidInput: [{ broadcast_id: "" }, /required/],
}, {
  tool: "wecom_customer.list_broadcast_results",
  args: { broadcast_id: "m1", sender: "ann" },
  expectedRequests: [[`${POST}/get_groupmsg_send_result`, { msgid: "m1", userid: "ann", limit: 50 }, {
    send_list: [{ external_userid: "wm1", userid: "ann", status: 2 }, {
      chat_id: "wr1",
      status: 1,
      send_time: NINE_AM_SECONDS,
    }],
  }]],
  expectedResult: createPage({ customer_id: "wm1", status: "failed_not_a_contact" }, {
    group_id: "wr1",
    status: "sent",
    sent: NINE_AM_ISO,
  }),
  invalidInput: [{ sender: "" }, /sender is required/],
}, {
  tool: "wecom_customer.create_broadcast",
  args: { customer_ids: ["wm1", "wm2", "wm1"], text: "Sale" },
  expectedRequests: [[`${POST}/add_msg_template`, {
    chat_type: "single",
    external_userid: ["wm1", "wm2"],
    text: { content: "Sale" },
  }, {
    msgid: "m1",
    fail_list: [],
  }]],
  expectedResult: { broadcast_id: "m1" },
  invalidInput: [{ text: "惠".repeat(1334) }, /4002 bytes/],
}, {
  tool: "wecom_customer.create_broadcast",
  when: "to groups",
  args: { group_ids: ["wr1"], sender: "ann", text: "Sale" },
  expectedRequests: [[`${POST}/add_msg_template`, {
    chat_type: "group",
    chat_id_list: ["wr1"],
    sender: "ann",
    text: { content: "Sale" },
  }, {
    msgid: "m1",
  }]],
  expectedResult: { broadcast_id: "m1" },
  invalidInput: [{ sender: null }, /needs a sender/],
}, {
  tool: "wecom_customer.list_moments",
  args: { since: "Monday", origin: "company" },
  expectedRequests: [[`${POST}/get_moment_list`, { ...SINCE_MONDAY, filter_type: 0, limit: 20 }, {
    moment_list: [{
      moment_id: "mo1",
      creator: "ann",
      create_time: NINE_AM_SECONDS,
      create_type: 0,
      visible_type: 1,
      text: { content: "New" },
      image: [{ media_id: WITHHELD_MARKER }, { media_id: WITHHELD_MARKER }],
      video: { media_id: WITHHELD_MARKER, thumb_media_id: WITHHELD_MARKER },
      link: { title: "Shop", url: "https://example.com" },
      location: { latitude: WITHHELD_MARKER, longitude: WITHHELD_MARKER, name: WITHHELD_MARKER },
    }],
  }]],
  expectedResult: createPage({
    moment_id: "mo1",
    creator: ANN,
    created: NINE_AM_ISO,
    origin: "company",
    audience: "all_customers",
    text: "New",
    images: 2,
    has_video: true,
    link: { title: "Shop", url: "https://example.com" },
  }),
  invalidInput: [{ since: "-31d" }, /at most 30 days/],
}, {
  tool: "wecom_customer.list_moment_tasks",
  args: { moment_id: "mo1" },
  expectedRequests: [[`${POST}/get_moment_task`, { moment_id: "mo1", limit: 50 }, {
    task_list: [{ userid: "bo", publish_status: 0 }],
  }]],
  expectedResult: createPage({ user: BO, status: "unpublished" }),
  invalidInput: [{ moment_id: "" }, /required/],
}, {
  tool: "wecom_customer.get_moment_reactions",
  args: { moment_id: "mo1", publisher: "ann" },
  expectedRequests: [[`${POST}/get_moment_comments`, { moment_id: "mo1", userid: "ann" }, {
    like_list: [{ userid: "bo", create_time: NINE_AM_SECONDS }],
    comment_list: [{ external_userid: "wm1", create_time: NINE_AM_SECONDS }],
  }]],
  expectedResult: { likes: [{ user: BO, at: NINE_AM_ISO }], comments: [{ customer_id: "wm1", at: NINE_AM_ISO }] },
  invalidInput: [{ publisher: "" }, /publisher is required/],
}, {
  tool: "wecom_customer.list_products",
  args: { max_items: 500 },
  expectedRequests: [[`${POST}/get_product_album_list`, { limit: 100 }, { product_list: [PRODUCT] }]],
  expectedResult: createPage(EXPECTED_PRODUCT),
  invalidInput: [{ max_items: 1.5 }, /must be an integer/],
}, {
  tool: "wecom_customer.get_product",
  args: { product_id: "p1" },
  expectedRequests: [[`${POST}/get_product_album`, { product_id: "p1" }, { product: PRODUCT }]],
  expectedResult: EXPECTED_PRODUCT,
  invalidInput: [{ product_id: "" }, /required/],
}, {
  tool: "wecom_customer.list_contact_stats",
  args: { users: ["ann"], departments: ["Sales"], since: "2027-02-01", until: "today" },
  expectedRequests: [[`${POST}/get_user_behavior_data`, {
    userid: ["ann"],
    partyid: [2],
    start_time: toEpochSeconds("02-01"),
    end_time: toEpochSeconds("03-02"),
  }, {
    behavior_data: [{
      stat_time: toEpochSeconds("02-01"),
      new_apply_cnt: 1,
      new_contact_cnt: 2,
      chat_cnt: 3,
      message_cnt: 4,
      reply_percentage: 60.25,
      avg_reply_time: 5,
      negative_feedback_cnt: 0,
    }],
  }]],
  expectedResult: createPage({
    day: "2027-02-01",
    requests_sent: 1,
    new_customers: 2,
    chats: 3,
    messages: 4,
    replied_percent: 60.25,
    first_reply_minutes: 5,
    removed_or_blocked_by: 0,
  }),
  invalidInput: [{ since: "2027-01-31" }, /at most 30 days/],
}, {
  tool: "wecom_customer.list_owner_group_stats",
  args: { order_by: "members", order: "ascending" },
  expectedRequests: [[`${POST}/groupchat/statistic`, {
    day_begin_time: toEpochSeconds("02-23"),
    day_end_time: toEpochSeconds("03-01"),
    order_by: 4,
    order_asc: 1,
    offset: 0,
    limit: 50,
  }, { total: 1, next_offset: 1, items: [{ owner: "ann", data: GROUP_METRICS }] }]],
  expectedResult: { total: 1, ...createPage({ owner: ANN, ...EXPECTED_GROUP_METRICS }) },
  invalidInput: [{ since: "today" }, /from 2026-09-03 to 2027-03-01/],
}, {
  tool: "wecom_customer.list_daily_group_stats",
  args: { owners: ["ann"], since: "this month", until: "this month" },
  app: { timeZone: "Asia/Bangkok" },
  expectedRequests: [[`${POST}/groupchat/statistic_group_by_day`, {
    day_begin_time: toEpochSeconds("03-01"),
    day_end_time: toEpochSeconds("03-01"),
    owner_filter: { userid_list: ["ann"] },
  }, { items: [{ stat_time: toEpochSeconds("03-01"), data: GROUP_METRICS }] }]],
  expectedResult: createPage({ day: "2027-03-01", ...EXPECTED_GROUP_METRICS }),
  invalidInput: [{ since: "2026-09-02" }, /from 2026-09-03/],
}];
