const BACKLOG = "https://example.feishu.cn/wiki/wikcnBacklog?table=tblBacklog&view=vewBacklog";
const SALES = "https://example.feishu.cn/base/bascnSales";

export const recipes = [{
  job: 14,
  request: "表里我负责的未完成需求有哪些 / Which open items in this table are mine?",
  calls: [["bitable.query_records", { base: BACKLOG, where: ["负责人 = me", "状态 != 已完成"], sort: ["截止日期"] }]],
}, {
  job: 15,
  request: "按负责人统计本月销售额 / Total this month's sales by owner",
  calls: [["bitable.aggregate_records", {
    base: SALES,
    table: "订单",
    where: ["成交日期 = 本月"],
    group_by: ["负责人"],
    sum: "金额",
  }]],
}, {
  job: 16,
  request: "把这批客户录进表，已有的就更新 / Add these customers; update existing ones",
  calls: [["bitable.upsert_records", {
    base: SALES,
    table: "客户",
    records: [
      { 客户名称: "星河科技", 阶段: "已签约" },
      { 客户名称: "青禾食品", 阶段: "已签约", 预计金额: "5.2万" },
      { 客户名称: "白鹭设计", 编号: "004", 负责人: "王五", 阶段: "线索", 预计金额: "18,000", 下次跟进: "周五" },
    ],
  }]],
}, {
  job: 17,
  request: "建个项目跟踪表，共享给张三 / Build a tracker and share it with Zhang San",
  calls: [
    ["bitable.create_base", {
      name: "项目跟踪表",
      fields: [
        { name: "事项", type: "text" },
        { name: "负责人", type: "person" },
        { name: "状态", type: "select", options: ["未开始", "进行中", "已完成"] },
        { name: "截止日期", type: "date" },
      ],
    }],
    ["drive.share_file", ({ url }) => ({ file: url, with: "张三", role: "edit" })],
  ],
}];
