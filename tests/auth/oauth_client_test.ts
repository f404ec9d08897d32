import assert from "node:assert/strict";
import { signInProfile } from "../../profiles/feishu/sign_in.ts";
import { OAuthClient } from "../../src/auth/client/oauth.ts";

/** A platform that implements only the RFCs. */
const STANDARD_PROFILE = {
  getAccountsUrl: (baseUrl) => baseUrl,
  routes: { token: "/token" },
  clientAuthentication: { token: "client_secret_basic" },
};

/** Returns a client whose every request gets the response `body`, and the requests that it has sent. */
function createClient(profile, body, status = 200) {
  const requests = [];
  const client = new OAuthClient({
    profile,
    platformTitle: "Platform",
    clientId: "id",
    clientSecret: "secret",
    baseUrl: "https://sandbox.invalid",
    now: () => 0,
    fetch(url, init) {
      requests.push(new Request(url, init));
      return Response.json(body, { status });
    },
  });
  return { client, requests };
}

const TOKEN_RESPONSE = { access_token: "a", expires_in: 60, refresh_token: "r", refresh_token_expires_in: 600 };

Deno.test("a standard profile sends a form, and ignores Feishu's response fields", async () => {
  const { client, requests } = createClient(STANDARD_PROFILE, { ...TOKEN_RESPONSE, code: 20064 });
  const tokens = await client.refreshTokens("old");
  assert.deepEqual([tokens.accessToken, tokens.expiresAt, tokens.refreshExpiresAt], ["a", 60_000, undefined]);
  const [request] = requests;
  assert.equal(request.headers.get("authorization"), `Basic ${btoa("id:secret")}`);
  assert.deepEqual(Object.fromEntries(await request.formData()), { grant_type: "refresh_token", refresh_token: "old" });
});

Deno.test("Feishu's profile sends JSON with the secret, and reads the refresh token's lifetime", async () => {
  const { client, requests } = createClient(signInProfile, { ...TOKEN_RESPONSE, code: 0 });
  assert.equal((await client.refreshTokens("old")).refreshExpiresAt, 600_000);
  const [request] = requests;
  assert.deepEqual([request.headers.get("content-type"), request.headers.get("authorization")], [
    "application/json; charset=utf-8",
    null,
  ]);
  assert.deepEqual(await request.json(), {
    grant_type: "refresh_token",
    refresh_token: "old",
    client_id: "id",
    client_secret: "secret",
  });
});

for (
  const [description, profile, body, status, kind, message] of [
    [
      "a standard invalid_grant",
      STANDARD_PROFILE,
      { error: "invalid_grant", code: 1 },
      400,
      "invalid_grant",
      /invalid_grant$/,
    ],
    [
      "a standard invalid_client",
      STANDARD_PROFILE,
      { error: "invalid_client" },
      401,
      "misconfigured",
      /invalid_client/,
    ],
    ["HTTP 429", STANDARD_PROFILE, { msg: "Ignored" }, 429, "transient", /HTTP 429$/],
    [
      "a Feishu code with HTTP 200",
      signInProfile,
      { code: 20064, msg: "Revoked" },
      200,
      "invalid_grant",
      /Revoked \(20064\)$/,
    ],
    ["an unknown Feishu code", signInProfile, { code: 1, error: "invalid_grant" }, 400, "misconfigured", /\(1\)$/],
    [
      "a Feishu code with a hint",
      signInProfile,
      { code: 20002 },
      400,
      "misconfigured",
      /\(20002\) Check FEISHU_APP_ID/,
    ],
  ]
) {
  Deno.test(`${description} is classified as ${kind}`, async () => {
    await assert.rejects(createClient(profile, body, status).client.refreshTokens("old"), { kind, message });
  });
}
