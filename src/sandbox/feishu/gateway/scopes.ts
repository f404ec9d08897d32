/**
 * Enforces the scopes of routes and of response fields.
 * @module
 */
import type { Identity } from "../../../declaration/tools.ts";
import { isRecord } from "../../../utils/json.ts";
import { ApiError } from "../api.ts";
import type { RouteFacts } from "./facts.ts";

/** The scopes that are enabled for the app, by token kind. A kind that is undefined has every scope. */
export type AppScopes = Partial<Record<Identity, readonly string[]>>;

/** The scopes behind one token. A list that is undefined has every scope. */
export interface TokenScopes {
  /** The scopes that are enabled for the app, for this kind of token. */
  enabled?: readonly string[];
  /** The scopes that the user authorized. */
  authorized?: readonly string[];
}

const USER_ID_SCOPE = "contact:user.employee_id:readonly";

/** Whether a token may use `scope`. */
export const hasScope = ({ enabled, authorized }: TokenScopes, scope: string): boolean =>
  (enabled?.includes(scope) ?? true) && (authorized?.includes(scope) ?? true);

function createScopeError(code: number, message: string, scopes: string[], type: string): ApiError {
  const details = { permission_violations: scopes.map((subject) => ({ subject, type })) };
  return new ApiError(code, `${message}: [${scopes.join(", ")}]`, 400, { details });
}

/** Throws unless the token has one scope from each of `scopeGroups`, and the scope of the id type in `query`. */
export function enforceScopes(scopeGroups: string[][], query: URLSearchParams, tokenScopes: TokenScopes): void {
  const groups = query.get("user_id_type") === "user_id" ? [...scopeGroups, [USER_ID_SCOPE]] : scopeGroups;
  const findMissingGroup = (scopes: TokenScopes): string[] | undefined =>
    groups.find((group) => !group.some((scope) => hasScope(scopes, scope)));
  const disabledGroup = findMissingGroup({ enabled: tokenScopes.enabled });
  if (disabledGroup) {
    const message = "Access denied. One of the following scopes is required";
    throw createScopeError(99991672, message, disabledGroup, "action_scope_required");
  }
  const unauthorizedGroup = findMissingGroup(tokenScopes);
  if (unauthorizedGroup) {
    const message = "Unauthorized. Please request user re-authorization. required one of these privileges";
    throw createScopeError(99991679, message, unauthorizedGroup, "action_privilege_required");
  }
}

/** Returns `value` without the field at `path`. It copies, because a response may share objects with the tenant. */
function omitField(value: unknown, path: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => omitField(item, path));
  const [name, ...rest] = path;
  if (!isRecord(value) || !(name in value)) return value;
  return { ...value, [name]: rest.length > 0 ? omitField(value[name], rest) : undefined };
}

/** Returns a response's `data` without the fields whose scopes the token lacks. */
export function withholdFields(data: unknown, { fieldScopes }: RouteFacts, tokenScopes: TokenScopes): unknown {
  return fieldScopes.filter(({ scopes }) => !scopes.some((scope) => hasScope(tokenScopes, scope)))
    .flatMap(({ paths }) => paths)
    .reduce((result, path) => omitField(result, path.split(".")), data);
}
