import assert from "node:assert/strict";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { createErrorResponse, runOnSandbox } from "./support.ts";

const MARKER = "zzmarker";
/** The keys of the free text in a reply. Changing any other value would stop discovery. */
const TEXT_KEY = /name|title|summary|description|topic|^text$/;

/** Adds the marker to all free text, and adds a key and a value with the marker to every object. */
function plantMarkers(value, key = "") {
  if (Array.isArray(value)) return value.map((item) => plantMarkers(item, key));
  if (typeof value === "string") return TEXT_KEY.test(key) && key !== "scope_name" ? `${value}${MARKER}` : value;
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, plantMarkers(child, key)]);
  return { ...Object.fromEntries(entries), [`${MARKER}_key`]: { [MARKER]: MARKER } };
}

/** Returns the strings in `value` that could identify a tenant: ids, links, addresses and Chinese text. */
function listTenantStrings(value) {
  if (typeof value === "string") {
    return /\p{Script=Han}|@|:\/\/|^(?=.*\d\d)[\w-]{8,}$|^o[ucm]_/u.test(value) ? [value] : [];
  }
  return typeof value === "object" && value ? Object.entries(value).flat().flatMap(listTenantStrings) : [];
}

const ERROR_DETAILS = {
  error: {
    log_id: MARKER,
    permission_violations: [{ subject: `${MARKER}:scope` }],
    field_violations: [{ field: MARKER, description: MARKER }],
  },
};

const FAULTS = {
  "successful replies": () => undefined,
  "rejections": () => createErrorResponse(1254001, MARKER, ERROR_DETAILS),
  "scope errors": () => createErrorResponse(99991672, MARKER, ERROR_DETAILS),
  "error codes that are strings": () => createErrorResponse(MARKER, MARKER),
  "mistyped replies": () => Response.json({ code: 0, data: { items: { [MARKER]: MARKER }, has_more: MARKER } }),
};

for (const [name, createFault] of Object.entries(FAULTS)) {
  Deno.test(`the report has no marker, id, name or secret after ${name}`, async () => {
    const sandbox = createSandbox();
    const tenantStrings = new Set([MARKER, sandbox.app.appId]);
    const login = sandbox.login();
    const token = `u-${MARKER}`;
    sandbox.tokens.set(token, login.id);
    let requestCount = 0;
    async function intercept({ route }, forward) {
      if (route.includes("/tenant_access_token/")) {
        return await forward({ body: { app_id: sandbox.app.appId, app_secret: sandbox.app.appSecret } });
      }
      if (route === "GET /application/v6/scopes") return;
      const fault = ++requestCount % 4 === 0 && createFault();
      if (fault) return fault;
      const response = await forward();
      const body = await response.clone().json().catch(() => undefined);
      if (body?.code !== 0) return response;
      listTenantStrings(body.data).forEach((text) => tenantStrings.add(text));
      return Response.json({ ...body, data: plantMarkers(body.data) });
    }
    const { report, run } = await runOnSandbox({
      write: true,
      sandbox,
      intercept,
      app: {
        tools: ["*"],
        appId: `cli_${MARKER}`,
        appSecret: `${MARKER}_secret`,
        baseUrl: `https://${MARKER}.invalid`,
        login: { id: MARKER, token: () => Promise.resolve(token) },
      },
    });
    assert.ok(JSON.stringify(run.exchanges).includes(MARKER));
    assert.ok(tenantStrings.size > 50 && Object.keys(report.endpoints).length > 30);
    const text = JSON.stringify(report);
    const secrets = [...tenantStrings, ...sandbox.tokens.keys(), run.title];
    assert.deepEqual(secrets.filter((secret) => text.includes(secret)), []);
  });
}
