import assert from "node:assert/strict";
import { dirname } from "node:path";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { HAS_TERMINAL, runOnTerminal } from "../cli/terminal.ts";
import { CLI, createIsolatedEnv, runCli, serveOnLoopback } from "../support/hosts.ts";
import { createErrorResponse, USER_ID } from "./support.ts";

const SETTINGS = { FEISHU_TOOLS: "im.list_chats", FEISHU_PACING: "off" };

const getLoopbackSettings = ({ app }, { origin }) => (
  { ...SETTINGS, FEISHU_APP_ID: app.appId, FEISHU_APP_SECRET: app.appSecret, FEISHU_BASE_URL: origin }
);

async function createReportFile() {
  const directory = await Deno.makeTempDir();
  const path = `${directory}/report.json`;
  return {
    path,
    readReport: async () => JSON.parse(await Deno.readTextFile(path)),
    [Symbol.asyncDispose]: () => Deno.remove(directory, { recursive: true }),
  };
}

Deno.test("selftest --demo states its request limit first, passes, and writes the report", async () => {
  await using file = await createReportFile();
  const { code, stdout } = await runCli(["selftest", "--demo", file.path], { ...SETTINGS, FEISHU_TOOLS: "@default" });
  const report = await file.readReport();
  assert.equal(code, 0, stdout);
  assert.ok(stdout.startsWith(`The self-test sends at most ${report.requestLimit} requests`));
  assert.deepEqual([report.version, report.mode, report.status], [1, "read", "passed"]);
});

Deno.test("selftest exits with 1 and names the tool that fails", async () => {
  await using file = await createReportFile();
  const sandbox = createSandbox();
  await using server = await serveOnLoopback((request) =>
    request.url.includes("/im/v1/chats") ? createErrorResponse(232001) : sandbox.fetch(request)
  );
  const { code, stdout } = await runCli(["selftest", file.path], getLoopbackSettings(sandbox, server));
  assert.equal(code, 1);
  assert.match(stdout, /^FAIL {2}tool im\.list_chats as tenant: \w+ 232001/m);
  assert.equal((await file.readReport()).tools[0].error.code, 232001);
});

Deno.test("selftest gives the remedy for an expired token", async () => {
  const sandbox = createSandbox();
  await using server = await serveOnLoopback((request) => sandbox.fetch(request));
  const settings = { ...getLoopbackSettings(sandbox, server), FEISHU_USER_ACCESS_TOKEN: "u-expired" };
  const { code, stdout } = await runCli(["selftest"], settings);
  assert.equal(code, 1);
  assert.match(stdout, /set FEISHU_USER_ACCESS_TOKEN to a new token/);
});

Deno.test("the login command requests a scope that only an assumption check needs", async () => {
  await using file = await createReportFile();
  const exportScopes = async (FEISHU_TOOLS) =>
    JSON.parse((await runCli(["export", "scopes"], { ...settings, FEISHU_TOOLS })).stdout).scopes;
  const sandbox = createSandbox();
  await using server = await serveOnLoopback((request) => sandbox.fetch(request));
  const settings = {
    ...getLoopbackSettings(sandbox, server),
    FEISHU_TOOLS: "drive.list_files",
    FEISHU_USER_ACCESS_TOKEN: await sandbox.login().token(),
  };
  Object.assign(sandbox.scopes, await exportScopes(settings.FEISHU_TOOLS));
  const { stdout } = await runCli(["selftest", file.path], settings);
  const missingScopes = (await file.readReport()).missingScopes.user;
  assert.ok(missingScopes.length > 0);
  const [, tools] = /unset FEISHU_USER_ACCESS_TOKEN.* FEISHU_TOOLS='(.*?)' feishu-tools login/.exec(stdout);
  const requestedScopes = (await exportScopes(tools)).user;
  assert.deepEqual(missingScopes.filter((scope) => !requestedScopes.includes(scope)), []);
});

Deno.test("the login command selects the profile that was tested", async () => {
  await using file = await createReportFile();
  const sandbox = createSandbox({ scopes: { user: [] } });
  await using server = await serveOnLoopback((request) => sandbox.fetch(request));
  const settings = { ...getLoopbackSettings(sandbox, server), FEISHU_USER_ACCESS_TOKEN: await sandbox.login().token() };
  const directory = dirname(file.path);
  await Deno.writeTextFile(`${directory}/work.json`, JSON.stringify({ version: 1, settings }));
  const { stdout } = await runCli(["selftest", "--profile", "work", file.path], {
    FEISHU_PROFILE_DIRECTORY: directory,
  });
  assert.match(stdout, /grant the user scopes: FEISHU_PROFILE='work' .*feishu-tools login/);
});

Deno.test("write mode links every scope that its login command requests", { ignore: !HAS_TERMINAL }, async () => {
  await using file = await createReportFile();
  const sandbox = createSandbox({ scopes: { user: ["im:chat:read"] } });
  await using server = await serveOnLoopback((request) => sandbox.fetch(request));
  const settings = { ...getLoopbackSettings(sandbox, server), FEISHU_USER_ACCESS_TOKEN: await sandbox.login().token() };
  const { stdout } = await runOnTerminal(["selftest", "--write", file.path], "", settings);
  const linkedScopes = [...stdout.matchAll(/\?q=(\S+)&token_type=user/g)].flatMap(([, query]) => query.split(","));
  const variables = Object.fromEntries([...stdout.matchAll(/(FEISHU_\w+)='?([^' ]+)/g)].map((match) => match.slice(1)));
  assert.ok(variables.FEISHU_WRITE_TOOLS);
  const { scopes } = JSON.parse((await runCli(["export", "scopes"], { ...settings, ...variables })).stdout);
  const enabledScopes = [...linkedScopes, ...sandbox.scopes.user];
  assert.deepEqual(scopes.user.filter((scope) => !enabledScopes.includes(scope)), []);
});

Deno.test("SIGHUP interrupts the run without ending the process", { ignore: Deno.build.os === "windows" }, async () => {
  await using file = await createReportFile();
  const sandbox = createSandbox();
  await using server = await serveOnLoopback((request) => {
    if (request.url.endsWith("/scopes")) child.kill("SIGHUP");
    return sandbox.fetch(request);
  });
  const child = new Deno.Command(Deno.execPath(), {
    args: [...CLI, "selftest", file.path],
    stdout: "null",
    ...createIsolatedEnv(getLoopbackSettings(sandbox, server)),
  }).spawn();
  assert.equal((await child.status).signal, null);
  assert.equal((await file.readReport()).version, 1);
});

Deno.test("selftest --write refuses to run without a terminal", async () => {
  const { code, stdout, stderr } = await runCli(["selftest", "--demo", "--write"]);
  assert.deepEqual([code, stdout], [4, ""]);
  assert.match(stderr, /interactive terminal/);
});

Deno.test("selftest --write asks once, and lists what it will create", { ignore: !HAS_TERMINAL }, async () => {
  await using file = await createReportFile();
  const sandbox = createSandbox();
  await using server = serveOnLoopback((request) => sandbox.fetch(request));
  const args = ["selftest", "--write", file.path];
  const settings = { ...getLoopbackSettings(sandbox, server), FEISHU_REQUESTER: USER_ID };
  const declined = await runOnTerminal([...args, "--demo"], "n\n", SETTINGS);
  assert.equal(declined.code, 4, declined.stdout);
  assert.match(declined.stdout, /\d+ × document/);
  await assert.rejects(file.readReport());

  const confirmed = await runOnTerminal(args, "y\n", settings);
  assert.equal(confirmed.code, 0, confirmed.stdout);
  assert.equal(confirmed.stdout.match(/\[y\/N\]/g).length, 1);
  assert.ok((await file.readReport()).jobs.every(({ outcome }) => outcome === "passed"));
});

Deno.test("Ctrl-C during a creation removes the resource", { ignore: !HAS_TERMINAL }, async () => {
  await using file = await createReportFile();
  const sandbox = createSandbox();
  const fileTokens = [...sandbox.files.all.keys()];
  const echoedInterrupt = Promise.withResolvers();
  await using server = await serveOnLoopback(async (request) => {
    const response = await sandbox.fetch(request);
    if (request.url.endsWith("/docx/v1/documents")) await typeText("\x03").then(() => echoedInterrupt.promise);
    return response;
  });
  const command = [Deno.execPath(), ...CLI, "selftest", "--write", file.path].map((word) => `'${word}'`).join(" ");
  const child = new Deno.Command("script", {
    args: ["-qec", `exec ${command}`, "/dev/null"],
    stdin: "piped",
    stdout: "piped",
    ...createIsolatedEnv(getLoopbackSettings(sandbox, server)),
  }).spawn();
  const stdin = child.stdin.getWriter();
  const typeText = (text) => stdin.write(new TextEncoder().encode(text));
  let output = "";
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
    output += chunk;
    if (output.endsWith("[y/N] ")) await typeText("y\n");
    if (output.includes("^C")) echoedInterrupt.resolve();
  }
  const { code } = await child.status;
  await stdin.close();
  assert.equal(code, 5, output);
  assert.match(output, /The run was interrupted/);
  assert.ok(sandbox.requests.some(({ method, path }) => method === "DELETE" && path.startsWith("/drive/")));
  assert.deepEqual([...sandbox.files.all.keys()], fileTokens);
});
