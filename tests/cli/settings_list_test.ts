import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { profile as feishuProfile } from "../../profiles/feishu/profile.ts";
import { profile as wecomProfile } from "../../profiles/wecom/profile.ts";
import { PAGE_STATE_VARIABLE } from "../../src/cli/approval/page_process.ts";
import { HELP_TOPICS } from "../../src/cli/help.ts";
import { getSettingName, optionsFromEnv } from "../../src/core/settings.ts";

/** Matches a variable that is named by a string literal, or as a property of `env`. */
const VARIABLE_PATTERN = /(?<="|\benv\.)(?:FEISHU|WECOM|MCP)_[A-Z_]+\b/g;

function listSettingNames() {
  const names = new Set(
    globSync("{src,deploy,profiles}/**/*.ts").flatMap((path) =>
      Deno.readTextFileSync(path).match(VARIABLE_PATTERN) ?? []
    ),
  );
  optionsFromEnv(feishuProfile, new Proxy({}, { get: (_, name) => void names.add(name) }));
  for (const key of Object.keys(wecomProfile.credentials)) names.add(getSettingName(wecomProfile, key));
  names.delete(PAGE_STATE_VARIABLE);
  return [...names];
}

const LISTINGS = {
  "docs/settings.md": Deno.readTextFileSync("docs/settings.md"),
  "help settings": HELP_TOPICS.get("settings"),
};

for (const [title, text] of Object.entries(LISTINGS)) {
  Deno.test(`${title} lists every setting that the code reads`, () => {
    const names = listSettingNames();
    assert.ok(["MCP_PUBLIC_URL", "FEISHU_PACING", "WECOM_CORP_ID"].every((name) => names.includes(name)));
    const listedNames = new Set(text.match(/\w+/g));
    assert.deepEqual(names.filter((name) => !listedNames.has(name)), []);
  });
}
