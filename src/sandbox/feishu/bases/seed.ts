/**
 * Two fictional Bases: a backlog in the wiki, and the sales team's orders and customers.
 * @module
 */
import { DEMO_USER_ID } from "../people.ts";
import { type Base, type Cells, type Field, FIELD_TYPE, type Table } from "./model.ts";

type Column = [name: string, type: number, more?: Partial<Field>];

export const TIME_ZONE = "Asia/Shanghai";
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const ZONE_OFFSET_MS = 8 * HOUR_MS;
const SELLERS = ["ou_wangwu", "ou_wangfang2", DEMO_USER_ID];

const createOptions = (...names: string[]): Partial<Field> => ({
  property: { options: names.map((name, index) => ({ id: `opt${index + 1}`, name })) },
});

function createTable(idSuffix: string, name: string, columns: Column[], rows: unknown[][]): Table {
  const createCells = (row: unknown[]): Cells =>
    Object.fromEntries(row.map((value, index) => {
      const [name, type] = columns[index];
      return [name, type === FIELD_TYPE.person ? [{ id: value }] : value];
    }));
  return {
    table_id: `tbl${idSuffix}`,
    name,
    fields: columns.map(([field_name, type, overrides], index) => ({
      field_id: `fld${idSuffix}${index + 1}`,
      field_name,
      type,
      ...overrides,
    })),
    views: [{ view_id: `vew${idSuffix}`, view_name: "表格", view_type: "grid", conditions: [] }],
    records: new Map(rows.map((row, index) => [`rec${idSuffix}${index + 1}`, createCells(row)])),
  };
}

const getStartOfDay = (ms: number): number => ms - (ms + ZONE_OFFSET_MS) % DAY_MS;
const getStartOfMonth = (ms: number): number =>
  getStartOfDay(ms) - (new Date(ms + ZONE_OFFSET_MS).getUTCDate() - 1) * DAY_MS;

export function seedBacklog(now: number): Base {
  const getDayStart = (dayOffset: number): number => getStartOfDay(now) + dayOffset * DAY_MS;
  const table = createTable("Backlog", "需求", [
    ["需求", FIELD_TYPE.text],
    ["负责人", FIELD_TYPE.person],
    ["状态", FIELD_TYPE.select, createOptions("未开始", "进行中", "已完成")],
    ["截止日期", FIELD_TYPE.date],
    ["标签", FIELD_TYPE.multiSelect, createOptions("移动端", "后台", "体验")],
    ["本期", FIELD_TYPE.checkbox],
  ], [
    ["导出报表", DEMO_USER_ID, "进行中", getDayStart(3), ["后台"], true],
    ["扫码登录", "ou_zhangsan", "进行中", getDayStart(1), ["移动端"], true],
    ["新手引导", DEMO_USER_ID, "已完成", getDayStart(-6), ["移动端", "体验"], true],
    ["消息免打扰", DEMO_USER_ID, "未开始", getDayStart(-1), ["体验"]],
    ["深色模式", "ou_lisi", "未开始", getDayStart(20), ["移动端", "体验"]],
  ]);
  const conditions = [{ field_name: "本期", operator: "is", value: ["true"] }];
  table.views.push({ view_id: "vewSprint", view_name: "本期", view_type: "kanban", conditions });
  return { time_zone: TIME_ZONE, tables: [table] };
}

export function seedSales(now: number): Base {
  const monthStart = getStartOfMonth(now);
  const today = getStartOfDay(now);
  const orders = createTable("Orders", "订单", [
    ["订单号", FIELD_TYPE.text],
    ["客户", FIELD_TYPE.link, { property: { table_id: "tblCustomers", multiple: false } }],
    ["负责人", FIELD_TYPE.person],
    ["金额", FIELD_TYPE.number, { ui_type: "Currency", property: { currency_code: "CNY", formatter: "0.00" } }],
    ["成交日期", FIELD_TYPE.date],
    ["提成", FIELD_TYPE.formula, {
      property: { formula_expression: "bitable::$table[tblOrders].$field[fldOrders4]*0.1" },
      compute: (cells) => Number(cells.金额 ?? 0) * 0.1,
    }],
  ], [
    ["0001", ["recCustomers1"], "ou_wangwu", 56000, monthStart - 12 * DAY_MS],
    ["0002", ["recCustomers2"], "ou_wangfang2", 9900, monthStart - HOUR_MS],
    ["0003", ["recCustomers1"], "ou_wangwu", 12000.1, monthStart],
    ["0004", ["recCustomers3"], "ou_wangfang2", 30500, monthStart],
    ["0005", ["recCustomers2"], "ou_wangwu", 8000.2, today],
    ["0006", ["recCustomers3"], DEMO_USER_ID, 4800, today],
  ]);
  const customers = createTable("Customers", "客户", [
    ["客户名称", FIELD_TYPE.text],
    ["编号", FIELD_TYPE.text],
    ["负责人", FIELD_TYPE.person],
    ["阶段", FIELD_TYPE.select, createOptions("线索", "洽谈中", "已签约")],
    ["预计金额", FIELD_TYPE.number],
    ["下次跟进", FIELD_TYPE.date],
  ], [
    ["星河科技", "001", "ou_wangwu", "已签约", 120000, today + 14 * DAY_MS],
    ["青禾食品", "002", "ou_wangfang2", "洽谈中", 45000, today + 2 * DAY_MS],
    ["远山物流", "003", DEMO_USER_ID, "已签约", 60000],
  ]);
  return { time_zone: TIME_ZONE, tables: [orders, customers] };
}

/** Returns the generated order at `index`. The amount is 19.9; sellers rotate, and dates span the last 90 days. */
export const createOrder = (index: number, now: number): Cells => ({
  订单号: `B${index}`,
  客户: [`recCustomers${index % 3 + 1}`],
  负责人: [{ id: SELLERS[index % SELLERS.length] }],
  金额: 19.9,
  成交日期: getStartOfDay(now) - index % 90 * DAY_MS,
});
