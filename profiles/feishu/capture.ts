import type * as lark from "@larksuiteoapi/node-sdk";
import type { HttpMethod, SdkRoute } from "../../src/declaration/mod.ts";

const CAPTURE_ORIGIN = "http://capture.invalid";
const VERSIONED_METHOD_PATTERN = /^\w+\.v\d+\.\w+\.\w+$/;
/** Matches helper methods that wrap another method and have no route of their own. */
const WRAPPER_METHOD_PATTERN = /WithIterator$|^im\..*ByCard$/;

function* listMethods(node: object, prefix: string[]): Generator<[string, () => Promise<unknown>]> {
  for (const [key, value] of Object.entries(node)) {
    const name = [...prefix, key];
    if (typeof value === "function") yield [name.join("."), value];
    else if (value?.constructor === Object && name.length < 4) yield* listMethods(value, name);
  }
}

/** Returns the route of every versioned Lark SDK method, by calling it with a stub HTTP client. No request is sent. */
export async function captureRoutes(requirePackage: (specifier: string) => unknown): Promise<Record<string, SdkRoute>> {
  const { Client } = requirePackage("@larksuiteoapi/node-sdk") as typeof lark;
  let recordedRoute: SdkRoute | undefined;
  const recordRequest = ({ method, url }: { method: HttpMethod; url: string }): Promise<object> => {
    recordedRoute = { http: method, route: url.slice(CAPTURE_ORIGIN.length) };
    return Promise.resolve({});
  };
  const client = new Client({
    appId: "capture",
    appSecret: "capture",
    domain: CAPTURE_ORIGIN,
    disableTokenCache: true,
    loggerLevel: 1,
    httpInstance: { request: recordRequest } as never,
  });
  // Each path parameter's value is its own placeholder, so the recorded URL is the route template.
  const path = new Proxy({}, { get: (_, name) => `:${String(name)}` });
  client.formatPayload = () => Promise.resolve({ path, params: {}, data: {}, headers: {} });

  const routes: Record<string, SdkRoute> = {};
  for (const [name, method] of listMethods(client, [])) {
    if (!VERSIONED_METHOD_PATTERN.test(name) || WRAPPER_METHOD_PATTERN.test(name)) continue;
    recordedRoute = undefined;
    await method();
    if (!recordedRoute) throw new Error(`Cannot capture the route of the SDK method ${name}: it made no request.`);
    routes[name] = recordedRoute;
  }
  return routes;
}
