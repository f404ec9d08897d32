import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer";
import { parse } from "yaml";
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import { wecomPlatform } from "../../profiles/wecom/app.ts";
import { renderSkills } from "../../src/codegen/reports/skills.ts";
import { createMentionTest, filterGuide } from "../../src/codegen/reports/tool_mentions.ts";
import { loadManifest } from "../../src/core/manifest.ts";

const listSkillPages = (files) => [...files].filter(([path]) => path.endsWith("/SKILL.md"));

for (const platform of [feishuPlatform, wecomPlatform]) {
  const manifest = await loadManifest(platform);
  const names = manifest.tools.map(({ name }) => name);

  Deno.test(`${manifest.platform}'s skills have triggers in both languages, and stay within their budgets`, () => {
    for (const [path, text] of listSkillPages(renderSkills(manifest))) {
      const { description } = parse(text.split("---\n")[1]);
      assert.match(description, /^\w+\/.*(飞书|企业微信).* Use for: .*\p{sc=Han}.*, [a-z ]+\.$/u, path);
      assert.doesNotMatch(description, /[<>]/, path);
      assert.ok(countTokens(description) <= 130 && countTokens(text) <= 1900, path);
    }
  });

  Deno.test(`${manifest.platform}'s skills name every enabled tool and no other`, () => {
    const reads = manifest.tools.filter(({ risk }) => risk === "read").map(({ name }) => name);
    const slices = [0, 1, 2].map((offset) => names.filter((_, index) => index % 3 === offset));
    for (const enabled of [reads, ...slices]) {
      const files = renderSkills(manifest, { enabled });
      const text = [...files.values()].join("\n");
      assert.deepEqual(names.filter((name) => new RegExp(`\\b${name.replace(".", "\\.")}\\b`).test(text)), enabled);
      assert.doesNotMatch(text, /^## \S+ \([\w-]+\)\n\n[|`]/m, "a tool lost its whole description");
      assert.equal(text.includes("## Approval\n\nOnly the user"), enabled !== reads);
    }
  });
}

Deno.test("a guide loses only the parts that name a disabled tool", () => {
  const guide = [
    "# Title",
    "Use a.on (or a.off). Then use a.off. See a.offset.",
    "Choose one:",
    "| Job | Tool |\n| --- | --- |\n| Send | a.off |",
    "- a.off sends.\n  It is slow.\n- Lists are paged. a.off has the rest.",
    "## Sending",
    "```sh\nfirst\n\na.off\n```",
    "## Reading",
    "| Job | Tool |\n| --- | --- |\n| Read | a.on |\n| Send | a.off |",
  ];
  assert.deepEqual(filterGuide(guide.join("\n\n"), createMentionTest(new Set(["a.off"]))).split("\n\n"), [
    "# Title",
    "Use a.on. See a.offset.",
    "- Lists are paged.",
    "## Reading",
    "| Job | Tool |\n| --- | --- |\n| Read | a.on |",
  ]);
});
