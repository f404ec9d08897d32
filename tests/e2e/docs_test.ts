import { globSync } from "node:fs";
import { testCodeBlocks } from "../support/code_blocks.ts";

Deno.test("the code blocks of the docs compile and run", async (test) => {
  await testCodeBlocks(test, globSync(["README*.md", "docs/*.md"]));
});

Deno.test("the code blocks of the 0.1.0 docs compile and run unchanged", async (test) => {
  await testCodeBlocks(test, globSync("tests/compatibility/docs_0.1.0/*.md"));
});
