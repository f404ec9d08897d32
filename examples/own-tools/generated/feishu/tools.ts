// Generated from the curation by gen.ts. Do not edit.
/** Each tool's arguments and result, by name. */
export type ToolTypes = {
  "standup.get_host": { input: { chat: string }; output: { team?: string; host?: { id: string; name?: string } } };
  "standup.remind_member": { input: { chat: string; user: string; topic?: string; dry_run?: boolean; idempotency_key?: string }; output: { message_id?: string; acted_as?: string; write_id?: string } };
};
