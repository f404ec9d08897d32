// Generated from the curation by gen.ts. Do not edit.
import type { ToolDocumentation } from "@mud/feishu-tools/declare";

export const manual: ToolDocumentation = {
  "tools": {
    "standup.get_host": {"keywords":["站会主持人","谁主持站会","daily scrum"],"example":{"chat":"oc_1a2b"}},
    "standup.remind_member": {"keywords":["催站会","站会提醒","nudge"],"example":{"chat":"oc_1a2b","user":"ou_3c4d"},"affordance":{"when":"One person has not posted their update.","avoid_when":"The whole team should hear it: use `im.send_message`."}},
  },
  "endpoints": {
    "authen.v1.userInfo.get": {"origin":"sdk"},
    "contact.v3.department.batch": {"origin":"sdk"},
    "contact.v3.user.batch": {"origin":"sdk"},
    "contact.v3.user.batchGetId": {"origin":"sdk"},
    "directory.v1.employee.search": {"origin":"sdk"},
    "im.v1.chat.get": {"origin":"sdk"},
    "im.v1.chat.search": {"origin":"sdk"},
    "im.v1.chatMembers.get": {"origin":"sdk"},
    "im.v1.message.create": {"origin":"sdk"},
    "search.v1.user.search": {"origin":"manual"},
  },
  "guides": {
    "standup": "# Stand-ups\n\nWho hosts a team's daily stand-up, and reminders to post an update.\n\nA team is a group chat. See who has posted with `im.list_messages`, then remind the others with `standup.remind_member`.\n",
  },
  "decisions": {},
};
