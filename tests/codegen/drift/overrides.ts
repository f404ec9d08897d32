import { coded, id, text } from "../../../src/declaration/mod.ts";
import { ENDPOINT_FACTS, READ_TOOL } from "../fixture.ts";

export const GET = "shop.v1.order.get";
export const PATCH = "shop.v1.order.patch";
export const SEARCH = "shop.v1.order.search";
export const ROLES = { view: "view", manage: "full_access" };
export const UPDATE_TOOL = {
  description: "Update an order.",
  keywords: [],
  effect: "write",
  undo: "Update it again.",
  calls: [PATCH],
  params: { order: id().to("order_id"), note: text().optional(), title: text().optional() },
  example: { order: "1", note: "tea" },
};
export const LIST_TOOL = { ...READ_TOOL, calls: [SEARCH], params: {}, from: undefined, list: true, example: {} };
export const PAGED_FACTS = { ...ENDPOINT_FACTS, pageSize: 50 };
export const BOTH_IDENTITIES_FACTS = { ...ENDPOINT_FACTS, as: "both" };
const HANDLER_FILE = "handlers/acme/shop.ts";
const HANDLER_SOURCE = 'export const getOrder: Handler<"shop.get_order"> = 0;';

// Each function returns overrides for the fixture's project.
export const overrideUpdateTool = (tool = {}, facts = {}, files = {}) => ({
  tools: { "shop.update_order": { ...UPDATE_TOOL, ...tool } },
  endpoints: { [PATCH]: { ...ENDPOINT_FACTS, ...facts } },
  files: { "assets/acme/affordances/shop.update_order.md": "## When\nIt is wrong.\n", ...files },
});
export const overrideParams = (params, files) =>
  overrideUpdateTool({ params: { ...UPDATE_TOOL.params, ...params } }, {}, files);
export const addParam = (param, files) => overrideParams({ extra: param.optional() }, files);
export const addCodec = (codec, source = 'export const tagCodec: Codec<"tag"> = 0;') =>
  addParam(coded({ name: "tag", yields: "string", ...codec }), { [HANDLER_FILE]: source });
export const overrideListTool = (tool = {}, facts = {}) => ({
  tools: { "shop.list_orders": { ...LIST_TOOL, ...tool } },
  endpoints: { [SEARCH]: { ...PAGED_FACTS, ...facts } },
});
export const overridePaging = (paging) => overrideListTool({}, { paging });
export const overrideReadTool = (tool = {}, facts = {}, files = {}) => ({
  tools: { "shop.get_order": { ...READ_TOOL, ...tool } },
  endpoints: { [GET]: { ...ENDPOINT_FACTS, ...facts } },
  files,
});
export const addHandler = (tool) => ({
  tools: {
    "shop.get_order": { ...READ_TOOL, params: { order: id() }, handler: true, ...tool },
    "shop.list_orders": LIST_TOOL,
  },
  endpoints: { [GET]: BOTH_IDENTITIES_FACTS, [SEARCH]: PAGED_FACTS },
  files: { [HANDLER_FILE]: HANDLER_SOURCE },
});
export const addManualEndpoint = (facts) => ({
  tools: { "shop.get_order": { ...READ_TOOL, calls: ["shop.fetch"] } },
  endpoints: {
    [GET]: undefined,
    "shop.fetch": { ...ENDPOINT_FACTS, manual: "GET /a/:order_id", reply: "{ order: { note: string } }", ...facts },
  },
});
export const addView = (view) =>
  overrideReadTool({ returns: ["note as Tag"] }, {}, {
    "curation/acme/views.ts": { views: { Tag: { takes: "string", gives: "string", ...view } } },
    [HANDLER_FILE]: 'export const tagView: View<"Tag"> = 0;',
  });
export const addDecision = (bank) => ({
  files: { "curation/acme/decisions.ts": { decisions: { shop: { state: "curated" }, bank } } },
});
/** Gives the update tool a handler, which `undoCalls` requires. */
export const addUndo = (undoCalls, tool = {}, files = {}) =>
  overrideUpdateTool({ handler: true, params: { order: id(), note: text() }, undoCalls, ...tool }, {}, {
    [HANDLER_FILE]: 'export const updateOrder: Handler<"shop.update_order"> = 0;',
    ...files,
  });
export const addRateLimit = (limit) => ({
  files: { "curation/acme/rates.ts": { rates: { orders: { perSecond: 5, endpoints: [GET], ...limit } } } },
});
/** Returns a translation file with every key that the write tools need. `undefined` in `overrides` removes a key. */
export function createTranslationFile(overrides = {}) {
  const entries = {
    "place_order.$action": { en: "Place an order", zh: "下单" },
    "update_order.$action": { en: "Update an order", zh: "修改订单" },
    "update_order.$undo": { en: "Restores the note.", zh: "恢复备注。" },
    note: { en: "Note", zh: "备注" },
    order: { en: "Order", zh: "订单" },
    ...overrides,
  };
  return { "assets/acme/translations/shop.json": JSON.stringify(entries) };
}
export const addTranslations = (overrides) => addUndo([], {}, createTranslationFile(overrides));
export const addAsset = (path, markdown) => ({ files: { [`assets/acme/${path}.md`]: markdown } });
