import process from "node:process";
import type { Env } from "../core/settings.ts";

const CHECK_INTERVAL_MS = 1000;

/**
 * Ends a finished command that may have had a long connection, once its output is written. The standard `WebSocket`
 * cannot be aborted, so a peer that never answers the closing handshake would keep the process alive. The timer is
 * unreferenced, so it does not delay a normal exit.
 */
export function scheduleForcedExit(env: Env): void {
  if (String(env.FEISHU_EVENTS).trim().toLowerCase() !== "websocket") return;
  setInterval(() => {
    if (!process.stdout.writableLength && !process.stderr.writableLength) process.exit();
  }, CHECK_INTERVAL_MS).unref();
}
