// Generated from the curation by gen.ts. Do not edit.
import type { Translations } from "@mud/feishu-tools/declare";

export const translations: Translations = {
  "standup.chat": {"en":"Team","zh":"团队"},
  "standup.message": {"en":"Message","zh":"消息内容"},
  "standup.remind_member.$action": {"en":"Send a stand-up reminder","zh":"发送站会提醒"},
  "standup.topic": {"en":"Topic","zh":"主题"},
  "standup.user": {"en":"To","zh":"接收人"},
};
