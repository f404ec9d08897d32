/**
 * Prints the benchmark tables. Arguments select tables by name. Every server uses a loopback upstream.
 * @module
 */
import { benchmarkAgainstPeer } from "./peer_comparison.ts";
import { benchmarkInterfaces } from "./interfaces.ts";
import { benchmarkOAuth } from "./oauth.ts";
import { benchmarkScaling } from "./scale.ts";

const TABLES: Record<string, () => Promise<string>> = {
  peer: benchmarkAgainstPeer,
  interfaces: benchmarkInterfaces,
  scale: benchmarkScaling,
  oauth: benchmarkOAuth,
};

for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(TABLES)) {
  if (!TABLES[name]) throw new Error(`Unknown table "${name}". Use any of: ${Object.keys(TABLES).join(", ")}.`);
  console.log(`${await TABLES[name]()}\n`);
}
