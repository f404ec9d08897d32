import assert from "node:assert/strict";
import { createMessageEvent, MESSAGE_TYPE } from "../support/event_consumers.ts";
import { CLI, createIsolatedEnv, runCli, UNSANITIZED, waitUntil } from "../support/hosts.ts";
import { createTempDirectory, serveTenant } from "../support/oauth.ts";

/** Runs `events` until it has printed `count` lines, and then sends SIGTERM. `onStart` runs after the spawn. */
async function collectEvents(args, env, { count, onStart = () => {} }) {
  const options = { args: [...CLI, "events", ...args], ...createIsolatedEnv(env), stdout: "piped" };
  await using child = new Deno.Command(Deno.execPath(), options).spawn();
  let output = "";
  const reading = child.stdout.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (chunk) => void (output += chunk) }));
  await onStart();
  await waitUntil(() => output.split("\n").length > count);
  child.kill("SIGTERM");
  await reading;
  assert.equal((await child.status).code, 0);
  return output.trimEnd().split("\n").map((line) => JSON.parse(line));
}

Deno.test("`events` prints each event in full as one line, and resumes from a cursor", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using state = await createTempDirectory();
  const { events } = tenant.sandbox;
  tenant.intercept = (request) => {
    if (!request.headers.has("upgrade")) return;
    const { socket, response } = Deno.upgradeWebSocket(request);
    socket.addEventListener("open", () => events.acceptSocket(socket));
    return response;
  };
  const env = { ...tenant.env, FEISHU_EVENTS: "websocket", FEISHU_STATE_DIRECTORY: state.path };
  const texts = ["two\nlines", "长".repeat(30_000), "last"];
  async function onStart() {
    await waitUntil(() => events.connectionCount > 0);
    await events.emit("approval_instance", { instance_code: "1" });
    for (const text of texts) await events.emit(MESSAGE_TYPE, createMessageEvent("ou_chenjing", text));
  }
  const printed = await collectEvents(["--types", MESSAGE_TYPE], env, { count: 3, onStart });
  assert.deepEqual(printed.map(({ text }) => text), texts);
  assert.deepEqual(await collectEvents(["--cursor", printed[0].cursor], env, { count: 2 }), printed.slice(1));
});

Deno.test("`events` fails with the cause if events are off or a type is unknown", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  const disabled = await runCli(["events"], tenant.env);
  assert.deepEqual([disabled.code, disabled.stdout], [3, ""]);
  assert.match(disabled.stderr, /set FEISHU_EVENTS/);
  const unknown = await runCli(["events", "--types", "message"], { ...tenant.env, FEISHU_EVENTS: "websocket" });
  assert.equal(unknown.code, 2);
  assert.match(unknown.stderr, /im\.message\.receive_v1/);
});
