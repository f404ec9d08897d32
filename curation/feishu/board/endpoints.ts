import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const READ: EndpointFacts = { as: "both", scopes: ["board:whiteboard:node:read"] };
const CREATE: EndpointFacts = { as: "both", scopes: ["board:whiteboard:node:create"] };

export const endpoints: Endpoints = {
  "board.v1.whiteboard.theme": READ,
  "board.v1.whiteboard.updateTheme": CREATE,
  "board.v1.whiteboardNode.batchDelete": {
    as: "both",
    scopes: ["board:whiteboard:node:delete"],
    // larksuite/cli, `whiteboard +node-delete`, describes it as making a deletion safe to retry.
    key: "client_token",
    unconfirmed: "The route is the SDK's; its scope and token kinds are from larksuite/cli, whiteboard_update.go",
  },
  "board.v1.whiteboardNode.create": { ...CREATE, key: "client_token" },
  "board.v1.whiteboardNode.createPlantuml": CREATE,
  "board.v1.whiteboardNode.list": READ,
};
