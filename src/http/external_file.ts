import { createErrorFactory, invalid, ToolError, upstream } from "../core/errors.ts";
import type { SendOptions } from "../core/provider.ts";
import { truncateText } from "../utils/text.ts";
import { readResponseFile } from "./body.ts";
import { toSubrequestLimitError } from "./host_limits.ts";
import type { Fetch } from "../utils/types.ts";

const MAX_REDIRECTS = 5;

/** The allowed hosts, the name of the setting that lists them, and the `fetch` to use. */
export interface DownloadPolicy {
  hosts: readonly string[];
  settingName: string;
  fetch: Fetch;
}

function parseAllowedUrl(address: string, base: URL | undefined, { hosts, settingName }: DownloadPolicy): URL {
  const url = URL.parse(address, base);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw invalid(
      `"${truncateText(address)}" must be an http or https URL without credentials.`,
      "Pass the file's absolute URL, with no user name or password.",
    );
  }
  // `host` includes the port, so an allowed host name does not expose other ports of that machine.
  if (hosts.includes(url.host)) return url;
  const hint = `The operator can add ${url.host} to ${settingName}.`;
  throw createErrorFactory("policy", "host_not_allowed")(`Files may not be fetched from ${url.host}.`, hint);
}

/** Downloads a file from an external host, without credentials. Each redirect is checked against `policy`. */
export function downloadExternalFile(
  address: string,
  policy: DownloadPolicy,
  { deadline, receiveFile }: Pick<SendOptions, "deadline" | "receiveFile">,
): Promise<File> {
  // Workers reject a `fetch` that is called as a method of another object.
  const { fetch } = policy;
  let url = parseAllowedUrl(address, undefined, policy);
  const createDownloadError = (reason: string): ToolError =>
    upstream(`${url.host} ${reason}.`, "Check that the URL is correct and public.");
  return deadline.runWithTimeout(Infinity, async (signal) => {
    for (let redirectCount = 0; redirectCount <= MAX_REDIRECTS; redirectCount++) {
      const response = await fetch(url.href, { signal, redirect: "manual" });
      if (response.ok && receiveFile) return await receiveFile(response);
      if (response.ok) return await readResponseFile(response, url.pathname.split("/").findLast(Boolean) ?? "file");
      await response.body?.cancel();
      const location = response.headers.get("location");
      if (!location) throw createDownloadError(`returned HTTP ${response.status}`);
      url = parseAllowedUrl(location, url, policy);
    }
    throw createDownloadError(`exceeded ${MAX_REDIRECTS} redirects`);
  }).catch((error) => {
    if (error instanceof ToolError) throw error;
    throw toSubrequestLimitError(error) ?? deadline.getAbortError() ?? createDownloadError("could not be reached");
  });
}
