import type { BuildProfile } from "../../src/declaration/mod.ts";
import { captureRoutes } from "./capture.ts";
import { profile } from "./profile.ts";

/** The generator's profile for Feishu. */
export const buildProfile: BuildProfile = {
  name: profile.name,
  title: profile.title,
  otherTitles: profile.otherTitles,
  dangerWords: [
    "delete",
    "remove",
    "transfer",
    "cancel",
    "revoke",
    "resign",
    "permission",
    "password",
    "dismiss",
    "clear",
    "revert",
    "approve",
    "reject",
    "kickout",
  ],
  paging: {
    items: ["items"],
    size: ["page_size"],
    cursor: ["page_token"],
    next: ["page_token", "next_page_token"],
    more: ["has_more"],
  },
  sdk: {
    types: "@larksuiteoapi/node-sdk/types/index.d.ts",
    parts: { query: "params", body: "data", data: "data" },
    bytes: { types: ["Buffer", "fs.ReadStream"], member: "getReadableStream" },
    capture: captureRoutes,
  },
};
