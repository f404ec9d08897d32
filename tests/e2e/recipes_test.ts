/**
 * Runs every recipe through an MCP client, and compares docs/recipes.md with the transcript. `deno task recipes`
 * regenerates the page.
 */
import assert from "node:assert/strict";
import { fileAndTableRecipes } from "./recipes/files_and_tables.ts";
import { recipes, runRecipeCalls } from "./recipes/mod.ts";
import { createLocalFiles } from "../support/local_files.ts";
import { connectTestClient } from "../support/sandbox.ts";

const PAGE_URL = new URL("../../docs/recipes.md", import.meta.url);
const MAX_RESULT_CHARACTERS = 900;
const INTRO = `# Recipes

The twenty common tasks, each in one or two calls. Everything below is real output from the demo's sandbox tenant, signed
in as 陈静, on Tuesday 2 March 2027 at 10:00. \`>\` is a call, \`?\` the approval prompt that the user accepted, and \`<\` the result.
Try one with \`deno task cli call --demo NAME 'JSON'\`.

Recipes 21 to 28 use [files](files.md) and [tables](data.md). They run with sample files in \`~\`, and with more rows than
the demo has.`;

async function recordTranscript({ request, calls, files, setUp }, index) {
  using local = createLocalFiles(files);
  await using agent = await connectTestClient({ fileSystem: local.fileSystem });
  setUp?.(agent.sandbox);
  const lines = [];
  async function callAndRecord(name, args) {
    const { data, text, isError } = await agent.call(name, args);
    // A write id is random.
    const characters = [...text.replaceAll(local.home, "~").replace(/"w_[\da-f]{20}"/g, '"w_…"')];
    assert.ok(!isError, text);
    const truncatedText = characters.slice(0, MAX_RESULT_CHARACTERS).join("") +
      (characters.length > MAX_RESULT_CHARACTERS ? " …" : "");
    const questionLines = agent.questions.splice(0).flatMap((message) => message.split("\n")).map((line) =>
      `? ${line.replaceAll(local.home, "~")}`
    );
    const callLine = args.script ? `> ${name} with the script:\n${args.script}` : `> ${name} ${JSON.stringify(args)}`;
    lines.push(callLine, ...questionLines, `< ${truncatedText}`);
    return data;
  }
  await runRecipeCalls(calls, { ok: callAndRecord });
  const [chinese, english] = request.split(" / ");
  return `## ${index + 1}. ${english}\n\n${chinese}\n\n\`\`\`text\n${lines.join("\n")}\n\`\`\``;
}

Deno.test("all twenty jobs take at most two calls, and at least twelve take one", () => {
  assert.deepEqual(recipes.map(({ job }) => job), Array.from({ length: 20 }, (_, index) => index + 1));
  assert.ok(recipes.every(({ calls }) => calls.length <= 2));
  assert.ok(recipes.filter(({ calls }) => calls.length === 1).length >= 12);
});

Deno.test("docs/recipes.md matches the demo's output", async () => {
  const transcripts = await Promise.all([...recipes, ...fileAndTableRecipes].map(recordTranscript));
  const page = `${[INTRO, ...transcripts].join("\n\n")}\n`;
  if (Deno.args.includes("--update")) await Deno.writeTextFile(PAGE_URL, page);
  assert.equal(await Deno.readTextFile(PAGE_URL), page, "Run `deno task recipes`.");
});
