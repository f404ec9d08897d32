/**
 * A `--import` preload for Node. It resolves names from `MOCK_ADDRESSES`, and sends every `node:https` request to the
 * loopback port `MOCK_PORT`, so that none leaves the machine.
 */
import dns from "node:dns/promises";
import https from "node:https";
import { syncBuiltinESMExports } from "node:module";
import process from "node:process";

const { request } = https;
const addresses = JSON.parse(process.env.MOCK_ADDRESSES);
dns.lookup = (hostname) => Promise.resolve([{ address: addresses[hostname] }]);
https.request = (options, onResponse) =>
  request({ ...options, host: "127.0.0.1", port: process.env.MOCK_PORT }, onResponse);
syncBuiltinESMExports();
