export const recipes = [{
  job: 5,
  request: "总结项目群今天聊了什么 / What did the project group discuss today?",
  calls: [["im.list_messages", { chat: "项目群", since: "today" }]],
}, {
  job: 6,
  request: "告诉张三我晚到十分钟 / Tell Zhang San I'm ten minutes late",
  calls: [["im.send_message", { to: "张三", text: "我晚到十分钟。" }]],
}, {
  job: 7,
  request: "把周报发到群里并 @李四 / Post the report and mention Li Si",
  calls: [["im.send_message", {
    to: "项目群",
    text: "## 本周周报\n\n| 事项 | 状态 |\n|---|---|\n| 登录页 | 完成 |\n| 支付回调 | 修复中 |\n\n@李四 请确认设计稿。",
  }]],
}, {
  job: 8,
  request: "找上周谁提过合同编号 / Who mentioned the contract number last week?",
  calls: [["im.search_messages", { query: "合同编号", since: "last week", until: "last week" }]],
}];
