const SALES = "https://example.feishu.cn/base/bascnSales";
const BACKLOG = "https://example.feishu.cn/wiki/wikcnBacklog";

/** Adds the field that `totalByRegion` and `mergeDuplicates` require to the customers table, and returns its rows. */
export function addRegionField(sandbox) {
  const { fields, records } = sandbox.bases.getTable("tblCustomers");
  fields.push({ field_id: "fldRegion", field_name: "地区", type: 1 });
  for (const [index, cells] of [...records.values()].entries()) cells.地区 = index === 1 ? "华南" : "华东";
  return records;
}

export const scriptRecipes = {
  totalByRegion: {
    request: "按地区和月份汇总订单金额 / Join orders to customers, and total by region and month",
    calls: [["feishu.run_script", {
      script: `const base = "${SALES}";
const [orders, customers] = await Promise.all([
  tools.bitable.query_records({ base, table: "订单", fields: ["客户", "金额", "成交日期"] }),
  tools.bitable.query_records({ base, table: "客户", fields: ["地区"] }),
]);
const regions = new Map(customers.items.map((row) => [row.record_id, row.fields.地区]));
const totals = {};
for (const { fields } of orders.items) {
  const months = totals[regions.get(fields.客户?.[0].id) ?? "none"] ??= {};
  const month = fields.成交日期.slice(0, 7);
  months[month] = Math.round(((months[month] ?? 0) + fields.金额) * 100) / 100;
}
return totals;`,
    }]],
  },
  mergeDuplicates: {
    request: "找出重复的客户并合并 / Find the duplicate customers and merge them",
    calls: [["feishu.run_batch", {
      script: `const table = { base: "${SALES}", table: "客户" };
const { items } = await tools.bitable.query_records({ ...table, fields: ["客户名称", "地区", "预计金额"] });
const groups = Map.groupBy(items, (row) => row.fields.客户名称?.normalize("NFKC").trim().toLowerCase() || row);
const records = [], record_ids = [];
for (const [kept, ...copies] of groups.values()) {
  if (!copies.length) continue;
  records.push({ record_id: kept.record_id, fields: Object.assign({}, ...copies.map((row) => row.fields), kept.fields) });
  record_ids.push(...copies.map((row) => row.record_id));
}
return records.length ? [
  { tool: "bitable.update_records", arguments: { ...table, records } },
  { tool: "bitable.delete_records", arguments: { ...table, record_ids } },
] : [];`,
    }]],
  },
  remindOwners: {
    request: "提醒每个逾期需求的负责人 / Message each owner of an overdue row",
    calls: [["feishu.run_batch", {
      script: `const { items } = await tools.bitable.query_records({
  base: "${BACKLOG}", where: ["截止日期 < today", "状态 != 已完成"],
});
const pairs = items.flatMap(({ fields }) => (fields.负责人 ?? []).map(({ id }) => ({ id, title: fields.需求 })));
return [...Map.groupBy(pairs, (pair) => pair.id)].map(([to, rows]) => ({
  tool: "im.send_message",
  arguments: { to, text: "已逾期：" + rows.map((row) => row.title).join("、") },
}));`,
    }]],
  },
};
