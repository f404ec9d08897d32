// Generated from the curation by `deno task gen`. Do not edit.
/** Each tool's arguments and result, by name. */
export type ToolTypes = {
  "contact.get_user": { input: { user: string }; output: { id?: string; name?: string; en_name?: string; job_title?: string; department_ids?: string[]; manager?: { id: string; name?: string } } };
  "docx.create_document": { input: { title: string; dry_run?: boolean }; output: { document_id?: string; url?: string; shared_with?: string; acted_as?: string } };
  "docx.read_plain_text": { input: { document: string; page_token?: string }; output: { text?: string; has_more?: boolean; page_token?: string } };
  "drive.share_file": { input: { file: string; with: string; role?: "view" | "edit" | "manage"; dry_run?: boolean }; output: { done?: boolean; acted_as?: string } };
  "drive.upload_file": { input: { file: string; folder: string; name?: string; dry_run?: boolean }; output: { token?: string; url?: string; shared_with?: string; acted_as?: string } };
  "feishu.call_read": { input: { tool: string; arguments?: Record<string, unknown> }; output: Record<string, unknown> };
  "feishu.call_write": { input: { tool: string; arguments?: Record<string, unknown> }; output: { done?: boolean; acted_as?: string } };
  "feishu.capability_lookup": { input: { query: string }; output: { status?: string; tools?: { name?: string; enabled?: boolean }[]; methods?: string[]; areas?: { name?: string; state?: string; reason?: string }[] } };
  "feishu.guidance_read": { input: { topic: string; page_token?: string }; output: { markdown?: string; topics?: string[]; has_more?: boolean; page_token?: string } };
  "feishu.schema_read": { input: { method: string }; output: { http?: string; route?: string; request?: string; tools?: string[] } };
  "feishu.tool_search": { input: { query: string; limit?: number }; output: { tools?: { name?: string; description?: string; risk?: string; parameters?: unknown; via?: string }[] } };
  "im.list_chats": { input: { page_token?: string; fetch_all?: boolean; max_items?: number }; output: { items: { chat_id?: string; name?: string; description?: string }[]; has_more: boolean; page_token?: string } };
  "im.list_members": { input: { chat: string; page_token?: string; fetch_all?: boolean; max_items?: number }; output: { total?: number; items: { id?: string; name?: string }[]; has_more: boolean; page_token?: string } };
  "im.recall_message": { input: { message: string; dry_run?: boolean }; output: { done?: boolean; acted_as?: string } };
  "im.send_message": { input: { to: string; text: string; dry_run?: boolean; idempotency_key?: string }; output: { message_id?: string; chat_id?: string; acted_as?: string } };
  "knowledge.search": { input: { query: string; limit?: number }; output: { passages?: { text?: string; title?: string; url?: string }[] } };
  "task.create_task": { input: { summary: string; due?: string; assignees?: string[]; dry_run?: boolean; idempotency_key?: string }; output: { task_id?: string; summary?: string; due?: string; url?: string; acted_as?: string } };
};
