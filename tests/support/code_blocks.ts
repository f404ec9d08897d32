/**
 * Compiles and runs every `ts` block of some Markdown pages, except those marked `ts ignore`. Each block is a module, run
 * in a process without network access. A block that starts with `// name.ts` can be imported by the others on its page.
 */
import assert from "node:assert/strict";

const SETTING_PATTERN = /^(FEISHU|WECOM|MCP)_/;

function extractBlocks(page) {
  const text = Deno.readTextFileSync(page);
  return [...text.matchAll(/^ *```(?:ts|typescript)\b(?! ignore).*\n([^]*?)^ *```/gm)].map(({ 1: code, index }) => {
    const line = text.slice(0, index).split("\n").length;
    return { page, line, code, file: /^\s*\/\/ (\w+\.ts)\n/.exec(code)?.[1] ?? `line_${line}.ts` };
  });
}

async function runDeno(...args) {
  const env = Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => !SETTING_PATTERN.test(name)));
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, env, clearEnv: true, stdin: "null" })
    .output();
  assert.ok(success, new TextDecoder().decode(stderr));
}

export async function testCodeBlocks(test, pages) {
  // Inside the project, so that the package's own name and its dependencies resolve.
  const root = await Deno.makeTempDir({ dir: "tests", prefix: ".docs-" });
  const blocks = pages.flatMap(extractBlocks);
  const getPath = ({ page, file }) => `${root}/${page}/${file}`;
  try {
    assert.ok(blocks.length > 0);
    for (const block of blocks) {
      await Deno.mkdir(`${root}/${block.page}`, { recursive: true });
      await Deno.writeTextFile(getPath(block), block.code);
    }
    await test.step("types", () => runDeno("check", "--quiet", ...blocks.map(getPath)));
    for (const block of blocks) {
      const args = ["run", "-ERS", "--no-prompt", "--preload=./tests/support/docs_preload.ts", getPath(block)];
      await test.step(`${block.page}:${block.line}`, () => runDeno(...args));
    }
  } finally {
    await Deno.remove(root, { recursive: true });
  }
}
