// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../src/declaration/compiled.ts";

export const code: DomainSpec["code"] = {
  "BatchCodec:member": () => import("../../handlers/wecom/shared/members.ts").then((m) => m.memberCodec),
  "BatchCodec:tag": () => import("../../handlers/wecom/shared/ids.ts").then((m) => m.tagCodec),
  "Codec:account": () => import("../../handlers/wecom/kf/tools.ts").then((m) => m.accountCodec),
  "Codec:day": () => import("../../handlers/wecom/shared/ranges.ts").then((m) => m.dayCodec),
  "Codec:department": () => import("../../handlers/wecom/shared/departments.ts").then((m) => m.departmentCodec),
  "Codec:externalId": () => import("../../handlers/wecom/shared/ids.ts").then((m) => m.externalIdCodec),
  "Codec:until": () => import("../../handlers/wecom/shared/ranges.ts").then((m) => m.untilCodec),
  "View:Day": () => import("../../handlers/wecom/shared/ranges.ts").then((m) => m.dayView),
  "View:Department": () => import("../../handlers/wecom/shared/departments.ts").then((m) => m.departmentView),
  "View:Person": () => import("../../handlers/wecom/shared/names.ts").then((m) => m.personView),
};
