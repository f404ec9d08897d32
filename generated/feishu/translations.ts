// Generated from the curation by gen.ts. Do not edit.
import type { Translations } from "../../src/declaration/compiled.ts";

export const translations: Translations = {
  "$platform": {"en":"Feishu","zh":"飞书"},
  "group_chat": {"en":"{name} (group chat)","zh":"{name}（群聊）"},
  "requester_access": {"en":"Also gets full access (manage, edit and share)","zh":"同时获得可管理权限（管理、编辑、分享）"},
};
