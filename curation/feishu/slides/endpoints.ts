import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const DECKS = "/open-apis/slides_ai/v1/xml_presentations";
const DECK = `${DECKS}/:xml_presentation_id`;
const FROM_CLI = { as: "both", unconfirmed: "larksuite/cli: shortcuts/slides and skills/lark-slides" } as const;
const READ: EndpointFacts = { ...FROM_CLI, scopes: ["slides:presentation:read"] };
const RENDER: EndpointFacts = { ...FROM_CLI, scopes: ["slides:presentation:screenshot"], reads: true };
const WRITE: EndpointFacts = {
  ...FROM_CLI,
  scopes: ["slides:presentation:update", "slides:presentation:write_only"],
  serial: "xml_presentation_id",
};

const IMAGE = "{ slide_id?: string; slide_number?: number; format?: number; data?: string }";
const REVERT = "{ task_id?: string; status?: string; poll_after_ms?: number; failed_block_tokens?: string[] }";

export const endpoints: Endpoints = {
  "slides_ai.v1.history.list": {
    ...READ,
    manual: `GET ${DECK}/histories`,
    pageSize: 20,
    query: "{ page_size?: number; page_token?: string }",
    reply: `{
      entries?: {
        history_version_id?: string; edit_time?: string; name?: string; description?: string; editor_ids?: string[];
      }[];
      has_more?: boolean;
      page_token?: string;
    }`,
  },
  "slides_ai.v1.history.revert": {
    ...WRITE,
    manual: `POST ${DECK}/history/revert`,
    body: "{ history_version_id: string }",
    reply: REVERT,
  },
  "slides_ai.v1.history.status": {
    ...READ,
    manual: `GET ${DECK}/history/revert_status`,
    query: "{ task_id: string }",
    reply: REVERT,
  },
  "slides_ai.v1.image.list": {
    ...RENDER,
    manual: `POST ${DECK}/slide_images`,
    body: "{ slide_ids: string[] }",
    reply: `{ slide_images?: ${IMAGE}[] }`,
  },
  "slides_ai.v1.image.render": {
    ...RENDER,
    manual: "POST /open-apis/slides_ai/v1/slide_image/render",
    body: "{ content: string }",
    reply: `{ slide_image?: ${IMAGE} }`,
  },
  "slides_ai.v1.presentation.create": {
    ...FROM_CLI,
    scopes: ["slides:presentation:create", "slides:presentation:write_only"],
    manual: `POST ${DECKS}`,
    body: "{ xml_presentation: { content: string } }",
    reply: "{ xml_presentation_id?: string }",
  },
  "slides_ai.v1.presentation.get": {
    ...READ,
    manual: `GET ${DECK}`,
    query: "{ revision_id: number }",
    reply: "{ xml_presentation?: { content?: string } }",
  },
  "slides_ai.v1.slide.create": {
    ...WRITE,
    manual: `POST ${DECK}/slide`,
    query: "{ revision_id: number }",
    body: "{ slide: { content: string }; before_slide_id?: string }",
    reply: "{ slide_id?: string }",
  },
  "slides_ai.v1.slide.delete": {
    ...WRITE,
    manual: `DELETE ${DECK}/slide`,
    query: "{ slide_id: string; revision_id: number }",
  },
  "slides_ai.v1.slide.replace": {
    ...WRITE,
    manual: `POST ${DECK}/slide/replace`,
    query: "{ slide_id: string; revision_id: number }",
    body: '{ parts: { action: "block_replace"; block_id: string; replacement: string }[] }',
    reply: "{ failed_part_index?: number; failed_reason?: string }",
  },
};
