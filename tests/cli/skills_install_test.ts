import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { createIsolatedEnv } from "../support/hosts.ts";
import { createTempDirectory } from "../support/oauth.ts";

const CHAT_AND_DOCUMENTS = { FEISHU_TOOLS: "im.list_chats docx.read_document" };
const CHAT_ONLY = { FEISHU_TOOLS: "im.list_members" };

/** Creates a home directory, with a project in it as the working directory. */
async function createHome() {
  const home = await createTempDirectory();
  const getPath = (path) => `${home.path}/${path}`;
  mkdirSync(getPath("project"));
  return Object.assign(home, {
    getPath,
    listDirectory: (path) => readdirSync(getPath(path)).sort(),
    readFile: (path) => readFileSync(getPath(path), "utf8"),
    writeFile(path, text) {
      mkdirSync(dirname(getPath(path)), { recursive: true });
      writeFileSync(getPath(path), text);
    },
    async runSkills(args, env = CHAT_AND_DOCUMENTS) {
      const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
        args: [
          "run",
          "-ERWS",
          "--node-modules-dir=manual",
          "--no-lock",
          `--config=${resolve("deno.json")}`,
          resolve("deploy/cli.ts"),
          "skills",
          ...args,
        ],
        cwd: getPath("project"),
        ...createIsolatedEnv({
          HOME: home.path,
          XDG_CONFIG_HOME: getPath("config"),
          CLAUDE_CONFIG_DIR: "",
          DENO_DIR: getPath("deno"),
          DENO_NO_UPDATE_CHECK: "1",
          FEISHU_LANGUAGE: "en",
          ...env,
        }),
      }).output();
      return { code, output: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
    },
  });
}

Deno.test("skills install writes to each client's user or project directory", async () => {
  await using home = await createHome();
  const clients = ["claude-code", "codex", "cursor", "gemini", "vscode"];
  const { code, output } = await home.runSkills(["install", ...clients]);
  assert.deepEqual([code, output.match(/: installed 2$/gm).length], [0, 3]);
  await home.runSkills(["install", ...clients, "--project"]);
  const projectParents = [".claude", ".agents", ".github"].map((name) => `project/${name}`);
  for (const parent of [".claude", ".agents", ".copilot", ...projectParents]) {
    assert.deepEqual(home.listDirectory(`${parent}/skills`), ["feishu-docx", "feishu-im"]);
  }
});

Deno.test("skills install defaults to the clients that the user has, and reports in the user's language", async () => {
  await using home = await createHome();
  mkdirSync(home.getPath("claude"));
  const env = { ...CHAT_ONLY, CLAUDE_CONFIG_DIR: home.getPath("claude"), FEISHU_LANGUAGE: "zh" };
  assert.equal((await home.runSkills(["install"], env)).output, `${home.getPath("claude/skills")}: 已安装 1\n`);
});

Deno.test("skills rejects bad usage with the next step, and writes nothing", async () => {
  await using home = await createHome();
  home.writeFile(".copilot/skills", "a file");
  for (
    const [args, expected] of [
      [["instal"], /Unknown action "instal"/],
      [["install", "codex", "claude"], /Unknown client "claude". Choose from: claude-code, codex/],
      [["install", "vscode"], /Cannot update .*\.copilot.skills: /],
    ]
  ) {
    const { code, output } = await home.runSkills(args);
    assert.equal(code, 2);
    assert.match(output, expected);
  }
  assert.ok(!existsSync(home.getPath(".agents")));
  assert.match((await home.runSkills(["install"], { HOME: home.getPath("project") })).output, /No client was found/);
});

Deno.test("a second install updates skills, removes disabled ones, and keeps the user's other files", async () => {
  await using home = await createHome();
  home.writeFile(".claude/skills/other/SKILL.md", "other");
  await home.runSkills(["install", "claude-code"]);
  // Git converts line endings on Windows.
  const skillPath = ".claude/skills/feishu-im/SKILL.md";
  home.writeFile(skillPath, home.readFile(skillPath).replaceAll("\n", "\r\n"));
  assert.match((await home.runSkills(["install", "claude-code"])).output, /: unchanged 2\n$/);
  home.writeFile(".claude/skills/feishu-im/references/notes.md", "notes");
  assert.match((await home.runSkills(["install", "claude-code"], CHAT_ONLY)).output, /: updated 1, removed 1\n$/);
  assert.deepEqual(home.listDirectory(".claude/skills"), ["feishu-im", "other"]);
  assert.match(home.readFile(skillPath), /call im.list_members/);

  assert.equal((await home.runSkills(["uninstall", "claude-code"])).code, 0);
  assert.deepEqual(
    readdirSync(home.getPath(".claude/skills"), { recursive: true }).sort(),
    ["feishu-im", "feishu-im/references", "feishu-im/references/notes.md", "other", "other/SKILL.md"],
  );
});

Deno.test("an edited skill is neither updated nor removed", async () => {
  await using home = await createHome();
  await home.runSkills(["install", "codex"]);
  const paths = [".agents/skills/feishu-im/SKILL.md", ".agents/skills/feishu-docx/references/tools.md"];
  paths.forEach((path) => appendFileSync(home.getPath(path), "My rule."));
  const { code, output } = await home.runSkills(["install", "codex"], CHAT_ONLY);
  assert.equal(code, 5);
  for (const path of paths) assert.ok(output.includes(home.getPath(path)) && home.readFile(path).endsWith("My rule."));
  assert.ok(existsSync(home.getPath(".agents/skills/feishu-docx/SKILL.md")));
});

Deno.test("another author's skill, a symbolic link and a newer record are left as they are", async () => {
  await using home = await createHome();
  home.writeFile(".agents/skills/feishu-im/SKILL.md", "theirs");
  home.writeFile(".agents/skills/feishu-docx/skill.md", "theirs");
  home.writeFile(".agents/skills/feishu-wiki/.feishu-tools.json", '{"version":2,"files":{}}');
  mkdirSync(home.getPath("target"));
  mkdirSync(home.getPath(".agents/skills/feishu-drive"));
  symlinkSync(home.getPath("target"), home.getPath(".agents/skills/feishu-drive/references"));
  symlinkSync(home.getPath("target"), home.getPath(".agents/skills/feishu-sheets"));
  const FEISHU_TOOLS = "im.list_chats docx.read_document wiki.list_spaces drive.list_files sheets.read_range";
  assert.match((await home.runSkills(["install", "codex"], { FEISHU_TOOLS })).output, /: skipped 5\n/);
  assert.deepEqual([home.readFile(".agents/skills/feishu-im/SKILL.md"), home.listDirectory("target")], ["theirs", []]);
});

Deno.test("a record cannot name a file outside its skill", async () => {
  await using home = await createHome();
  await home.runSkills(["install", "codex"], CHAT_ONLY);
  const recordPath = ".agents/skills/feishu-im/.feishu-tools.json";
  const { files } = JSON.parse(home.readFile(recordPath));
  home.writeFile(".agents/skills/copy.md", home.readFile(".agents/skills/feishu-im/SKILL.md"));
  home.writeFile(recordPath, JSON.stringify({ version: 1, files: { ...files, "../copy.md": files["SKILL.md"] } }));
  await home.runSkills(["uninstall", "codex"]);
  assert.deepEqual(home.listDirectory(".agents/skills"), ["copy.md"]);
});

Deno.test("skills install does not replace the skills of another profile", async () => {
  await using home = await createHome();
  const settings = { FEISHU_APP_ID: "cli_work", FEISHU_APP_SECRET: "secret", FEISHU_BASE_URL: "http://127.0.0.1:9" };
  home.writeFile("profiles/work.json", JSON.stringify({ version: 1, settings }));
  const env = { ...CHAT_ONLY, FEISHU_PROFILE_DIRECTORY: home.getPath("profiles") };
  const installForWork = () => home.runSkills(["install", "codex", "--profile", "work"], env);
  const readSkill = () => home.readFile(".agents/skills/feishu-im/SKILL.md");
  await home.runSkills(["install", "codex"]);
  const expected = readSkill();
  const { code, output } = await installForWork();
  assert.deepEqual([code, readSkill(), home.listDirectory(".agents/skills").length], [5, expected, 2]);
  assert.match(output, /skills of the profile "default".*--project/);
  await home.runSkills(["uninstall", "codex"]);
  assert.deepEqual([(await installForWork()).code, (await installForWork()).code], [0, 0]);
  assert.match(readSkill(), /--profile work/);
});

Deno.test("a skill whose example has optional flags says to omit them", async () => {
  await using home = await createHome();
  await home.runSkills(["install", "codex"], { FEISHU_WRITE_TOOLS: "calendar.update_event" });
  assert.match(home.readFile(".agents/skills/feishu-calendar/SKILL.md"), /omit any optional flag[^]*--series/);
});
