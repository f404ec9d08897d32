import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { ACCEPT_ELICITATION, CLI, CLIENTS, UNSANITIZED } from "../support/hosts.ts";
import { createInitFixture, submitPage, USER_ID } from "../support/init.ts";
import { HAS_TERMINAL } from "./terminal.ts";

const ALL_CLIENTS = "claude-desktop,claude-code,cursor,vscode,codex,gemini";

Deno.test("init leads to a first approved write, with no file edited by hand", UNSANITIZED, async (t) => {
  await using fixture = await createInitFixture();
  const { sandbox, home } = fixture;
  const flags = ["--clients", ALL_CLIENTS, "--skills", "yes"];
  const { code, stdout, stderr, links } = await fixture.runInit(flags);
  const configPaths = [...stdout.matchAll(/wrote "feishu" in (.+)/g)].map(([, path]) => path);

  await t.step("one scan creates the app, and a device flow signs the user in", () => {
    assert.equal(code, 0, stdout + stderr);
    assert.deepEqual(links.map((link) => link.includes("/device/verify")), [false, true]);
    assert.equal(new URL(links[0]).searchParams.get("createOnly"), "true");
    assert.match(stderr, /[▀▄█]{4}/);
    assert.match(stdout, /ok +login +Signed in as 陈静[^]*Setup is complete[^]*data ranges/);
    assert.ok(sandbox.scopes.user.includes("offline_access"));
    assert.ok(readdirSync(`${home}/.claude/skills`).length > 0);
  });

  await t.step("only the private profile has the secret", () => {
    const { version, settings } = fixture.readProfile();
    assert.deepEqual([version, settings.FEISHU_APPROVER, settings.FEISHU_REQUESTER], [1, USER_ID, USER_ID]);
    assert.equal(statSync(fixture.getProfilePath()).mode & 0o777, 0o600);
    assert.equal(configPaths.length, 6);
    for (const text of [stdout, stderr, ...configPaths.map((path) => readFileSync(path, "utf8"))]) {
      assert.ok(!text.includes(sandbox.app.appSecret));
    }
  });

  for (const [kind, { Stdio, create }] of Object.entries(CLIENTS)) {
    await t.step(`${kind} starts the written command with no PATH and another HOME, and approves a write`, async () => {
      const { command, args, env } = JSON.parse(readFileSync(configPaths[0], "utf8")).mcpServers.feishu;
      const prompts = [];
      const client = create(({ message }) => (prompts.push(message), ACCEPT_ELICITATION));
      const guiEnv = { ...fixture.env, HOME: `${home}/other`, PATH: "", ...env };
      await client.connect(new Stdio({ command, args, env: guiEnv, cwd: "/" }));
      try {
        const result = await client.callTool({
          name: "im_send_message",
          arguments: { to: "me", text: `你好 ${kind}` },
        });
        assert.ok(!result.isError, JSON.stringify(result));
      } finally {
        await client.close();
      }
      assert.equal(prompts.length, 1);
      assert.match(fixture.tenant.listSentMessages().at(-1).body.content, new RegExp(`你好 ${kind}`));
    });
  }

  await t.step("a second run shows no link, and changes nothing", async () => {
    const rerun = await fixture.runInit([...flags, "--method", "create"]);
    assert.deepEqual([rerun.code, rerun.links, sandbox.registration.createdAppCount], [0, [], 1]);
    assert.equal(rerun.stdout.match(/already has/g).length, 6);
  });

  await t.step("more tools extend the same app, and renew the login", async () => {
    const rerun = await fixture.runInit(["--tools", "@default @mail"]);
    assert.equal(rerun.code, 0, rerun.stdout + rerun.stderr);
    assert.equal(new URL(rerun.links[0]).searchParams.get("clientID"), sandbox.app.appId);
    assert.ok([...sandbox.oauth.grantedScopes.get(USER_ID)].some((scope) => scope.startsWith("mail:")));
    assert.equal(sandbox.registration.createdAppCount, 1);
  });

  await t.step("another app or origin is rejected, and the profile is kept", async () => {
    const expected = fixture.readProfile();
    for (const override of [["--app-id", "cli_other"], ["--base-url", `${fixture.tenant.origin}/other`]]) {
      const result = await fixture.runInit(override);
      assert.deepEqual([result.code, /--profile with a new name/.test(result.stderr)], [2, true]);
    }
    assert.deepEqual(fixture.readProfile(), expected);
  });
});

Deno.test("a run that is killed at each link resumes without a second app", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const killProcess = (_link, child) => child.kill("SIGKILL");
  const first = await fixture.runInit([], { onLink: killProcess });
  const second = await fixture.runInit([], { onLink: killProcess });
  assert.deepEqual(second.links, first.links);
  await submitPage(first.links[0]);
  const third = await fixture.runInit([], { onLink: killProcess });
  assert.match(third.links[0], /device\/verify/);
  assert.equal(fixture.readProfile().settings.FEISHU_APP_SECRET, fixture.sandbox.app.appSecret);
  assert.equal((await fixture.runInit()).code, 0);
  assert.equal(fixture.sandbox.registration.createdAppCount, 1);
});

Deno.test("an interrupted extension resumes as an extension, without its flags", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const options = { onLink: (_link, child) => child.kill("SIGKILL") };
  const first = await fixture.runInit(["--app-id", fixture.sandbox.app.appId], options);
  assert.match(first.links[0], /clientID=cli_/);
  assert.deepEqual((await fixture.runInit([], options)).links, first.links);
});

Deno.test("after a link expires unattended, the page may select the app that it created", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const options = { onLink: (_link, child) => child.kill("SIGKILL") };
  await fixture.runInit([], options);
  const profile = fixture.readProfile();
  profile.registration.expiresAt = 0;
  writeFileSync(fixture.getProfilePath(), JSON.stringify(profile));
  const { links, stdout } = await fixture.runInit([], options);
  assert.equal(new URL(links[0]).searchParams.has("createOnly"), false);
  assert.match(stdout, /select that app/);
});

Deno.test("a declined scan stores no app, and the next run gets a new link", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const declined = await fixture.runInit([], { onLink: (link) => submitPage(link, null) });
  assert.deepEqual([declined.code, /was declined/.test(declined.stderr)], [1, true]);
  const retried = await fixture.runInit(["--no-login"]);
  assert.deepEqual([retried.code, retried.links.length], [0, 1], retried.stdout);
});

Deno.test("a confirmation of another app keeps both secrets", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  await fixture.runInit(["--no-login"]);
  const expected = fixture.readProfile();
  const onLink = () => {
    fixture.tenant.intercept = () => Response.json({ client_id: "cli_other", client_secret: "other-secret" });
  };
  assert.equal((await fixture.runInit(["--method", "extend"], { onLink })).code, 1);
  assert.deepEqual(fixture.readProfile(), expected);
  assert.equal(fixture.readProfile("cli_other").settings.FEISHU_APP_SECRET, "other-secret");
});

Deno.test("a withheld scope and a corrupt file are reported, and the other steps complete", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  fixture.sandbox.registration.withheldScopes = ["search:message"];
  mkdirSync(`${fixture.home}/.cursor`);
  writeFileSync(`${fixture.home}/.cursor/mcp.json`, "{");
  const { code, stdout, stderr } = await fixture.runInit(["--clients", "cursor,codex"]);
  assert.equal(code, 5);
  assert.match(stderr, /administrator's approval: search:message[^]*mcp\.json was not modified: line 1/);
  assert.match(stdout, /Signed in as 陈静[^]*Codex: wrote[^]*Setup is incomplete[^]*Restart Codex\./);
});

Deno.test("manual credentials are verified before they are stored", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const { appId, appSecret } = fixture.sandbox.app;
  fixture.sandbox.scopes.tenant = fixture.sandbox.scopes.user = [];
  const flags = ["--method", "manual", "--app-id", appId];
  const otherApp = { FEISHU_APP_ID: "cli_other", FEISHU_APP_SECRET: appSecret };
  assert.equal((await fixture.runInit(flags, { variables: otherApp })).code, 2);
  const stored = await fixture.runInit([...flags, "--add-scopes", "yes"], { input: `${appSecret}\r\n` });
  assert.equal(stored.code, 0, stored.stdout + stored.stderr);
  assert.equal((await fixture.runInit(flags, { input: "mistyped" })).code, 1);
  assert.equal(fixture.readProfile().settings.FEISHU_APP_SECRET, appSecret);
  assert.equal(fixture.sandbox.registration.createdAppCount, 0);
});

Deno.test("an invalid flag is rejected before any request or file", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const cases = [
    [["--clients", "cursr"], /--clients must be one of/],
    [["--tools", "@calender"], /matches no tool/],
    [["--profile", "../work"], /profile name must be/],
    [["--server-name", "a.b"], /--server-name must be/],
    [["--method", "extend"], /--app-id/],
    [["--method", "create", "--app-id", "cli_a"], /does not accept --app-id/],
  ];
  for (const [flags, expected] of cases) {
    const { code, stderr } = await fixture.runInit(flags);
    assert.equal(code, 2);
    assert.match(stderr, expected);
  }
  assert.deepEqual([fixture.sandbox.requests, existsSync(`${fixture.home}/.config`)], [[], false]);
});

Deno.test("on a terminal, the defaults complete the setup in Chinese", {
  ...UNSANITIZED,
  ignore: !HAS_TERMINAL,
}, async () => {
  await using fixture = await createInitFixture();
  mkdirSync(`${fixture.home}/.cursor`);
  const commandLine = [Deno.execPath(), ...CLI, "init", "--no-browser", "--base-url", fixture.tenant.origin];
  const child = new Deno.Command("script", {
    args: ["-qec", `stty cols 200 rows 60; exec '${commandLine.join("' '")}'`, "/dev/null"],
    clearEnv: true,
    env: { ...fixture.env, PATH: Deno.env.get("PATH"), TERM: "xterm" },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const stdin = child.stdin.getWriter();
  const questions = ["Language", "更多工具", "允许智能体", "使用哪个应用", "现在登录", "哪些客户端", "安装技能"];
  let output = "";
  let linkCount = 0;
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
    output += chunk;
    if (questions.length > 0 && output.includes(questions[0])) {
      questions.shift();
      await stdin.write(new TextEncoder().encode("\r"));
    }
    for (const [, link] of [...output.matchAll(/^ {2}(http\S+)\r/gm)].slice(linkCount)) {
      linkCount++;
      await submitPage(link);
    }
  }
  assert.equal((await child.status).code, 0, output);
  await stdin.close();
  assert.match(output, /Cursor：已写入[^]*正常 +登录[^]*设置完成/);
  assert.doesNotMatch(output, /\b[a-z]+ [a-z]+ [a-z]+\b|confirm|navigate/);
});
