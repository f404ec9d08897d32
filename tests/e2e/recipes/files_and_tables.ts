/** The recipes for files and tables. `setUp` adds what a recipe needs to the sandbox, and `files` are in `~`. */
import { CUSTOMERS } from "../../support/bases.ts";
import { PNG } from "../../support/local_files.ts";
import { createWorkbook } from "../../support/table_files.ts";
import { recipes as readingRecipes } from "./reading.ts";
import { addRegionField, scriptRecipes } from "./scripts.ts";

const CUSTOMER_ROWS = Array.from({ length: 2000 }, (_, index) => [`客户${index}`, index * 100]);

export const fileAndTableRecipes = [
  {
    request: "把这个 Excel 导入客户表 / Import a 2,000-row workbook",
    files: { "客户.xlsx": createWorkbook([{ rows: [["客户名单"], ["客户名称", "预计金额"], ...CUSTOMER_ROWS] }]) },
    calls: [["bitable.import_records", { base: CUSTOMERS, file: "~/客户.xlsx", key: ["客户名称"] }]],
  },
  {
    ...scriptRecipes.mergeDuplicates,
    setUp(sandbox) {
      const records = addRegionField(sandbox);
      const [original] = records.values();
      records.set("recDuplicate", { 客户名称: `${original.客户名称} `, 地区: original.地区 });
      delete original.地区;
    },
  },
  {
    ...scriptRecipes.totalByRegion,
    setUp(sandbox) {
      addRegionField(sandbox);
      sandbox.bases.addOrders(2000);
    },
  },
  {
    request: "把王五名下的订单都转给张三 / Reassign one person's rows",
    setUp: (sandbox) => sandbox.bases.addOrders(2000),
    calls: [["bitable.update_records", {
      base: "https://example.feishu.cn/base/bascnSales",
      table: "订单",
      where: ["负责人 = 王五"],
      set: { 负责人: "张三" },
    }]],
  },
  ...readingRecipes,
  {
    request: "把日志和截图发到群里 / Post a local log and screenshot",
    files: { "logs/app.log": "ERROR 支付回调超时\n".repeat(5000), "截屏.png": PNG },
    calls: [["feishu.run_batch", {
      calls: [
        { tool: "im.send_file", arguments: { to: "项目群", file: "~/logs/app.log" } },
        { tool: "im.send_image", arguments: { to: "项目群", file: "~/截屏.png" } },
      ],
    }]],
  },
  {
    request: "把本地的 Markdown 连图片发成文档 / Publish a local Markdown file with images",
    files: { "design/README.md": "## 架构\n\n![架构图](images/架构.png)", "design/images/架构.png": PNG },
    calls: [["docx.create_document", { title: "设计说明", file: "~/design/README.md" }]],
  },
  {
    request: "把知识库下载到本地 / Download a wiki",
    calls: [["wiki.download_pages", { wiki: "公司知识库", directory: "~/wiki" }]],
  },
];
