import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { chmod } from "node:fs/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { toPathSegment } from "../../src/handler/mod.ts";
import { createToolkitFromEnv } from "../../src/host/toolkit.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { createIsolatedEnv } from "../support/hosts.ts";
import { createLocalFiles } from "../support/local_files.ts";
import { createPlanFixture } from "../support/plans.ts";
import { createTestToolkit } from "../support/sandbox.ts";

const CHECKLIST = "https://example.feishu.cn/file/boxcnChecklist";
const CHECKLIST_TEXT = "1. 备份数据库\n2. 灰度发布\n3. 通知客服\n";
const DOWNLOAD = "drive.download_file";

function createFixture({ fileSystem }, options = {}) {
  const { toolkit, sandbox } = createTestToolkit({ fileSystem, ...options });
  return {
    toolkit,
    sandbox,
    read: (file) => toolkit.call("drive.read_text_file", { file }),
    download: (path, callOptions = { approve: () => true }) =>
      toolkit.call(DOWNLOAD, { file: CHECKLIST, path }, callOptions),
  };
}

Deno.test("a path is accepted in each form that people give", async () => {
  using local = createLocalFiles({ "报告 2027/一月 100%.txt": "ok", "v1.2/docs/a.md": "ok", "Makefile": "ok" });
  const path = local.getPath("报告 2027/一月 100%.txt");
  symlinkSync(path, local.getPath("latest.txt"));
  const { read } = createFixture(local);
  for (
    const input of [
      ...[path, `"${path}"`, pathToFileURL(path).href, "~/报告 2027/一月 100%.txt", "报告 2027/一月 100%.txt"],
      ...[".\\报告 2027\\一月 100%.txt", "latest.txt", "v1.2/docs/a.md", "./Makefile", "../home/latest.txt"],
    ]
  ) assert.equal((await read(input)).data?.text, "ok", input);
  assert.match((await read("C:\\Users\\a.txt")).error.message, /is a Windows path/);
  assert.match((await read("./a\nb.txt")).error.message, /control character/);
  assert.match((await read("missing.txt")).error.message, /no local file .*home\/missing\.txt/);
});

Deno.test("a token or a link is never read as a path", async () => {
  const links = ["boxcnChecklist", "example.feishu.cn/file/boxcnChecklist", "corp.example.com/file/boxcnChecklist"];
  using local = createLocalFiles(Object.fromEntries(links.map((name) => [name, "local"])));
  const { read } = createFixture(local);
  for (const input of [...links, CHECKLIST, `见 ${CHECKLIST} 附件.txt`]) {
    assert.equal((await read(input)).data?.text, CHECKLIST_TEXT, input);
  }
});

Deno.test("a path outside is refused with the same error whether or not it exists", async () => {
  using local = createLocalFiles();
  symlinkSync(local.getPath("../outside/a.txt"), local.getPath("link.txt"));
  symlinkSync(local.getPath("../outside"), local.getPath("linked"));
  symlinkSync(local.getPath("loop.txt"), local.getPath("loop.txt"));
  const { read, download } = createFixture(local);
  const paths = [
    "../outside/a.txt",
    "../outside/a.txt/b.txt",
    "link.txt",
    "linked/a.txt",
    "linked/new/b.txt",
    "loop.txt",
  ]
    .concat(`${local.home}2/a.txt`);
  const collectErrors = () =>
    Promise.all(paths.flatMap((path) => [read(path), download(path)]).map(async (result) => (await result).error));
  const errorsBefore = await collectErrors();
  for (const error of errorsBefore) assert.equal(error?.subtype, "path_not_allowed");
  local.writeFile("../outside/a.txt", "private");
  local.writeFile("../home2/a.txt", "private");
  assert.deepEqual(await collectErrors(), errorsBefore);
  assert.deepEqual(readdirSync(local.getPath("../outside")), ["a.txt"]);
});

Deno.test("the package's state and credentials are refused inside an allowed directory", async () => {
  const names = [".config/feishu-tools/login.json", ".config/feishu-tools/profiles/default.json"]
    .concat(".local/state/feishu-tools/state.sqlite", "state/state.sqlite", "login.json", "profiles/a.json");
  using local = createLocalFiles(Object.fromEntries(names.map((name) => [name, "private"])), (home) => ({
    FEISHU_STATE_DIRECTORY: `${home}/state_link`,
    FEISHU_LOGIN_FILE: `${home}/login.json`,
    FEISHU_PROFILE_DIRECTORY: `${home}/profiles`,
  }));
  symlinkSync(local.getPath("state"), local.getPath("state_link"));
  symlinkSync(local.getPath(names[0]), local.getPath("link.txt"));
  const { read, download } = createFixture(local);
  for (const path of [...names, "link.txt", ".config/Feishu-Tools/new.json"]) {
    for (const { error } of [await read(path), await download(path)]) assert.match(error.message, /is reserved/, path);
  }
});

Deno.test("only regular files are read or replaced", async () => {
  using local = createLocalFiles({ "logs/a.txt": "a" });
  await new Deno.Command("mkfifo", { args: [local.getPath("pipe.txt")] }).output();
  const { read, download } = createFixture(local);
  for (const call of [read, download]) {
    assert.match((await call("pipe.txt")).error.message, /not a regular file/);
    assert.match((await call("./logs")).error.message, /is a directory/);
  }
  assert.match((await download("new/")).error.message, /is a directory/);
});

Deno.test("a hosted toolkit has no local files, whatever the environment says", async () => {
  using local = createLocalFiles({ "a.txt": "a" });
  const env = { FEISHU_FILE_DIRECTORIES: local.home, FEISHU_TOOLS: "*" };
  const toolkit = await createToolkitFromEnv(env, { feishu: createSandbox().app });
  const { error } = await toolkit.callUntyped("drive.read_text_file", { file: local.getPath("a.txt") });
  assert.equal(error.message, "Local files are not enabled.");
});

Deno.test("call uses the working directory, unless FEISHU_FILE_DIRECTORIES lists others", async () => {
  using local = createLocalFiles({ "a.txt": "first", "../other/b.txt": "second" });
  async function readText(file, env) {
    const cli = fileURLToPath(new URL("../../deploy/cli.ts", import.meta.url));
    const args = ["run", "-ERWS", cli, "call", "--demo", "drive.read_text_file", JSON.stringify({ file })];
    const command = new Deno.Command(Deno.execPath(), { args, cwd: local.home, ...createIsolatedEnv(env) });
    const { text, error } = JSON.parse(new TextDecoder().decode((await command.output()).stdout));
    return text ?? error.subtype;
  }
  const env = { FEISHU_FILE_DIRECTORIES: `${local.root}/missing::${local.root}/other` };
  assert.deepEqual(
    await Promise.all([readText("a.txt"), readText("../other/b.txt"), readText("../other/b.txt", env)]),
    ["first", "path_not_allowed", "second"],
  );
  assert.equal(await readText(local.getPath("a.txt"), env), "path_not_allowed");
});

Deno.test("a download is previewed, and creates its directories only once it is approved", async () => {
  using local = createLocalFiles();
  const { download } = createFixture(local, { app: { language: "zh" } });
  const { approval } = await download("新 目录/清单.txt", { approve: "later" });
  const path = local.getPath("新 目录/清单.txt");
  assert.ok(approval.question.message.includes(`新建本地文件 ${path}`), approval.question.message);
  assert.deepEqual(readdirSync(local.home), []);
  const { data } = await download("新 目录/清单.txt", { answer: { ticket: approval.ticket, approved: true } });
  assert.deepEqual([data.path, data.bytes], [path, statSync(path).size]);
  assert.equal(readFileSync(path, "utf8"), CHECKLIST_TEXT);
  assert.deepEqual(readdirSync(local.getPath("新 目录")), ["清单.txt"]);
});

Deno.test("overwriting needs the user's approval even if the client approves writes, and keeps the mode", async () => {
  using local = createLocalFiles({ "a.txt": "old" });
  const path = local.getPath("a.txt");
  await chmod(path, 0o600);
  const { toolkit, download } = createFixture(local, { app: { approval: "host" } });
  assert.equal((await download("new.txt", {})).state, "done");
  assert.equal((await download("a.txt", {})).error.subtype, "approval_unavailable");
  const calls = [{ tool: DOWNLOAD, arguments: { file: CHECKLIST, path } }];
  assert.equal((await toolkit.call("feishu.run_batch", { calls })).error.subtype, "approval_unavailable");
  assert.equal(readFileSync(path, "utf8"), "old");
  const questions = [];
  await download("a.txt", { approve: (question) => Boolean(questions.push(question)) });
  assert.match(questions[0].message, /Cannot be undone/);
  assert.equal(questions[0].risk, "high-risk-write");
  assert.ok(questions[0].message.includes(`Overwrites the local file ${path} (3 bytes → `));
  assert.deepEqual([readFileSync(path, "utf8"), statSync(path).mode & 0o777], [CHECKLIST_TEXT, 0o600]);
});

for (const [name, files] of [["appears", {}], ["changes", { "a.txt": "old" }]]) {
  for (const [phase, requestNumber] of [["planning", 1], ["the download", 2]]) {
    Deno.test(`a file that ${name} during ${phase} is a conflict`, async () => {
      using local = createLocalFiles(files);
      let requestCount = 0;
      function intercept({ pathname }) {
        if (!pathname.endsWith("/download") || ++requestCount !== requestNumber) return;
        if (requestNumber === 1) return local.writeFile("a.txt", "newer");
        const pull = (controller) => (local.writeFile("a.txt", "newer"), controller.close());
        return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
      }
      const { download } = createFixture(local, { intercept, app: { approval: "host" } });
      assert.equal((await download("a.txt")).error?.category, "conflict");
      assert.equal(readFileSync(local.getPath("a.txt"), "utf8"), "newer");
      assert.deepEqual(readdirSync(local.home), ["a.txt"]);
    });
  }
}

Deno.test("a directory that becomes a link after approval is not followed", async () => {
  using local = createLocalFiles({ "../outside/keep.txt": "" });
  const approve = () => (symlinkSync(local.getPath("../outside"), local.getPath("out")), true);
  assert.equal((await createFixture(local).download("out/a.txt", { approve })).error.subtype, "path_not_allowed");
  assert.ok(!existsSync(local.getPath("../outside/a.txt")));
});

Deno.test("a download above the response limit is streamed, and an interrupted one is retried", async () => {
  using local = createLocalFiles();
  let requestCount = 0;
  function intercept({ pathname }) {
    if (!pathname.endsWith("/download")) return;
    const isInterrupted = ++requestCount === 2;
    let chunkCount = 0;
    function pull(controller) {
      if (isInterrupted && chunkCount === 2) controller.error(new TypeError("connection reset"));
      else if (chunkCount++ < 33) controller.enqueue(new Uint8Array(2 ** 20));
      else controller.close();
    }
    const headers = { "content-disposition": 'attachment; filename="../../name.bin"' };
    return new Response(new ReadableStream({ pull }), { headers });
  }
  const { data } = await createFixture(local, { intercept }).download("a.bin");
  assert.deepEqual([data.bytes, statSync(data.path).size, requestCount], [33 * 2 ** 20, 33 * 2 ** 20, 3]);
  assert.deepEqual(readdirSync(local.root, { recursive: true }).sort(), ["home", "home/a.bin"]);
});

Deno.test("a plan saves many files, and lists every overwrite in its preview", async () => {
  using local = createLocalFiles({ "29.txt": "old" });
  const { call } = await createPlanFixture(async ({ plan }) => {
    for (let index = 0; index < 30; index++) {
      await plan.saveFile(`${index}.txt`, index % 2 ? `text ${index}` : new Blob([`blob ${index}`]));
    }
  }, { fileSystem: local.fileSystem });
  const { approval: { ticket, question } } = await call({}, { approve: "later" });
  assert.match(question.message, /Overwrites the local file .*29\.txt \(3 bytes → 7 bytes\)[^]*29 new files in all/);
  assert.equal((await call({}, { answer: { ticket, approved: true } })).state, "done");
  assert.deepEqual(["28.txt", "29.txt"].map((name) => readFileSync(local.getPath(name), "utf8")), [
    "blob 28",
    "text 29",
  ]);
});

Deno.test("two saves to one path are refused, in a plan and in a batch", async () => {
  using local = createLocalFiles();
  const { call, toolkit } = await createPlanFixture(async ({ plan }) => {
    for (const path of ["a.txt", "~/a.txt"]) await plan.saveFile(path, "text");
  }, { fileSystem: local.fileSystem });
  assert.match((await call()).error.message, /would be saved twice/);
  const calls = ["a.txt", "~/a.txt"].map((path) => ({ tool: DOWNLOAD, arguments: { file: CHECKLIST, path } }));
  assert.match((await toolkit.call("feishu.run_batch", { calls })).error.message, /same content/);
});

Deno.test("toPathSegment returns one visible, portable segment", () => {
  const cases = { "../a": "_._a", "..": "__", "": "_", ".git": "_git", "CON.md": "_CON.md", "a\\b:c. ": "a_b_c_" };
  for (const [name, expected] of Object.entries(cases)) assert.equal(toPathSegment(name), expected);
  assert.equal(toPathSegment("文".repeat(100)), "文".repeat(50));
});
