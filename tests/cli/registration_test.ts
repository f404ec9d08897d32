import assert from "node:assert/strict";
import {
  buildRegistrationLink,
  FEISHU_ORIGINS,
  LARK_ORIGINS,
  RegistrationClient,
} from "../../src/cli/setup/registration.ts";
import { addRegisteredApp } from "../../src/cli/setup/scan.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { submitPage, USER_ID } from "../support/init.ts";

const SCOPES = { tenant: ["im:message"], user: ["offline_access"] };

/** Begins a registration on a fake clock. Every request goes to the in-memory sandbox, whatever its host. */
async function beginRegistration(accountsUrl = "https://sandbox.invalid") {
  const state = { time: Date.now(), delays: [], origins: [], failureCount: 0 };
  const sandbox = createSandbox({ now: () => state.time });
  const client = new RegistrationClient({
    now: () => state.time,
    delay: (ms) => Promise.resolve(state.delays.push(ms), state.time += ms),
    fetch(url, init) {
      state.origins.push(new URL(url).origin);
      return state.failureCount-- > 0 ? Promise.reject(new TypeError("offline")) : sandbox.fetch(url, init);
    },
  });
  const registration = await client.beginRegistration(accountsUrl);
  const confirmApp = (request = {}) =>
    submitPage(buildRegistrationLink(registration, { scopes: SCOPES, ...request }), USER_ID, sandbox.fetch);
  return { state, sandbox, confirmApp, waitForDecision: () => client.waitForDecision(registration) };
}

Deno.test("polling survives a connection failure, and slows down on request", async () => {
  const { state, sandbox, confirmApp, waitForDecision } = await beginRegistration();
  await confirmApp();
  state.failureCount = 1;
  sandbox.registration.slowDownCount = 2;
  assert.equal((await waitForDecision()).openId, USER_ID);
  assert.deepEqual(state.delays, [1000, 1000, 6000, 11_000]);
  assert.deepEqual(sandbox.scopes, SCOPES);
});

Deno.test("an unconfirmed registration expires, and an unreachable one has no known result", async () => {
  assert.equal(await (await beginRegistration()).waitForDecision(), "expired");
  const { state, waitForDecision } = await beginRegistration();
  state.failureCount = Infinity;
  assert.equal(await waitForDecision(), "unreachable");
});

Deno.test("a Lark tenant switches both origins, unless they are custom", async () => {
  const cases = [
    [FEISHU_ORIGINS, LARK_ORIGINS],
    Array(2).fill({ api: "https://sandbox.invalid", accounts: "https://sandbox.invalid" }),
  ];
  for (const [initial, expected] of cases) {
    const { state, sandbox, confirmApp, waitForDecision } = await beginRegistration(initial.accounts);
    sandbox.registration.brand = "lark";
    await confirmApp();
    const settings = addRegisteredApp({ FEISHU_BASE_URL: initial.api }, await waitForDecision());
    assert.deepEqual(
      [state.origins.at(-1), settings.FEISHU_BASE_URL, settings.FEISHU_APP_SECRET],
      [expected.accounts, expected.api, sandbox.app.appSecret],
    );
  }
});

Deno.test("extending an app adds scopes, and a malformed payload adds none", async () => {
  for (const [scopes, expected] of [[SCOPES, ["im:chat", "im:message"]], [{ ...SCOPES, bot: [] }, ["im:chat"]]]) {
    const { sandbox, confirmApp } = await beginRegistration();
    sandbox.scopes.tenant = ["im:chat"];
    await confirmApp({ scopes, appId: sandbox.app.appId });
    assert.deepEqual([sandbox.scopes.tenant, sandbox.registration.createdAppCount], [expected, 0]);
  }
});
