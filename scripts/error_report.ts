/**
 * Prints how each documented error of the endpoints that the tools call is classified, as TSV, then totals on stderr.
 * Usage: `error_report.ts FEISHU_ENDPOINTS_JSONL PAGE_DIRECTORY`. The directory holds the reference's Markdown pages.
 * @module
 */
import { feishuPlatform } from "../profiles/feishu/app.ts";
import { loadManifest } from "../src/core/manifest.ts";
import type { RequestFailure } from "../src/declaration/profile.ts";
import { getRouteKey } from "../src/utils/route.ts";

const ERROR_ROW = /^\| *(\d{3}) *\| *(\d+) *\|([^|\n]*)\|/gm;

const [referencePath, pageDirectory] = Deno.args;
const { profile } = feishuPlatform;
const endpoints = new Map(
  Object.values((await loadManifest(feishuPlatform)).endpoints)
    .map((endpoint) => [getRouteKey(`${endpoint.http} ${endpoint.route}`), endpoint]),
);
const credentials = { appId: "cli_report", helpdeskId: "id", helpdeskToken: "token" };
const rows = new Set<string>();
for (const line of Deno.readTextFileSync(referencePath).trim().split("\n")) {
  const { method, route, page } = JSON.parse(line);
  const endpoint = endpoints.get(getRouteKey(`${method} ${route}`));
  if (!endpoint) continue;
  for (const [, status, code, message] of Deno.readTextFileSync(`${pageDirectory}/${page}`).matchAll(ERROR_ROW)) {
    const { error, retryAction } = profile.read(
      { status: Number(status), headers: new Headers(), body: { code: Number(code), msg: message.trim() } },
      { endpoint, identity: "tenant", credentials, baseUrl: profile.baseUrl },
    ) as RequestFailure;
    rows.add([`${error.category}/${error.subtype} ${retryAction}`, status, code, message.trim()].join("\t"));
  }
}
const sortedRows = [...rows].sort();
console.log(sortedRows.join("\n"));
for (const [kind, { length }] of Map.groupBy(sortedRows, (row) => row.split("\t")[0])) console.error(length, kind);
console.error(rows.size, "errors");
