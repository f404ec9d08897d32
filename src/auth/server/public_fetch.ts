/**
 * A `fetch` for URLs that a client supplies. A self-hosted server is inside a private network, which a client must not
 * reach through it.
 * @module
 */
import { lookup } from "node:dns/promises";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { BlockList, isIP } from "node:net";
import { Readable } from "node:stream";

/** The network operations of {@link createPublicFetch}. */
export interface Network {
  resolveHost(hostname: string): Promise<string[]>;
  sendRequest: typeof request;
}

const SYSTEM_NETWORK: Network = {
  resolveHost: async (hostname) =>
    (await lookup(hostname, { all: true, order: "ipv4first" })).map(({ address }) => address),
  sendRequest: request,
};

function createBlockList(family: "ipv4" | "ipv6", subnets: string[]): BlockList {
  const list = new BlockList();
  for (const [address, prefixLength] of subnets.map((subnet) => subnet.split("/"))) {
    list.addSubnet(address, Number(prefixLength), family);
  }
  return list;
}

/** The special-purpose ranges of RFC 6890, and multicast. */
const NON_PUBLIC_IPV4 = createBlockList("ipv4", [
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.0.2.0/24",
  "192.88.99.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "198.51.100.0/24",
  "203.0.113.0/24",
  "224.0.0.0/3",
]);
/** Everything outside 2000::/3, and the ranges inside it that are reserved or embed an IPv4 address. */
const NON_PUBLIC_IPV6 = createBlockList("ipv6", [
  "::/3",
  "4000::/2",
  "8000::/1",
  "2001::/23",
  "2001:db8::/32",
  "2002::/16",
  "3fff::/20",
]);

function isPublicAddress(address: string): boolean {
  const family = isIP(address);
  return family === 4 ? !NON_PUBLIC_IPV4.check(address) : family === 6 && !NON_PUBLIC_IPV6.check(address, "ipv6");
}

/**
 * Creates a `fetch` that sends only https GET requests, only to public addresses, and follows no redirect. It connects
 * to the address that it checked, so a second DNS response cannot change the destination.
 */
export function createPublicFetch(
  { resolveHost, sendRequest }: Network = SYSTEM_NETWORK,
): (url: string, init?: RequestInit) => Promise<Response> {
  return async (input, { headers, signal } = {}) => {
    const url = new URL(input);
    if (url.protocol !== "https:") throw new TypeError(`Cannot fetch ${url.href}: the protocol must be https.`);
    const hostname = url.hostname.replace(/^\[|\]$/g, "");
    const addresses = isIP(hostname) ? [hostname] : await resolveHost(hostname);
    if (addresses.length === 0 || !addresses.every(isPublicAddress)) {
      throw new TypeError(`Cannot fetch ${url.href}: every address must be public, but its host has [${addresses}].`);
    }
    const message = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = {
        host: addresses[0],
        port: url.port || 443,
        // The certificate is verified against this name.
        servername: isIP(hostname) ? undefined : hostname,
        path: url.pathname + url.search,
        headers: { ...Object.fromEntries(new Headers(headers)), host: url.host },
        signal: signal ?? undefined,
        agent: false,
      };
      sendRequest(options, resolve).on("error", reject).end();
    });
    const responseHeaders = Object.entries(message.headers).map((
      [name, value],
    ): [string, string] => [name, `${value}`]);
    try {
      const body = Readable.toWeb(message) as ReadableStream;
      return new Response(body, { status: message.statusCode, headers: responseHeaders });
    } catch (error) {
      // `Response` rejects a body with a status such as 204.
      message.destroy();
      throw error;
    }
  };
}
