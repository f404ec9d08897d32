const PLAN = "https://example.feishu.cn/wiki/wikcnAtlasPlan";

export const recipes = [{
  job: 1,
  request: `总结这篇文档 ${PLAN} / Summarise this doc`,
  calls: [["docx.read_document", { document: PLAN }]],
}, {
  job: 2,
  request: "把这份方案写成飞书文档给我 / Turn this into a doc for me",
  calls: [["docx.create_document", {
    title: "内测方案",
    markdown:
      "# 范围\n\n- 五家客户\n  - 每家两个账号\n\n# 安排\n\n| 周 | 事项 |\n| --- | --- |\n| 1 | **开通**账号 |\n\n- [ ] 发出邀请",
  }]],
}, {
  job: 3,
  request: "只改“风险”那一节 / Rewrite only the Risks section",
  calls: [
    ["docx.read_document", { document: PLAN, section: "风险" }],
    ["docx.replace_section", ({ revision }) => ({
      document: PLAN,
      section: "风险",
      markdown: "- 支付接口的联调可能延期。\n- 应用商店审核需要预留一周。",
      revision,
    })],
  ],
}];
