// Generated from the curation by `deno task gen`. Do not edit.
import type { Registry } from "../../spec/compiled.ts";

/** Every tool of the platform. */
export const registry: Registry = {
  "contracts": {
    "contact.get_user": {"risk":"read","identities":["tenant","user"],"presets":["default"]},
    "docx.create_document": {"risk":"write","identities":["tenant","user"]},
    "docx.read_plain_text": {"risk":"read","identities":["tenant","user"]},
    "drive.share_file": {"risk":"high-risk-write","identities":["tenant","user"]},
    "drive.upload_file": {"risk":"write","identities":["tenant","user"]},
    "feishu.call_read": {"risk":"read","identities":["tenant","user"],"role":"dispatcher"},
    "feishu.call_write": {"risk":"high-risk-write","identities":["tenant","user"],"role":"dispatcher"},
    "feishu.capability_lookup": {"risk":"read","identities":["tenant","user"]},
    "feishu.guidance_read": {"risk":"read","identities":["tenant","user"],"presets":["default"]},
    "feishu.schema_read": {"risk":"read","identities":["tenant","user"]},
    "feishu.tool_search": {"risk":"read","identities":["tenant","user"],"presets":["default"],"role":"search"},
    "im.list_chats": {"risk":"read","identities":["tenant","user"],"presets":["default","chat"]},
    "im.list_members": {"risk":"read","identities":["tenant","user"],"presets":["default","chat"]},
    "im.recall_message": {"risk":"high-risk-write","identities":["tenant","user"],"presets":["chat"]},
    "im.send_message": {"risk":"write","identities":["tenant","user"],"presets":["chat"]},
    "knowledge.search": {"risk":"read","identities":["tenant","user"],"presets":["default"],"needs":"retriever"},
    "task.create_task": {"risk":"write","identities":["tenant","user"]},
  },
  "domains": {
    "contact": () => import("./domains/contact.ts"),
    "docx": () => import("./domains/docx.ts"),
    "drive": () => import("./domains/drive.ts"),
    "feishu": () => import("./domains/feishu.ts"),
    "im": () => import("./domains/im.ts"),
    "knowledge": () => import("./domains/knowledge.ts"),
    "task": () => import("./domains/task.ts"),
  },
  "routing": {
    "contact": "Find colleagues and departments.",
    "docx": "Read and write documents, also those in a wiki.",
    "drive": "Files, folders and who can open them.",
    "feishu": "Tools take names, links and times as people say them, so skip id look-ups. Search for a tool that is not listed.",
    "im": "Read and send messages, and see which chats exist.",
    "knowledge": "Passages from the knowledge base that the operator connected.",
    "task": "Create and track to-dos.",
  },
  "search": () => import("./search.ts"),
  "manual": () => import("./manual.ts"),
  "catalog": () => import("./catalog.ts"),
};
