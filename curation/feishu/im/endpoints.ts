import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const READ_SCOPES = ["im:message:readonly", "im:message"];
const SEND_SCOPES = ["im:message:send_as_bot", "im:message"];
const UPDATE_SCOPES = ["im:message:update", ...SEND_SCOPES];
const REACTIONS_READ = ["im:message.reactions:read", "im:message:readonly"];
const REACTIONS_WRITE = ["im:message.reactions:write_only", "im:message"];
const PINS_WRITE = ["im:message.pins:write_only", "im:message"];
const UPLOAD_SCOPES = ["im:resource", "im:resource:upload"];

const READ_ENDPOINT: EndpointFacts = {
  as: "both",
  scopes: READ_SCOPES,
  extraScopes: {
    tenant: ["im:message.group_msg"],
    user: ["im:message.group_msg:get_as_user", "im:message.p2p_msg:get_as_user"],
  },
};
const SEND_ENDPOINT: EndpointFacts = {
  as: "both",
  scopes: SEND_SCOPES,
  userScopes: ["im:message"],
  extraScopes: { user: ["im:message.send_as_user"] },
  key: "uuid",
  keySeconds: 3600,
};
const FORWARD_ENDPOINT: EndpointFacts = { as: "tenant", scopes: SEND_SCOPES, key: "uuid", keySeconds: 3600 };

export const endpoints: Endpoints = {
  "contact.v3.user.basicBatch": { as: "both", scopes: ["contact:user.basic_profile:readonly"], reads: true },
  "im.v1.chat.list": { as: "both", scopes: ["im:chat:read", "im:chat:readonly", "im:chat"], pageSize: 100 },
  "im.v1.chatMembers.get": {
    as: "both",
    scopes: ["im:chat.members:read", "im:chat:readonly", "im:chat"],
    pageSize: 100,
  },
  "im.v1.chatP2p.batchQuery": {
    manual: "POST /open-apis/im/v1/chat_p2p/batch_query",
    as: "user",
    scopes: ["im:message:readonly"],
    reads: true,
    query: '{ chatter_id_type: "open_id" }',
    body: "{ chatter_ids: string[] }",
    reply: "{ p2p_chats?: { chat_id?: string }[] }",
    unconfirmed: "larksuite/cli, shortcuts/im/helpers.go; the scope is that of the command which calls it",
  },
  "im.v1.file.create": { as: "tenant", scopes: UPLOAD_SCOPES, staging: true },
  "im.v1.image.create": { as: "tenant", scopes: UPLOAD_SCOPES, staging: true },
  "im.v1.message.create": SEND_ENDPOINT,
  "im.v1.message.delete": { as: "both", scopes: ["im:message:recall", "im:message"] },
  "im.v1.message.forward": FORWARD_ENDPOINT,
  "im.v1.message.get": READ_ENDPOINT,
  "im.v1.message.list": { ...READ_ENDPOINT, pageSize: 50 },
  "im.v1.message.mergeForward": FORWARD_ENDPOINT,
  "im.v1.message.patch": { as: "both", scopes: UPDATE_SCOPES },
  "im.v1.message.readUsers": { as: "tenant", scopes: READ_SCOPES, pageSize: 100 },
  "im.v1.message.reply": SEND_ENDPOINT,
  "im.v1.message.update": { as: "tenant", scopes: UPDATE_SCOPES },
  "im.v1.message.urgentApp": { as: "tenant", scopes: ["im:message.urgent"] },
  "im.v1.message.urgentPhone": { as: "tenant", scopes: ["im:message.urgent:phone"] },
  "im.v1.message.urgentSms": { as: "tenant", scopes: ["im:message.urgent:sms"] },
  "im.v1.messageReaction.batchQuery": { as: "both", scopes: REACTIONS_READ, reads: true },
  "im.v1.messageReaction.create": { as: "both", scopes: REACTIONS_WRITE },
  "im.v1.messageReaction.delete": { as: "both", scopes: REACTIONS_WRITE },
  "im.v1.messageReaction.list": { as: "both", scopes: REACTIONS_READ, pageSize: 50 },
  "im.v1.pin.create": { as: "both", scopes: PINS_WRITE },
  "im.v1.pin.delete": { as: "both", scopes: PINS_WRITE },
  "im.v1.pin.list": { as: "both", scopes: ["im:message.pins:read", ...READ_SCOPES], pageSize: 50 },
  "im.v1.thread.forward": FORWARD_ENDPOINT,
  "search.v2.message.create": { as: "user", scopes: ["search:message"], reads: true, pageSize: 100 },
};
