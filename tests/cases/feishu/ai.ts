const LINE = "a".repeat(600);
const createTranslateStep = (text, reply) => [
  "POST /translation/v1/text/translate",
  { source_language: "en", target_language: "zh", text },
  { text: reply },
];

export const cases = [{
  tool: "ai.translate_text",
  args: { text: "Hello", to: "zh" },
  expectedRequests: [
    ["POST /translation/v1/text/detect", { text: "Hello" }, { language: "en" }],
    createTranslateStep("Hello", "你好"),
  ],
  expectedResult: { from: "en", text: "你好" },
  invalidInput: [{ to: "Chinese" }, /one of zh, zh-Hant/],
}, {
  tool: "ai.translate_text",
  when: "in chunks",
  args: { text: `${LINE}\n\n${LINE}`, from: "en", to: "zh" },
  expectedRequests: [createTranslateStep(LINE, "一"), createTranslateStep(LINE, "$&")],
  expectedResult: { from: "en", text: "一\n\n$&" },
}, {
  tool: "ai.detect_language",
  args: { text: "Hallo" },
  expectedRequests: [["POST /translation/v1/text/detect", { text: "Hallo" }, { language: "de" }]],
  expectedResult: { language: "de" },
  invalidInput: [{ text: "" }, /text is required/],
}];
