import type { BuildProfile, EndpointFacts, EndpointSpec, HttpMethod, PagingSpec, Path } from "../declaration/mod.ts";
import { suggestName } from "../utils/suggestions.ts";
import type { ErrorReporter } from "./diagnostics.ts";
import { parseType } from "./parse_types.ts";
import { getRequestShape, type Method, type Methods } from "./sdk.ts";
import { createObjectShape, getFields, getShapeByPath, listPaths, type Shape } from "./shape.ts";

/** A compiled endpoint, with its declaration and its request and response types. */
export interface Endpoint {
  spec: EndpointSpec;
  facts: EndpointFacts;
  request: Shape;
  response: Shape;
}

const REQUEST_PARTS = ["path", "query", "body"];

/** Returns the full path of the dotted `field` in `request`, or `undefined` if it does not exist. */
export function findRequestField(request: Shape, field: string): Path | undefined {
  const path = field.split(".");
  return [...REQUEST_PARTS.map((part) => [part, ...path]), ...path.length > 1 ? [path] : []].find((candidate) =>
    getShapeByPath(request, candidate)
  );
}

/** Like {@link findRequestField}, but reports an error if `field` does not exist. */
export function resolveRequestField(request: Shape, field: string, reportError: ErrorReporter): Path | undefined {
  const path = findRequestField(request, field);
  if (path) return path;
  const validFields = Object.values(getFields(request)).flatMap((part) => listPaths(part));
  reportError("unknownField", `The request has no field "${field}".`, suggestName(field, validFields) || "Remove it.");
}

/** Returns the shape of the dotted `field` in `response`. Reports an error if it does not exist. */
export function resolveResponseField(response: Shape, field: string, reportError: ErrorReporter): Shape | undefined {
  const shape = getShapeByPath(response, field.split("."));
  if (!shape) {
    reportError(
      "unknownResponseField",
      `The response has no field "${field}".`,
      suggestName(field, listPaths(response)) || "Remove it.",
    );
  }
  return shape;
}

function compilePaging(
  { facts, request, response }: Omit<Endpoint, "spec">,
  defaultNames: BuildProfile["paging"],
  reportError: ErrorReporter,
): PagingSpec | undefined {
  const { pageSize, minPageSize = 1, paging: declaredPaging = {} } = facts;
  if (pageSize === undefined) return;
  const findRequestPath = (role: "size" | "cursor"): Path | undefined =>
    declaredPaging[role]
      ? resolveRequestField(request, declaredPaging[role], reportError)
      : defaultNames[role].map((name) => findRequestField(request, name)).find(Boolean);
  const findResponsePath = (field: string | undefined, names: readonly string[]): Path | undefined =>
    field
      ? resolveResponseField(response, field, reportError) && field.split(".")
      : names.find((name) => getFields(response)[name])?.split(".");
  const arrayFields = Object.keys(getFields(response)).filter((name) => getFields(response)[name].kind === "array");

  const { style = "token", first = { token: undefined, offset: 0, page: 1 }[style] } = declaredPaging;
  const items = findResponsePath(declaredPaging.items, arrayFields.length === 1 ? arrayFields : defaultNames.items);
  const size = findRequestPath("size");
  const cursor = findRequestPath("cursor");
  const next = style === "token" ? findResponsePath(declaredPaging.next, defaultNames.next) : undefined;
  if (!items || !cursor || (style === "token" && !next)) {
    return void reportError(
      "missingFacts",
      "The paging fields do not have the profile's default names.",
      "Declare them in `paging`.",
    );
  }
  const quoted = (["size", "cursor"] as const).filter((role) => {
    const path = { size, cursor }[role];
    return path && getShapeByPath(request, path)?.kind === "string";
  });
  const more = findResponsePath(declaredPaging.more, defaultNames.more);
  const last = findResponsePath(declaredPaging.last, []);
  return { items, cursor, style, first, size, quoted, minSize: minPageSize, maxSize: pageSize, next, more, last };
}

interface EndpointContext {
  methods: Methods;
  profile: BuildProfile;
  reportError: ErrorReporter;
  /** Whether the declaration comes from the base platform, which may have been generated from another SDK version. */
  isInherited: boolean;
}

function resolveMethod(
  id: string,
  facts: EndpointFacts,
  { methods, reportError, isInherited }: EndpointContext,
): Method | undefined {
  const sdkMethod = methods.get(id);
  if (!facts.manual) {
    const fix = `${suggestName(id, [...methods.keys()])} If the SDK lacks it, declare \`manual\` and its types.`;
    return sdkMethod ?? void reportError("unknownMethod", "The SDK has no such method.", fix.trim());
  }
  // An inherited `manual` declaration is complete, so it stays valid when a newer SDK adds the method.
  if (sdkMethod && !isInherited) {
    reportError("contradiction", "The endpoint is declared `manual`, but the SDK has the method.", "Remove `manual`.");
  }
  const [http, route] = facts.manual.split(" ");
  return { http: http as HttpMethod, route, response: createObjectShape({}) };
}

export function compileEndpoint(id: string, facts: EndpointFacts, context: EndpointContext): Endpoint | undefined {
  const { profile, reportError } = context;
  const resolvedMethod = resolveMethod(id, facts, context);
  if (!resolvedMethod) return;
  const method = { ...resolvedMethod };
  for (const part of ["query", "body"] as const) if (facts[part]) method[part] = parseType(facts[part]);
  if (facts.reply) method.response = parseType(facts.reply);

  const typedEndpoint = { facts, request: getRequestShape(method), response: method.response };
  const writes = method.http !== "GET" && !facts.reads;
  if (facts.reads && method.http !== "POST") {
    reportError(
      "contradiction",
      `\`reads\` is set on a ${method.http} endpoint.`,
      "Remove `reads`. It applies only to POST.",
    );
  }
  if (facts.serial) resolveRequestField(typedEndpoint.request, `path.${facts.serial}`, reportError);
  const spec: EndpointSpec = {
    id,
    http: method.http,
    route: method.route,
    identities: facts.as === "both" ? ["tenant", "user"] : [facts.as],
    scopes: facts.scopes,
    userScopes: facts.userScopes,
    isOptionalLookup: facts.isOptionalLookup,
    extraScopes: facts.extraScopes,
    writes: writes || undefined,
    staging: facts.staging,
    paging: compilePaging(typedEndpoint, profile.paging, reportError),
    key: facts.key ? resolveRequestField(typedEndpoint.request, facts.key, reportError) : undefined,
    keySeconds: facts.keySeconds,
    serial: facts.serial,
    credential: facts.credential,
    upload: Object.values(getFields(method.body)).some(({ kind }) => kind === "bytes") || undefined,
    download: method.response.kind === "bytes" || undefined,
  };
  return { ...typedEndpoint, spec };
}
