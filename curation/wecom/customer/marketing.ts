import { at, choice, type FieldSelection, id, labels, list, text, type Tools } from "../../../src/declaration/mod.ts";
import { createExternalIdParam, createMemberParam, MEMBER_DESCRIPTION } from "../shared/directory.ts";
import { createTimeRangeParams } from "../shared/ranges.ts";

const PRODUCT: FieldSelection = ["product_id", "description", {
  code: "product_sn",
  price_fen: "price",
  created: "create_time as Seconds",
}];
const REACTION: FieldSelection = [{
  user: "userid as Person",
  customer_id: "external_userid",
  at: "create_time as Seconds",
}];

const origin = choice({ company: 0, personal: 1, all: 2 }).default("all");
const creator = createMemberParam(MEMBER_DESCRIPTION).optional();
const broadcast = id("From wecom_customer.list_broadcasts.").to("msgid");
const moment = id("From wecom_customer.list_moments.");

export const tools: Tools = {
  "wecom_customer.list_broadcasts": {
    description: "List past WeCom broadcasts to customers or to customer groups, with their text.",
    keywords: ["群发记录", "群发历史", "发过什么群发", "mass messages", "campaigns"],
    effect: "read",
    calls: ["externalcontact.broadcast.list"],
    params: {
      audience: choice({ customers: "single", groups: "group" }).default("customers").to("chat_type"),
      ...createTimeRangeParams(31, ["start_time", "end_time"]),
      creator,
      origin: origin.to("filter_type"),
    },
    list: true,
    returns: [{
      broadcast_id: "msgid",
      creator: "creator as Person",
      created: "create_time as Seconds",
      origin: labels("create_type", { 0: "company", 1: "personal" }),
      text: "text.content",
      attachments: "attachments.msgtype",
    }],
    example: { since: "-7d" },
  },
  "wecom_customer.list_broadcast_tasks": {
    description: "List the colleagues who were asked to send a WeCom broadcast, and whether each has.",
    keywords: ["群发任务", "谁还没发", "群发执行情况", "成员发送状态", "senders"],
    effect: "read",
    calls: ["externalcontact.broadcast.listTasks"],
    params: { broadcast_id: broadcast },
    list: true,
    returns: [{
      user: "userid as Person",
      // The API reference documents 2 as sent, and an older example shows 1 with a `send_time`.
      status: labels("status", { 0: "unsent", 1: "sent", 2: "sent" }),
      sent: "send_time as Seconds",
    }],
    example: { broadcast_id: "msg1a2b" },
  },
  "wecom_customer.list_broadcast_results": {
    description: "List which customers or groups got a WeCom broadcast from one colleague, and why any did not.",
    keywords: ["群发结果", "送达情况", "客户收到了吗", "群发失败", "delivery"],
    effect: "read",
    calls: ["externalcontact.broadcast.listResults"],
    params: { broadcast_id: broadcast, sender: createMemberParam(MEMBER_DESCRIPTION).to("userid") },
    list: true,
    returns: [{
      customer_id: "external_userid",
      group_id: "chat_id",
      status: labels("status", { 0: "unsent", 1: "sent", 2: "failed_not_a_contact", 3: "failed_had_another" }),
      sent: "send_time as Seconds",
    }],
    example: { broadcast_id: "msg1a2b", sender: "zhangsan" },
  },
  "wecom_customer.create_broadcast": {
    description:
      "Ask colleagues to send a text to listed WeCom customers or customer groups. It goes out when they confirm.",
    keywords: ["群发", "给客户发消息", "客户群群发", "企业群发", "mass message", "campaign"],
    effect: "write",
    undo: "The sender can decline it. Once confirmed, it cannot be recalled.",
    calls: ["externalcontact.broadcast.create"],
    lookups: ["externalcontact.customer.get", "externalcontact.group.get"],
    handler: true,
    params: {
      customer_ids: list(createExternalIdParam()).max(10_000).optional(),
      group_ids: list(createExternalIdParam()).max(2000).optional(),
      sender: createMemberParam("The colleague who sends it. Groups need one: their owner.").optional(),
      text: text("Up to 4,000 bytes."),
    },
    oneOf: [["customer_ids", "group_ids"]],
    returns: "{ broadcast_id?: string }",
    example: { customer_ids: ["wm1a2b"], text: "新版本已上线。" },
  },
  "wecom_customer.list_moments": {
    description: "List what the company and colleagues posted to their customers' WeChat Moments. Places are withheld.",
    keywords: ["客户朋友圈", "朋友圈记录", "发了什么朋友圈", "posts", "feed"],
    effect: "read",
    calls: ["externalcontact.moment.list"],
    handler: true,
    params: { ...createTimeRangeParams(30), creator, origin },
    list: true,
    returns: `{
      moment_id?: string; creator?: Person; created?: Seconds; origin?: string; audience?: string; text?: string;
      images?: number; has_video?: boolean; link?: { title?: string; url?: string };
    }`,
    example: { since: "-7d" },
  },
  "wecom_customer.list_moment_tasks": {
    description: "List the colleagues who were asked to publish a company Moments post, and whether each has.",
    keywords: ["朋友圈任务", "谁发了朋友圈", "朋友圈发表情况", "publishers"],
    effect: "read",
    calls: ["externalcontact.moment.listTasks"],
    params: { moment_id: moment },
    list: true,
    returns: [{ user: "userid as Person", status: labels("publish_status", { 0: "unpublished", 1: "published" }) }],
    example: { moment_id: "mom1a2b" },
  },
  "wecom_customer.get_moment_reactions": {
    description: "Get who liked or commented on one colleague's Moments post. WeCom does not give the comments' text.",
    keywords: ["朋友圈互动", "朋友圈点赞", "朋友圈评论", "engagement"],
    effect: "read",
    calls: ["externalcontact.moment.listReactions"],
    params: {
      moment_id: moment,
      publisher: createMemberParam("Its creator, or one who published a company post.").to("userid"),
    },
    returns: [{ likes: at("like_list", REACTION), comments: at("comment_list", REACTION) }],
    example: { moment_id: "mom1a2b", publisher: "zhangsan" },
  },
  "wecom_customer.list_products": {
    description: "List the products in the WeCom album that colleagues show to customers.",
    keywords: ["商品图册", "商品列表", "产品目录", "catalog", "prices"],
    effect: "read",
    calls: ["externalcontact.product.list"],
    list: true,
    returns: PRODUCT,
    example: {},
  },
  "wecom_customer.get_product": {
    description: "Get one product of the WeCom album.",
    keywords: ["商品详情", "商品价格", "多少钱", "price"],
    effect: "read",
    calls: ["externalcontact.product.get"],
    params: { product_id: id("From wecom_customer.list_products.") },
    from: "product",
    returns: PRODUCT,
    example: { product_id: "prd1a2b" },
  },
};
