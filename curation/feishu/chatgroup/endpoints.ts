import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const getReadScopes = (scope: string): string[] => [scope, "im:chat:readonly", "im:chat"];
const createWriteEndpoint = (scope: string): EndpointFacts => ({ as: "both", scopes: [scope, "im:chat"] });
/** The manager role is not enough for such an endpoint. The extra scope admits the bot that created the chat. */
const createOwnerEndpoint = (scope: string): EndpointFacts => ({
  ...createWriteEndpoint(scope),
  extraScopes: { tenant: ["im:chat:operate_as_owner"] },
});

// Feishu rejects concurrent changes to one chat's members.
const MEMBER_ENDPOINT: EndpointFacts = { ...createWriteEndpoint("im:chat.members:write_only"), serial: "chat_id" };
const MENU_ENDPOINT: EndpointFacts = { ...createWriteEndpoint("im:chat.menu_tree:write_only"), as: "tenant" };

export const endpoints: Endpoints = {
  "im.v1.chat.create": { ...createWriteEndpoint("im:chat:create"), as: "tenant", key: "uuid", keySeconds: 36_000 },
  "im.v1.chat.delete": createOwnerEndpoint("im:chat:delete"),
  "im.v1.chat.link": { as: "both", scopes: getReadScopes("im:chat:read") },
  "im.v1.chat.update": createWriteEndpoint("im:chat:update"),
  "im.v1.chatManagers.addManagers": createWriteEndpoint("im:chat.managers:write_only"),
  "im.v1.chatManagers.deleteManagers": createWriteEndpoint("im:chat.managers:write_only"),
  "im.v1.chatMembers.create": MEMBER_ENDPOINT,
  "im.v1.chatMembers.delete": MEMBER_ENDPOINT,
  "im.v1.chatMembers.isInChat": { as: "both", scopes: getReadScopes("im:chat.members:read") },
  "im.v1.chatMembers.meJoin": MEMBER_ENDPOINT,
  "im.v1.chatMenuTree.create": MENU_ENDPOINT,
  "im.v1.chatMenuTree.delete": MENU_ENDPOINT,
  "im.v1.chatMenuTree.get": { as: "tenant", scopes: getReadScopes("im:chat.menu_tree:read") },
  // The API reference states no maximum page size, so this uses that of the other chat list endpoints.
  "im.v1.chatModeration.get": { as: "both", scopes: getReadScopes("im:chat.moderation:read"), pageSize: 100 },
  "im.v1.chatModeration.update": createOwnerEndpoint("im:chat:moderation:write_only"),
  "im.v1.chatTopNotice.deleteTopNotice": createWriteEndpoint("im:chat.top_notice:write_only"),
  "im.v1.chatTopNotice.putTopNotice": createWriteEndpoint("im:chat.top_notice:write_only"),
};
