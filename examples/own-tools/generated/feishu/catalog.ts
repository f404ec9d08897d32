// Generated from the curation by gen.ts. Do not edit.
import type { Catalog } from "@mud/feishu-tools/declare";

export const methods: Catalog["methods"] = {
  "authen.v1.userInfo.get": ["GET","/open-apis/authen/v1/user_info","Record<string, unknown>"],
  "contact.v3.department.batch": ["GET","/open-apis/contact/v3/departments/batch","{ query: { department_ids: string[]; department_id_type?: \"open_department_id\" | \"department_id\"; user_id_type?: \"open_id\" | \"union_id\" | \"user_id\" } }"],
  "contact.v3.user.batch": ["GET","/open-apis/contact/v3/users/batch","{ query: { user_ids: string[]; user_id_type?: \"open_id\" | \"union_id\" | \"user_id\"; department_id_type?: \"open_department_id\" | \"department_id\" } }"],
  "contact.v3.user.batchGetId": ["POST","/open-apis/contact/v3/users/batch_get_id","{ query?: { user_id_type?: \"open_id\" | \"union_id\" | \"user_id\" }; body?: { emails?: string[]; mobiles?: string[]; include_resigned?: boolean } }"],
  "directory.v1.employee.search": ["POST","/open-apis/directory/v1/employees/search","{ query?: { employee_id_type?: \"union_id\" | \"open_id\" | \"employee_id\"; department_id_type?: \"department_id\" | \"open_department_id\"; is_admin_role?: boolean; tenant_id?: string }; body: { query: string; page_request: { page_size?: number; page_token?: string }; required_fields: string[]; filter?: { contain_resigned_employee?: boolean; options?: object } } }"],
  "im.v1.chat.get": ["GET","/open-apis/im/v1/chats/:chat_id","{ path: { chat_id: string }; query?: { user_id_type?: \"user_id\" | \"union_id\" | \"open_id\" } }","standup.get_host"],
  "im.v1.chat.search": ["GET","/open-apis/im/v1/chats/search","{ query?: { user_id_type?: \"user_id\" | \"union_id\" | \"open_id\"; query?: string; page_token?: string; page_size?: number } }"],
  "im.v1.chatMembers.get": ["GET","/open-apis/im/v1/chats/:chat_id/members","{ path: { chat_id: string }; query?: { member_id_type?: \"user_id\" | \"union_id\" | \"open_id\"; page_size?: number; page_token?: string; check_security_conf?: boolean } }","standup.remind_member"],
  "im.v1.message.create": ["POST","/open-apis/im/v1/messages","{ query: { receive_id_type: \"open_id\" | \"user_id\" | \"union_id\" | \"email\" | \"chat_id\" }; body: { receive_id: string; msg_type: string; content: string; uuid?: string } }","standup.remind_member"],
  "search.v1.user.search": ["GET","/open-apis/search/v1/user","{ query: { query: string; page_size?: number; page_token?: string } }"],
};

export const index: string = `
authen 05
batch 15 15 15
chat 55 15 15
contact 15 15 15
creat 85
department 15
directory 45
employe 45
get 05 35 25 25
id 35
im 55 15 15 15
info 05
member 75
messag 85
search 45 25 36
user 05 25 15 66
`;
