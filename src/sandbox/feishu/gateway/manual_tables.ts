/**
 * The route facts that `scripts/sandbox_facts.ts` cannot extract from the reference.
 * @module
 */

/**
 * Routes without a reference page, in the format of `DOCUMENTED_ROUTES`. The source is larksuite/cli. Its April 2026
 * source lacks the first five, whose facts are unconfirmed.
 */
export const UNDOCUMENTED_ROUTES = `
POST /im/v1/messages/read_status | user | | im:message:readonly im:message
GET /approval/v4/approvals/:approval_code/detail | user | | approval:approval:read
POST /approval/v4/approvals/search_launchable | user | | approval:approval:read
POST /approval/v4/instances/initiate | user | | approval:instance:write
DELETE /wiki/v2/spaces/:space_id/nodes/:node_token | tenant user | | wiki:node:create
POST /approval/v4/instances/add_cc | user | | approval:instance:write
GET /approval/v4/instances/detail | user | | approval:instance:read
POST /approval/v4/instances/recall | user | | approval:instance:write
POST /approval/v4/tasks/forward | user | | approval:task:write
POST /approval/v4/tasks/pass | user | | approval:task:write
POST /approval/v4/tasks/refuse | user | | approval:task:write
POST /im/v1/chat_p2p/batch_query | user | |
GET /im/v1/messages/mget | tenant user | | im:message:readonly
POST /im/v1/messages/search | user | | search:message
POST /mail/v1/user_mailboxes/:user_mailbox_id/search | tenant user | | mail:user_mailbox.message:readonly
POST /task/v2/tasks/search | user | | task:task:read
`;

/** Token kinds that a route's page omits, and that larksuite/cli uses for it. */
export const ADDITIONAL_IDENTITIES = `
GET /im/v1/messages/:message_id/resources/:file_key | user
`;

/** Scopes that a page's notes require in addition: route, token kind, and scopes of which any one is sufficient. */
export const ADDITIONAL_SCOPES = `
POST /im/v1/messages | user | im:message
POST /im/v1/messages | user | im:message.send_as_user
POST /im/v1/messages/:message_id/reply | user | im:message
POST /im/v1/messages/:message_id/reply | user | im:message.send_as_user
GET /im/v1/messages | user | im:message im:message:readonly
GET /im/v1/messages | user | im:message.group_msg:get_as_user im:message.p2p_msg:get_as_user
`;

/** Rate limits that a page states in its notes, and not in its request table. */
export const PROSE_RATES = `
POST /docx/v1/documents | 3/s
GET /docx/v1/documents/:document_id | 5/s
GET /docx/v1/documents/:document_id/blocks | 5/s
GET /docx/v1/documents/:document_id/blocks/:block_id | 5/s
GET /docx/v1/documents/:document_id/blocks/:block_id/children | 5/s
DELETE /docx/v1/documents/:document_id/blocks/:block_id/children/batch_delete | 3/s
POST /docx/v1/documents/:document_id/blocks/:block_id/descendant | 3/s
PATCH /docx/v1/documents/:document_id/blocks/batch_update | 3/s
DELETE /drive/v1/files/:file_token | 5/s
POST /drive/v1/files/:file_token/copy | 5/s
GET /drive/v1/files/:file_token/download | 5/s
POST /drive/v1/files/upload_all | 5/s
GET /drive/v1/medias/:file_token/download | 5/s
POST /drive/v1/medias/upload_all | 5/s
`;
