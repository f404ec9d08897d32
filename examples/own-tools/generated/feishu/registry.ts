// Generated from the curation by gen.ts. Do not edit.
import type { Registry } from "@mud/feishu-tools/declare";
import { tools as listed } from "./listed.ts";

/** Every tool of the platform. */
export const registry: Registry = {
  "contracts": {
    "standup.get_host": {"risk":"read","identities":["tenant","user"]},
    "standup.remind_member": {"risk":"write","identities":["tenant","user"]},
  },
  "domains": {
    "standup": () => import("./domains/standup.ts"),
  },
  "routing": {
    "standup": "Who hosts a team's daily stand-up, and reminders to post an update.",
  },
  "listed": listed,
  "search": () => import("./search.ts"),
  "manual": () => import("./manual.ts"),
  "catalog": () => import("./catalog.ts"),
  "shared": () => import("./shared.ts"),
  "translations": () => import("./translations.ts"),
};
