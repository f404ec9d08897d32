import { createPng } from "../formats/binary.ts";
import {
  createBoardBlock,
  createBulletBlock,
  createHeadingBlock,
  createImageBlock,
  createLinkRun,
  createMention,
  createOrderedBlock,
  createTableBlock,
  createTextBlock,
  createTodoBlock,
} from "./drafts.ts";
import type { Draft } from "./model.ts";

export const DEMO_IMAGE = "boxcnAtlasSketch";
export const DEMO_BOARD = "wbdcnAtlasReleaseFlow0001";

/** Returns the demo's architecture sketch: three boxes, joined by lines. */
export const drawDemoImage = (): Uint8Array<ArrayBuffer> =>
  createPng(240, 64, (x, y) => {
    const distance = Math.max(Math.abs(x % 80 - 40) - 10, Math.abs(y - 32));
    return distance === 18 || (y === 32 && distance > 18 && x > 40 && x < 200);
  });

/** The nodes of the demo's whiteboard. */
export const DEMO_NODES: readonly object[] = [
  ...["内测", "灰度", "全量"].map((label, index) => ({
    id: `o1:${index + 1}`,
    type: "composite_shape",
    composite_shape: { type: "round_rect" },
    text: { text: label },
    x: index * 240,
    y: 0,
    width: 160,
    height: 80,
  })),
  ...[1, 2].map((step) => ({
    id: `c1:${step}`,
    type: "connector",
    connector: { start: { attached_object: { id: `o1:${step}` } }, end: { attached_object: { id: `o1:${step + 1}` } } },
  })),
];

export const DEMO_DOCUMENTS: readonly { token: string; wiki?: string; title: string; content: Draft[] }[] = [{
  token: "doxcnAtlasPlan",
  wiki: "wikcnAtlasPlan",
  title: "Atlas 项目方案",
  content: [
    createHeadingBlock(1, "背景"),
    createTextBlock(
      "客户希望在手机上查看订单进度。调研结论见",
      createLinkRun("用户访谈", "https://example.com/atlas/interviews"),
      "。",
    ),
    createHeadingBlock(1, "目标"),
    createBulletBlock("下个季度上线移动端订单查询"),
    createBulletBlock("订单相关的客服来电减少三成"),
    createHeadingBlock(1, "方案"),
    createTextBlock("移动端通过网关读取订单服务，不改动现有数据库。"),
    createImageBlock(DEMO_IMAGE),
    createTextBlock("发布分三步："),
    createBoardBlock(DEMO_BOARD),
    createHeadingBlock(1, "里程碑"),
    createTableBlock(
      ["阶段", "负责人", "时间"],
      ["设计定稿", createMention("ou_lisi"), "第 2 周"],
      ["开发完成", createMention("ou_zhangsan"), "第 6 周"],
      ["全量发布", createMention("ou_chenjing"), "第 9 周"],
    ),
    createHeadingBlock(1, "风险"),
    createBulletBlock("支付接口的联调可能延期。"),
    createBulletBlock("测试人手不足。"),
    createHeadingBlock(1, "下一步"),
    createTodoBlock(true, "确认需求范围"),
    createTodoBlock(false, createMention("ou_wangwu"), " 邀请五家客户参加内测"),
  ],
}, {
  token: "doxcnExpenses",
  wiki: "wikcnExpenses",
  title: "差旅报销标准",
  content: [
    createTextBlock("本标准适用于全体员工的国内出差。"),
    createHeadingBlock(1, "住宿与餐补"),
    createTableBlock(["城市", "住宿（元/晚）", "餐补（元/天）"], ["北京、上海、深圳", "600", "120"], [
      "其他城市",
      "400",
      "100",
    ]),
    createHeadingBlock(1, "交通"),
    createBulletBlock("高铁二等座，飞机经济舱。"),
    createBulletBlock("市内交通凭发票实报实销。"),
    createHeadingBlock(1, "报销流程"),
    createOrderedBlock("出差前提交出差申请。"),
    createOrderedBlock("返回后 30 天内提交报销单和发票。"),
    createOrderedBlock("直属上级审批后，财务在 10 个工作日内付款。"),
  ],
}];
