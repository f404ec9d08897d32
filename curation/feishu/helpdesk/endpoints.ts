import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const READS: EndpointFacts = { as: "tenant", scopes: ["helpdesk:all:readonly"], credential: "helpdeskToken" };
const WRITES: EndpointFacts = { ...READS, scopes: ["helpdesk:all"] };
const PAGED_BY_NUMBER: EndpointFacts = { ...READS, pageSize: 200, paging: { style: "page", cursor: "page" } };

export const endpoints: Endpoints = {
  "helpdesk.v1.agentSkill.list": READS,
  "helpdesk.v1.botMessage.create": WRITES,
  // Categories nest to any depth, which the SDK's type omits.
  "helpdesk.v1.category.list": { ...READS, reply: "{ categories?: unknown[] }" },
  "helpdesk.v1.faq.get": READS,
  "helpdesk.v1.faq.list": { ...READS, pageSize: 100 },
  "helpdesk.v1.faq.search": { ...READS, pageSize: 100 },
  "helpdesk.v1.ticket.answerUserQuery": WRITES,
  "helpdesk.v1.ticket.get": READS,
  "helpdesk.v1.ticket.list": PAGED_BY_NUMBER,
  "helpdesk.v1.ticket.startService": { ...WRITES, scopes: ["helpdesk:helpdesk:access"] },
  "helpdesk.v1.ticketMessage.create": WRITES,
  "helpdesk.v1.ticketMessage.list": PAGED_BY_NUMBER,
};
