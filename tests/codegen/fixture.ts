import { generateFiles } from "../../src/codegen/mod.ts";
import { id, text } from "../../src/declaration/mod.ts";

/** The SDK types of a fictional platform, which also verifies that the generator is platform-neutral. */
const SDK_TYPES = `declare class Client {
  shop: { v1: { order: {
    get: (payload?: { path: { order_id: string } }) => Promise<{ code?: number; data?: {
      order?: { order_id?: string; note?: string; buyer?: { name?: string; phone?: string } } } }>;
    create: (payload?: { data: { note: string; size?: "s" | "l"; count?: number } }) =>
      Promise<{ data?: { order_id?: string } }>;
    patch: (payload?: { path: { order_id: string }; params?: { uuid?: string; fields?: string[] }; data?: {
      note?: string; title?: string; count?: number; role?: "view" | "edit" | "full_access"; extra?: any } }) =>
      Promise<{ data?: { order_id?: string; failed?: string[]; skipped?: string[] } }>;
    search: (payload?: { params?: { page_token?: string; page_size?: number; offset?: number; limit?: number } }) =>
      Promise<{ data?: { items?: { note?: string; state?: number; time?: string }[]; drafts?: { note?: string }[];
        page_token?: string; next?: string; has_more?: boolean; done?: boolean; total?: number } }>;
    delete: (payload?: { path: { order_id: string } }) => Promise<{ data?: {} }>;
    transfer: (payload?: { path: { order_id: string } }) => Promise<{ data?: {} }>;
    list: (payload?: { params?: { page_token?: string } }) => Promise<{ data?: { items?: { note?: string }[] } }>;
  } } };
}`;

export const BUILD_PROFILE = {
  name: "acme",
  dangerWords: ["transfer"],
  paging: { items: ["items"], size: ["page_size"], cursor: ["page_token"], next: ["page_token"], more: ["has_more"] },
  sdk: {
    types: "acme-sdk",
    parts: { query: "params", body: "data", data: "data" },
    bytes: { types: [], member: "stream" },
    capture: () =>
      Promise.resolve({
        "shop.v1.order.get": { http: "GET", route: "/orders/:order_id" },
        "shop.v1.order.list": { http: "GET", route: "/orders" },
        "shop.v1.order.create": { http: "POST", route: "/orders" },
        "shop.v1.order.patch": { http: "PATCH", route: "/orders/:order_id" },
        "shop.v1.order.search": { http: "GET", route: "/search" },
        "shop.v1.order.delete": { http: "DELETE", route: "/orders/:order_id" },
        "shop.v1.order.transfer": { http: "POST", route: "/orders/:order_id/transfer" },
      }),
  },
};

export const READ_TOOL = {
  description: "Get an order.",
  keywords: ["订单"],
  effect: "read",
  calls: ["shop.v1.order.get"],
  params: { order: id("Its id.").to("order_id") },
  from: "order",
  returns: ["note"],
  example: { order: "1" },
};
export const WRITE_TOOL = {
  description: "Place an order.",
  keywords: ["下单"],
  effect: "write",
  undo: false,
  calls: ["shop.v1.order.create"],
  params: { note: text() },
  example: { note: "tea" },
};
export const ENDPOINT_FACTS = { as: "tenant", scopes: ["order:read"] };
export const AFFORDANCE = "## When\nHungry.\n";

/**
 * Creates a valid in-memory project with one read tool and one write tool. `tools`, `endpoints` and `files` override
 * its entries, and `undefined` removes one.
 */
export function createProject({ tools = {}, endpoints = {}, files = {} } = {}) {
  const omitUndefined = (source) =>
    Object.fromEntries(Object.entries(source).filter(([, value]) => value !== undefined));
  const contents = omitUndefined({
    "curation/acme/shop.ts": {
      tools: omitUndefined({ "shop.get_order": READ_TOOL, "shop.place_order": WRITE_TOOL, ...tools }),
      endpoints: omitUndefined({
        "shop.v1.order.get": ENDPOINT_FACTS,
        "shop.v1.order.create": ENDPOINT_FACTS,
        ...endpoints,
      }),
    },
    "assets/acme/guides/shop.md": "# Shop\n\nOrders.\n",
    "assets/acme/affordances/shop.place_order.md": AFFORDANCE,
    ...files,
  });
  return {
    listFiles: (directory) =>
      Promise.resolve(Object.keys(contents).filter((file) => file.startsWith(`${directory}/`)).sort()),
    readFile: (file) => Promise.resolve(contents[file]),
    importModule: (file) =>
      contents[file] instanceof Error ? Promise.reject(contents[file]) : Promise.resolve(contents[file]),
    readPackageFile: () => Promise.resolve(SDK_TYPES),
  };
}

export const generateProject = (overrides) => generateFiles(createProject(overrides), [BUILD_PROFILE]);
