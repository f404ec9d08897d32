import { tryOptional } from "../../../src/handler/error_capture.ts";
import type { Context } from "../types.ts";
import { FILE_TYPES, type FileType } from "./file_types.ts";

const DOMAIN_CACHE_SECONDS = 3600;

async function getTenantDomain(context: Context<"tenant.v2.tenant.query">): Promise<string> {
  const cachedDomain = context.cache.get<string>("domain");
  if (cachedDomain) return cachedDomain;
  const reply = await tryOptional(context.call("tenant.v2.tenant.query", {}));
  const tenantDomain = reply?.tenant?.domain;
  // Without the scope to read the tenant's domain, use the brand's generic host, which redirects to it.
  const domain = tenantDomain ||
    (context.app.settings.baseUrl.includes("larksuite") ? "www.larksuite.com" : "www.feishu.cn");
  context.cache.set("domain", domain, tenantDomain ? DOMAIN_CACHE_SECONDS : undefined);
  return domain;
}

/** Returns the browser URL of a file. */
export async function buildFileUrl(
  { type, token }: { type: FileType; token: string },
  context: Context<"tenant.v2.tenant.query">,
): Promise<string> {
  return `https://${await getTenantDomain(context)}/${FILE_TYPES[type].paths[0]}/${token}`;
}
