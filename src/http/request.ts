import type { EndpointSpec } from "../declaration/compiled.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { ApiRequest } from "../declaration/profile.ts";
import { invalid } from "../core/errors.ts";
import { truncateText } from "../utils/text.ts";

/** A serialized request, before it is signed. */
export interface WireRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: Record<string, string>;
  body?: string | FormData;
}

function encodePathSegment(name: string, value: unknown): string {
  const text = String(value ?? "");
  // `encodeURIComponent` does not escape dots, and a URL parser would resolve "." and ".." as path traversal.
  if (/^\.{0,2}$/.test(text)) {
    throw invalid(`"${truncateText(text)}" is not a valid ${name}.`, "Pass the resource's id.");
  }
  return encodeURIComponent(text.toWellFormed());
}

function toFormData(body: UnknownRecord): FormData {
  const form = new FormData();
  // Append files last, so that a streaming server receives the other fields first.
  const entries = Object.entries(body).sort(([, a], [, b]) => Number(a instanceof Blob) - Number(b instanceof Blob));
  for (const [name, value] of entries) {
    if (value !== undefined) form.append(name, value instanceof Blob ? value : String(value));
  }
  return form;
}

export function toWireRequest(
  { http, route, upload }: Pick<EndpointSpec, "http" | "route" | "upload">,
  { path = {}, query = {}, body }: ApiRequest,
): WireRequest {
  const wire: WireRequest = {
    method: http,
    path: route.replace(/\/:(\w+)/g, (_, name) => `/${encodePathSegment(name, path[name])}`),
    query: new URLSearchParams(),
    headers: {},
  };
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value ?? []].flat()) wire.query.append(name, String(item));
  }
  if (upload) wire.body = toFormData(body as UnknownRecord);
  else if (http !== "GET" && (http !== "DELETE" || body !== undefined)) {
    wire.body = JSON.stringify(body ?? {});
    wire.headers["content-type"] = "application/json; charset=utf-8";
  }
  return wire;
}
