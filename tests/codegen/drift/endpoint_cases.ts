import { ENDPOINT_FACTS } from "../fixture.ts";
import {
  addAsset,
  addDecision,
  addManualEndpoint,
  addRateLimit,
  addTranslations,
  BOTH_IDENTITIES_FACTS,
  LIST_TOOL,
  overrideListTool,
  overridePaging,
  overrideReadTool,
  overrideUpdateTool,
} from "./overrides.ts";

const RATE_CHANGE = "changes GET /orders/:order_id: rate limits changed from orders (5 in 1 s) to orders";

/**
 * Each case is `[declaration field, reviewed project, declared project, expected line of the drift report]`. The
 * expected line omits the subject where that is a tool.
 */
export const ENDPOINT_CASES = [
  // Rate limits
  ["RateLimit.perSecond", {}, addRateLimit({}), "changes GET /orders/:order_id: rate limits set to orders (5 in 1 s)"],
  ["RateLimit.perMinute", addRateLimit({}), addRateLimit({ perMinute: 9 }), `${RATE_CHANGE} (5 in 1 s, 9 in 60 s)`],
  ["RateLimit.perHour", addRateLimit({}), addRateLimit({ perHour: 9 }), `${RATE_CHANGE} (5 in 1 s, 9 in 3600 s)`],
  ["RateLimit.shared", addRateLimit({}), addRateLimit({ shared: true }), `${RATE_CHANGE} (5 in 1 s, shared)`],
  [
    "RateLimit.keyField",
    addRateLimit({}),
    addRateLimit({ keyField: "order_id" }),
    `${RATE_CHANGE} (5 in 1 s, per path.order_id)`,
  ],
  [
    "RateLimit.separator",
    addRateLimit({}),
    addRateLimit({ keyField: "order_id", separator: "|" }),
    `${RATE_CHANGE} (5 in 1 s, per path.order_id, split at "|")`,
  ],
  [
    "RateLimit.endpoints",
    addRateLimit({}),
    addRateLimit({ endpoints: [] }),
    "changes GET /orders/:order_id: rate limits removed (was orders (5 in 1 s))",
  ],

  // Translations
  [
    "a translation",
    addTranslations(),
    addTranslations({ note: { en: "Note", zh: "附言" } }),
    'changes translation shop.note: Chinese text changed from "备注" to "附言"',
  ],
  [
    "the set of translations",
    addTranslations(),
    addTranslations({ total: { en: "Total", zh: "合计" } }),
    'changes translation shop.total: English text set to "Total"',
  ],
  [
    "an undo's translation",
    addTranslations(),
    addTranslations({ "update_order.$undo": { en: "Restores nothing.", zh: "不恢复。" } }),
    'changes undo effect changed from "Restores the note." to "Restores nothing."',
  ],

  // Endpoints
  [
    "EndpointFacts.as",
    overrideReadTool({ identities: ["tenant"] }),
    overrideReadTool({ identities: ["tenant"] }, BOTH_IDENTITIES_FACTS),
    "WIDENS GET /orders/:order_id may now be sent as user",
  ],
  [
    "EndpointFacts.scopes",
    overrideReadTool({}, { scopes: ["a", "b"] }),
    overrideReadTool({}, { scopes: ["b", "a"] }),
    'WIDENS GET /orders/:order_id: scopes changed from ["a","b"] to ["b","a"]',
  ],
  ["EndpointFacts.userScopes", {}, overrideReadTool({}, { userScopes: ["a"] }), "WIDENS scope widened to a"],
  [
    "EndpointFacts.extraScopes",
    {},
    overrideReadTool({}, { extraScopes: { user: ["a"] } }),
    "WIDENS scope widened to a",
  ],
  [
    "EndpointFacts.extraScopes",
    overrideReadTool({}, { extraScopes: { user: ["a"] } }),
    overrideReadTool({}, { extraScopes: { tenant: ["a"] } }),
    'WIDENS GET /orders/:order_id: extra scopes changed from {"user":["a"]} to {"tenant":["a"]}',
  ],
  [
    "EndpointFacts.reads",
    {},
    {
      tools: {
        "shop.place_order": {
          ...LIST_TOOL,
          list: undefined,
          calls: ["shop.v1.order.create"],
          fixed: { note: "a" },
          returns: ["order_id"],
        },
      },
      endpoints: { "shop.v1.order.create": { ...ENDPOINT_FACTS, reads: true } },
    },
    "WIDENS POST /orders is now sent without approval, and in a dry run",
  ],
  [
    "EndpointFacts.staging",
    overrideUpdateTool(),
    overrideUpdateTool({}, { staging: true }),
    "WIDENS PATCH /orders/:order_id: staging flag set to true",
  ],
  [
    "EndpointFacts.key",
    overrideUpdateTool({}, { key: "uuid" }),
    overrideUpdateTool({}, { key: "extra" }),
    "WIDENS PATCH /orders/:order_id: idempotency key field changed from query.uuid to body.extra",
  ],
  [
    "EndpointFacts.isOptionalLookup",
    overrideUpdateTool(),
    overrideUpdateTool({}, { isOptionalLookup: true }),
    "WIDENS PATCH /orders/:order_id: optional lookup set to true",
  ],
  [
    "EndpointFacts.keySeconds",
    overrideUpdateTool({}, { key: "uuid" }),
    overrideUpdateTool({}, { key: "uuid", keySeconds: 3600 }),
    "WIDENS PATCH /orders/:order_id: idempotency key lifetime set to 3600",
  ],
  [
    "EndpointFacts.serial",
    overrideUpdateTool({}, { serial: "order_id" }),
    overrideUpdateTool(),
    'WIDENS PATCH /orders/:order_id: write serialization field removed (was "order_id")',
  ],
  [
    "EndpointFacts.credential",
    {},
    overrideReadTool({}, { credential: "deskToken" }),
    'WIDENS GET /orders/:order_id: credential set to "deskToken"',
  ],
  [
    "EndpointFacts.manual",
    addManualEndpoint({}),
    addManualEndpoint({ manual: "GET /b/:order_id" }),
    "WIDENS now calls GET /b/:order_id",
  ],
  [
    "EndpointFacts.query",
    {},
    overrideReadTool({}, { query: "{ a?: string }" }),
    "changes endpoint shop.v1.order.get: request type set to { path: { order_id: string }; query?: { a?: string } }",
  ],
  [
    "EndpointFacts.body",
    {},
    overrideReadTool({}, { body: "{ file?: Blob }" }),
    "WIDENS GET /orders/:order_id: multipart upload flag set to true",
  ],
  [
    "EndpointFacts.reply",
    overrideUpdateTool(),
    overrideUpdateTool({}, { reply: "Blob" }),
    "WIDENS PATCH /orders/:order_id: download flag set to true",
  ],
  [
    "EndpointFacts.unconfirmed",
    {},
    overrideReadTool({}, { unconfirmed: "A blog." }),
    'changes GET /orders/:order_id: unconfirmed note set to "A blog."',
  ],
  [
    "EndpointFacts.pageSize",
    overrideListTool(),
    overrideListTool({}, { pageSize: 100 }),
    "WIDENS GET /search: paging maximum page size changed from 50 to 100",
  ],
  [
    "EndpointFacts.minPageSize",
    overrideListTool(),
    overrideListTool({}, { minPageSize: 10 }),
    "WIDENS GET /search: paging minimum page size changed from 1 to 10",
  ],
  ...[
    ["EndpointFacts.paging", { style: "page" }, 'style changed from "token" to "page"'],
    ["PagingFacts.style", { style: "offset" }, 'style changed from "token" to "offset"'],
    ["PagingFacts.items", { items: "drafts" }, "items field changed from items to drafts"],
    ["PagingFacts.size", { size: "limit" }, "page size field changed from query.page_size to query.limit"],
    ["PagingFacts.cursor", { cursor: "offset" }, "cursor field changed from query.page_token to query.offset"],
    ["PagingFacts.first", { first: "0" }, 'first cursor set to "0"'],
    ["PagingFacts.next", { next: "next" }, "next-cursor field changed from page_token to next"],
    ["PagingFacts.more", { more: "done" }, "has-more field changed from has_more to done"],
    ["PagingFacts.last", { last: "done" }, "last-page field set to done"],
  ].map((
    [field, paging, change],
  ) => [field, overrideListTool(), overridePaging(paging), `WIDENS GET /search: paging ${change}`]),

  // Assets and decisions
  [
    "affordance",
    {},
    addAsset("affordances/shop.place_order", "## Tips\nPay first.\n"),
    'changes affordance changed from {"when":"Hungry."} to {"tips":"Pay first."}',
  ],
  [
    "guide",
    {},
    addAsset("guides/shop", "# Shop\n\nOrders.\n\nPay first.\n"),
    "changes guide shop: text changed (lines added: 1, removed: 0)",
  ],
  ["guide topic", {}, addAsset("guides/shop/tax", "# Tax\n\nRates.\n"), "changes guide shop/tax: guide added"],
  ["guide topic", addAsset("guides/shop/tax", "# Tax\n\nRates.\n"), {}, "changes guide shop/tax: guide removed"],
  [
    "routing line",
    {},
    addAsset("guides/shop", "# Shop\n\nRefunds.\n"),
    'changes domain shop: routing line changed from "Orders." to "Refunds."',
  ],
  [
    "decision",
    addDecision({ state: "forbidden", reason: "Private." }),
    addDecision({ state: "deferred", reason: "Private." }),
    'WIDENS area bank: decision changed from "forbidden" to "deferred"',
  ],
  [
    "decision",
    addDecision({ state: "deferred", reason: "Private." }),
    addDecision({ state: "forbidden", reason: "Private." }),
    'changes area bank: decision changed from "deferred" to "forbidden"',
  ],
  [
    "decision",
    addDecision({ state: "forbidden", reason: "Private." }),
    {},
    'WIDENS area bank: decision removed (was "forbidden")',
  ],
  [
    "decision",
    addDecision({ state: "deferred", reason: "Private." }),
    addDecision({ state: "deferred", reason: "Unused." }),
    'changes area bank: reason changed from "Private." to "Unused."',
  ],
];
