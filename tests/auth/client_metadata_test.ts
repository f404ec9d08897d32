import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:net";
import { createPublicFetch } from "../../src/auth/server/public_fetch.ts";
import { createCertificate } from "../e2e/installs/certificate.ts";
import { serveOnLoopback, UNSANITIZED } from "../support/hosts.ts";
import {
  beginSignIn,
  connectWithOAuth,
  createBrowserSession,
  createOAuthProvider,
  createTempDirectory,
  finishSignIn,
  serveTenant,
  startDeployment,
} from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";

/** No test connects to any of these addresses: each one injects the network, or uses its own loopback mock. */
const PUBLIC_ADDRESS = "93.184.215.14";
const NON_PUBLIC_ADDRESSES = [
  "0.0.0.0 10.1.2.3 100.64.0.1 100.127.255.255 127.0.0.1 169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.1 192.0.2.1",
  "192.88.99.1 192.168.1.1 198.19.0.1 198.51.100.1 203.0.113.1 224.0.0.1 255.255.255.255",
  ":: ::1 ::ffff:10.0.0.1 ::ffff:7f00:1 64:ff9b::a00:1 2001::1 2001:db8::1 2002:a00:1:: 3fff::1 5f00::1 fd00::1 fe80::1",
].flatMap((line) => line.split(" "));

/** Creates a fetch whose resolver returns `addresses`, and whose requests are recorded and sent to a loopback mock. */
function createMockedFetch(addresses, respond = () => new Response("{}")) {
  const mock = serveOnLoopback(respond);
  const requests = [];
  const fetchPublic = createPublicFetch({
    resolveHost: () => Promise.resolve(addresses),
    sendRequest(options, onResponse) {
      requests.push(options);
      return request({ ...options, host: "127.0.0.1", port: new URL(mock.origin).port }, onResponse);
    },
  });
  return Object.assign(mock, { requests, fetchPublic });
}

Deno.test("a URL with a non-public address is rejected without a connection", UNSANITIZED, async () => {
  const addresses = [];
  await using network = createMockedFetch(addresses);
  const assertRejected = (url) => assert.rejects(network.fetchPublic(url), /must be public/, url);
  await assertRejected("https://no-address.test/");
  for (const address of NON_PUBLIC_ADDRESSES) {
    addresses.splice(0, 2, PUBLIC_ADDRESS, address);
    await assertRejected("https://client.test/");
    await assertRejected(`https://${address.includes(":") ? `[${address}]` : address}/`);
  }
  addresses.pop();
  for (const host of ["2130706433", "0x7f.1", "127.1", "client.test@10.0.0.1"]) {
    await assertRejected(`https://${host}/`);
  }
  await assert.rejects(network.fetchPublic("http://client.test/"), /must be https/);
  assert.deepEqual(network.requests, []);
});

Deno.test("a public URL is fetched from the checked address, without following a redirect", UNSANITIZED, async () => {
  for (const address of [PUBLIC_ADDRESS, "172.32.0.1", "2606:2800::1"]) {
    await using network = createMockedFetch([address], () => Response.redirect(`${network.origin}/next`));
    assert.equal((await network.fetchPublic("https://client.test/a?b")).status, 302);
    assert.deepEqual(
      network.requests.map(({ host, servername, path, headers }) => [host, servername, path, headers.host]),
      [[address, "client.test", "/a?b", "client.test"]],
    );
  }
});

/** Returns a copy of the authorization URL of `provider` with another client id. */
function replaceClientId({ saved }, clientId) {
  const url = new URL(saved.authorizeUrl);
  url.searchParams.set("client_id", clientId);
  return url;
}

for (const hostName of ["Node", "Deno"]) {
  Deno.test(`on ${hostName}, a client id on loopback is never fetched`, UNSANITIZED, async () => {
    let connectionCount = 0;
    await using mock = createServer((socket) => (connectionCount++, socket.destroy()));
    await once(mock.listen(0, "127.0.0.1"), "listening");
    await using tenant = serveTenant();
    for (const setting of ["on", ""]) {
      await using server = await startDeployment(hostName, tenant, { MCP_CLIENT_METADATA: setting });
      const metadata = await (await fetch(`${server.origin}/.well-known/oauth-authorization-server`)).json();
      assert.equal(Boolean(metadata.client_id_metadata_document_supported), setting === "on");
      const provider = await beginSignIn("client 2", server.url);
      for (const host of ["127.0.0.1", "localhost"]) {
        const url = replaceClientId(provider, `https://${host}:${mock.address().port}/client.json`);
        assert.equal((await createBrowserSession().openPage(url)).status, 400);
      }
    }
    assert.equal(connectionCount, 0);
  });
}

Deno.test("on Node, a client signs in with a metadata document on a public address", UNSANITIZED, async () => {
  await using directory = await createTempDirectory();
  const { key, cert, certPath } = createCertificate(directory.path, "DNS:client.test,DNS:intranet.test");
  const provider = Object.assign(createOAuthProvider(), { clientMetadataUrl: "https://client.test/client.json" });
  const fetchedUrls = [];
  await using site = Deno.serve({ hostname: "127.0.0.1", port: 0, key, cert, onListen() {} }, ({ url }) => {
    fetchedUrls.push(url);
    const signedClient = { token_endpoint_auth_method: "private_key_jwt", jwks_uri: "https://intranet.test/keys" };
    return Response.json({
      ...provider.clientMetadata,
      client_id: url,
      ...url.endsWith("signed.json") && signedClient,
    });
  });
  await using tenant = serveTenant();
  const addresses = { "client.test": PUBLIC_ADDRESS, "uncertified.test": PUBLIC_ADDRESS, "intranet.test": "10.0.0.1" };
  await using server = await startDeployment("Node", tenant, {
    MCP_CLIENT_METADATA: "on",
    NODE_OPTIONS: `--import=${import.meta.resolve("../support/mock_network_preload.ts")}`,
    NODE_EXTRA_CA_CERTS: certPath,
    MOCK_PORT: `${site.addr.port}`,
    MOCK_ADDRESSES: JSON.stringify(addresses),
  });
  await beginSignIn("client 2", server.url, provider);
  assert.equal(provider.saved.authorizeUrl.searchParams.get("client_id"), provider.clientMetadataUrl);
  const browser = createBrowserSession("ou_chenjing");
  const consentPage = await browser.openPage(provider.saved.authorizeUrl);
  const { callbackParams } = await browser.submitForm(consentPage, { decision: "allow" });
  await finishSignIn("client 2", server.url, provider, callbackParams);
  await using client = await connectWithOAuth("client 2", server.url, provider);
  assert.equal(readResult(await client.callTool({ name: "im_list_chats" })).isError, false);

  for (const host of ["intranet.test", "uncertified.test"]) {
    assert.equal((await browser.openPage(replaceClientId(provider, `https://${host}/client.json`))).status, 400);
  }
  const clientId = "https://client.test/signed.json";
  const now = Math.floor(Date.now() / 1000);
  const claims = { iss: clientId, sub: clientId, aud: server.origin, jti: "1", iat: now, exp: now + 60 };
  const assertion = [{ alg: "RS256", kid: "1" }, claims, "signature"].map((part) =>
    new TextEncoder().encode(JSON.stringify(part)).toBase64({ alphabet: "base64url", omitPadding: true })
  );
  const body = new URLSearchParams({
    grant_type: "refresh_token",
    client_id: clientId,
    client_assertion_type: "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
    client_assertion: assertion.join("."),
  });
  assert.equal((await fetch(`${server.origin}/oauth/token`, { method: "POST", body })).ok, false);
  assert.deepEqual([...new Set(fetchedUrls)], [provider.clientMetadataUrl, clientId]);
});
