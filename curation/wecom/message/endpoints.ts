import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineWritePost } from "../shared/endpoint_builders.ts";

const CONTENT = "{ content: string }";

export const endpoints: Endpoints = {
  "message.message.recall": defineWritePost("message/recall", { body: "{ msgid: string }" }),
  "message.message.send": defineWritePost("message/send", {
    body: `{
      agentid: number; touser?: string; toparty?: string; totag?: string; safe?: 1;
      msgtype: "text" | "markdown" | "textcard"; text?: ${CONTENT}; markdown?: ${CONTENT};
      textcard?: { title: string; description: string; url: string; btntxt?: string };
    }`,
    reply:
      "{ msgid?: string; invaliduser?: string; invalidparty?: string; invalidtag?: string; unlicenseduser?: string }",
  }),
};
