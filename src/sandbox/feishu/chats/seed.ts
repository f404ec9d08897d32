import { type Api, APP_ID } from "../api.ts";
import { DEMO_USER_ID } from "../people.ts";
import { createPdf, LOGIN_FORM_PNG } from "./sample_files.ts";
import type { Chat, ChatStore, Message } from "./store.ts";

type Body = Pick<Message, "msg_type" | "content">;

const MINUTE_MS = 60_000;
const DAY_MINUTES = 24 * 60;
/** A time one week ago falls in the previous calendar week, on any weekday. */
const WEEK_MINUTES = 7 * DAY_MINUTES;
const THREAD_INTERVAL = 25;

const createBody = (msg_type: string, content: object): Body => ({ msg_type, content: JSON.stringify(content) });
const createTextBody = (text: string): Body => createBody("text", { text });
const formatMention = (id: string): string => `<at user_id="${id}"></at>`;

const DESIGN_POST = createBody("post", {
  zh_cn: {
    title: "登录页设计稿 v2",
    content: [
      [{ tag: "text", text: "改了按钮和错误提示，见" }, {
        tag: "a",
        text: "设计说明",
        href: "https://example.com/login",
      }],
      [{ tag: "img", image_key: "img_v3_login" }],
    ],
  },
});
const BUILD_CARD = createBody("interactive", {
  schema: "2.0",
  config: { update_multi: true },
  header: { title: { tag: "plain_text", content: "构建 482 通过" } },
  body: { elements: [{ tag: "markdown", content: "已部署到测试环境，请 <at id=ou_zhangsan></at> 验证" }] },
});

export function seedChats(store: ChatStore, now: number): void {
  store.groups.push({
    chat_id: "oc_project",
    name: "项目群",
    description: "Atlas 项目",
    owner_id: DEMO_USER_ID,
    members: [APP_ID, DEMO_USER_ID, "ou_zhangsan", "ou_lisi"],
  }, {
    chat_id: "oc_sales",
    name: "销售群",
    owner_id: "ou_wangwu",
    members: [APP_ID, DEMO_USER_ID, "ou_wangwu", "ou_wangfang2"],
  });
  store.directChats.push({ chat_id: "oc_with_ou_zhaoliu", members: [DEMO_USER_ID, "ou_zhaoliu"] });
  store.uploads.set("file_v3_plan", {
    name: "测试计划.pdf",
    bytes: createPdf([
      "Atlas test plan",
      "1. Payment callback: retry after a timeout",
      "2. Login page: error messages",
    ]),
  });
  store.uploads.set("img_v3_login", {
    name: "login.png",
    bytes: Uint8Array.fromBase64(LOGIN_FORM_PNG),
  });

  const createMessageAdder =
    (chat_id: string) => (id: string, minutesAgo: number, sender: string, rest: Body & Partial<Message>) =>
      store.addMessage({
        message_id: `om_${id}`,
        chat_id,
        sender,
        createdAt: now - minutesAgo * MINUTE_MS,
        deleted: false,
        ...rest,
      });
  const addProjectMessage = createMessageAdder("oc_project");
  const addSalesMessage = createMessageAdder("oc_sales");
  const addDirectMessage = createMessageAdder("oc_with_ou_zhaoliu");

  addSalesMessage("old_contract", 4 * WEEK_MINUTES, "ou_wangfang2", createTextBody("远山物流的合同编号是 HT-0087。"));
  addSalesMessage("contract", WEEK_MINUTES, "ou_wangwu", createTextBody("星河科技签了，合同编号 HT-0142。"));
  addDirectMessage("budget", WEEK_MINUTES, "ou_zhaoliu", createTextBody("下季度的预算，周五前给我一版。"));
  addProjectMessage(
    "ask_contract",
    WEEK_MINUTES,
    "ou_zhangsan",
    createTextBody(`${formatMention(DEMO_USER_ID)} 开通星河科技的账号需要合同编号，找谁要？`),
  );
  addProjectMessage("yesterday", DAY_MINUTES, DEMO_USER_ID, createTextBody("明天对一下上线范围。"));
  const feedback = [
    addSalesMessage("feedback", 90, "ou_wangwu", createTextBody("星河科技希望首版就能导出报表。")),
    addSalesMessage("deadline", 88, "ou_wangfang2", createTextBody("他们月底验收。")),
  ];

  const launch = addProjectMessage(
    "launch",
    50,
    DEMO_USER_ID,
    createTextBody(`Atlas 定在下周三上线。${formatMention("ou_zhangsan")} 接口还有风险吗？`),
  );
  const threadFields = { parent_id: launch.message_id, thread_id: store.ensureThread(launch) };
  addProjectMessage("risk", 46, "ou_zhangsan", {
    ...createTextBody("支付回调偶尔超时，周四前修好。"),
    ...threadFields,
  });
  addProjectMessage("agreed", 44, DEMO_USER_ID, { ...createTextBody("好，周五回归测试。"), ...threadFields });
  addProjectMessage("design", 35, "ou_lisi", DESIGN_POST);
  addProjectMessage("approved", 30, DEMO_USER_ID, { ...createTextBody("就用这一版。"), parent_id: "om_design" });
  addProjectMessage("slip", 25, "ou_lisi", { ...createTextBody("发错群了"), deleted: true });
  addProjectMessage("record", 20, DEMO_USER_ID, {
    ...createBody("merge_forward", { content: "Merged and Forwarded Message" }),
    forwardedMessages: feedback,
  });
  addProjectMessage(
    "plan",
    12,
    "ou_zhangsan",
    createBody("file", { file_key: "file_v3_plan", file_name: "测试计划.pdf" }),
  );
  addProjectMessage("build", 5, APP_ID, BUILD_CARD);
}

export function seedBusyChat(store: ChatStore, count: number, api: Api): Chat {
  const people = [DEMO_USER_ID, "ou_zhangsan", "ou_lisi"];
  const chat_id = api.generateId("oc_busy");
  const start = api.now() - count * 1000;
  const chat = { chat_id, name: `值班群 ${store.groups.length}`, members: [APP_ID, ...people] };
  store.groups.push(chat);
  let previous: Message | undefined;
  for (let index = 0; index < count; index++) {
    const parent = index % THREAD_INTERVAL === 1 ? previous : undefined;
    previous = store.addMessage({
      ...createTextBody(`${formatMention(people[(index + 1) % people.length])} 第 ${index + 1} 条进展`),
      ...parent && { parent_id: parent.message_id, thread_id: store.ensureThread(parent) },
      message_id: api.generateId("om_"),
      chat_id,
      sender: people[index % people.length],
      createdAt: start + index * 1000,
      deleted: false,
    });
  }
  return chat;
}
