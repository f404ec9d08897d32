import { createScriptTools, discoveryTools, journalTools, type Tools } from "../../../src/declaration/mod.ts";

export const tools: Tools = {
  ...discoveryTools("wecom"),
  ...journalTools("wecom"),
  ...createScriptTools("wecom", "const { items } = await tools.wecom_contact.list_departments(); return items.length;"),
};
