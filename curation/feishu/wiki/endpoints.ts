import type { Endpoints } from "../../../src/declaration/mod.ts";

const getReadScopes = (scope: string): string[] => [scope, "wiki:wiki:readonly", "wiki:wiki"];
const getWriteScopes = (scope: string): string[] => [scope, "wiki:wiki"];

export const endpoints: Endpoints = {
  "wiki.v2.space.create": { as: "user", scopes: getWriteScopes("wiki:space:write_only") },
  "wiki.v2.space.get": { as: "both", scopes: getReadScopes("wiki:space:read") },
  "wiki.v2.space.list": { as: "both", scopes: getReadScopes("wiki:space:retrieve"), pageSize: 50 },
  "wiki.v2.spaceMember.create": { as: "both", scopes: getWriteScopes("wiki:member:create") },
  "wiki.v2.spaceMember.delete": { as: "both", scopes: getWriteScopes("wiki:member:update") },
  "wiki.v2.spaceMember.list": { as: "both", scopes: getReadScopes("wiki:member:retrieve"), pageSize: 50 },
  "wiki.v2.spaceNode.copy": { as: "both", scopes: getWriteScopes("wiki:node:copy") },
  "wiki.v2.spaceNode.create": { as: "both", scopes: getWriteScopes("wiki:node:create") },
  "wiki.v2.spaceNode.delete": {
    manual: "DELETE /open-apis/wiki/v2/spaces/:space_id/nodes/:node_token",
    as: "both",
    scopes: ["wiki:node:create"],
    body: '{ obj_type: "wiki"; include_children: boolean }',
    reply: "{ task_id?: string }",
    unconfirmed: "The API reference does not cover it. The route, body and scope are from larksuite/cli.",
  },
  "wiki.v2.spaceNode.list": { as: "both", scopes: getReadScopes("wiki:node:retrieve"), pageSize: 50 },
  "wiki.v2.spaceNode.move": { as: "both", scopes: getWriteScopes("wiki:node:move") },
  "wiki.v2.spaceNode.moveDocsToWiki": { as: "both", scopes: getWriteScopes("wiki:node:move") },
  "wiki.v2.spaceNode.updateTitle": { as: "both", scopes: getWriteScopes("wiki:node:update") },
  "wiki.v2.task.get": { as: "both", scopes: getReadScopes("wiki:space:read") },
};
