import { choice, id, list, object, text, type Tools } from "../../../src/declaration/mod.ts";

const LANGUAGES = "zh zh-Hant en ja ru de fr it pl th hi id es pt ko vi".split(" ");

export const tools: Tools = {
  "ai.translate_text": {
    description: "Translate up to 10,000 characters with Feishu's machine translation.",
    keywords: ["翻译", "中译英", "翻成英文", "机器翻译", "translator"],
    effect: "read",
    calls: ["translation.v1.text.translate", "translation.v1.text.detect"],
    handler: true,
    params: {
      text: text().max(10_000),
      to: choice(LANGUAGES),
      from: id("One of the same codes. Detected by default.").optional(),
      glossary: list(object({ from: id(), to: id() }), "Terms with a fixed translation.").max(128).optional(),
    },
    returns: "{ from: string; text: string }",
    long: "text",
    example: { text: "The meeting has moved.", from: "en", to: "zh" },
  },
  "ai.detect_language": {
    description: "Tell which language a text is in, as an ISO 639-1 code.",
    keywords: ["语种识别", "这是什么语言", "检测语言", "identify locale"],
    effect: "read",
    calls: ["translation.v1.text.detect"],
    params: { text: text() },
    returns: ["language"],
    example: { text: "Guten Morgen" },
  },
};
