import type { BaseHandlerContext, Resolved } from "../../../src/handler/context.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { findByName, type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import type { Codec } from "../types.ts";

interface Tenant extends NamedEntity {
  shortName?: string;
}

const TENANT_KEY = /^(?=.*\d)[a-z\d]{12,}$/;

async function findTenant(
  input: string,
  context: BaseHandlerContext,
  listTenants: () => Promise<Tenant[]>,
): Promise<Resolved<string>> {
  if (TENANT_KEY.test(input)) {
    return { value: input, shown: (await loadForPreview(listTenants, context))?.find(({ id }) => id === input) };
  }
  const tenants = await listTenants();
  const byShortName = tenants.map(({ id, shortName }) => ({ id, name: shortName }));
  const isShortName = findByName(input, tenants).length === 0 && findByName(input, byShortName).length > 0;
  const tenant = selectByName<NamedEntity>(input, isShortName ? byShortName : tenants, "linked organisation");
  return { value: tenant.id, shown: tenant };
}

export const visibleTenantCodec: Codec<"visibleTenant"> = (input, context) =>
  findTenant(input, context, async () => {
    const tenants = await context.all("trust_party.v1.collaborationTenant.list", {});
    return tenants.map((tenant) => ({
      id: tenant.tenant_key!,
      name: tenant.tenant_name,
      shortName: tenant.tenant_short_name,
    }));
  });

export const managedTenantCodec: Codec<"managedTenant"> = (input, context) =>
  findTenant(input, context, async () => {
    const tenants = await context.all("directory.v1.collaborationTenant.list", {});
    return tenants.map(({ tenant_key, name, short_name }) => (
      { id: tenant_key!, name: name?.default_value, shortName: short_name?.default_value }
    ));
  });
