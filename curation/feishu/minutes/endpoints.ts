import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const SUBSCRIPTION: EndpointFacts = {
  as: "user",
  scopes: ["minutes:minutes.basic:read"],
  unconfirmed: "The SDK has the route. The token kind, scope and event type are from mudtools/MudFeishu.",
};

export const endpoints: Endpoints = {
  "minutes.v1.minute.artifacts": { as: "both", scopes: ["minutes:minutes.artifacts:read"] },
  "minutes.v1.minute.clip": {
    manual: "POST /open-apis/minutes/v1/minutes/:minute_token/clip",
    as: "user",
    scopes: ["minutes:minutes.clip:write"],
    body: "{ time_ranges: { start_time: string; end_time: string }[]; title?: string }",
    reply: "{ minute_url?: string }",
    unconfirmed: "Community SDKs only: mudtools/MudFeishu, and openlark for the times being milliseconds.",
  },
  "minutes.v1.minute.get": { as: "both", scopes: ["minutes:minutes.basic:read", "minutes:minutes:readonly"] },
  "minutes.v1.minute.patch": {
    manual: "PATCH /open-apis/minutes/v1/minutes/:minute_token",
    as: "user",
    scopes: ["minutes:minutes:update"],
    body: "{ topic: string }",
    unconfirmed: "larksuite/cli, shortcuts/minutes/minutes_update.go",
  },
  "minutes.v1.minute.search": { as: "user", scopes: ["minutes:minutes.search:read"], reads: true, pageSize: 30 },
  "minutes.v1.minute.subscription": SUBSCRIPTION,
  "minutes.v1.minute.unsubscription": SUBSCRIPTION,
  "minutes.v1.minute.upload": {
    manual: "POST /open-apis/minutes/v1/minutes/upload",
    as: "user",
    scopes: ["minutes:minutes.upload:write"],
    body: "{ file_token: string }",
    reply: "{ minute_url?: string }",
    unconfirmed: "larksuite/cli, shortcuts/minutes/minutes_upload.go",
  },
  "minutes.v1.minuteMedia.get": { as: "both", scopes: ["minutes:minutes.media:export", "minutes:minute:download"] },
  "minutes.v1.minuteStatistics.get": {
    as: "both",
    scopes: ["minutes:minutes.statistics:read", "minutes:minutes:readonly"],
  },
  "minutes.v1.minuteTranscript.get": {
    as: "both",
    scopes: ["minutes:minutes.transcript:export", "minutes:minute:download"],
  },
};
