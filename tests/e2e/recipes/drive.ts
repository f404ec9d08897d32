export const recipes = [{
  job: 4,
  request: "在知识库里查报销标准 / Find the expense rules in our wiki",
  calls: [
    ["search.find_documents", { query: "报销标准", only: "wiki" }],
    ["docx.read_document", ({ items }) => ({ document: items[0].url })],
  ],
}, {
  job: 19,
  request: "我有哪些待审批？同意这条请假 / Show my approvals; approve this leave",
  calls: [
    ["approval.list_tasks", {}],
    ["approval.approve_task", ({ items }) => ({ instance: items[0].instance_id, comment: "同意" })],
  ],
}, {
  job: 20,
  request: "把文档导出成 PDF 发到群里 / Export this as PDF and post it",
  calls: [
    ["im.send_file", { to: "项目群", file: "https://example.feishu.cn/wiki/wikcnAtlasPlan", export_as: "pdf" }],
  ],
}];
