/**
 * Serves a QR code that does not fit in the terminal as a page on loopback.
 * @module
 */
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { html, raw } from "hono/html";
import { createRandomSecret } from "../../auth/client/pkce.ts";
import { createLanguageTranslator, renderPage } from "../../auth/pages/layout.ts";
import type { Language } from "../../declaration/tools.ts";
import { isTimingSafeEqual } from "../../utils/digest.ts";
import { renderSVG } from "./libraries.ts";

/** What the page shows. */
export interface QrPage {
  url: string;
  instruction: string;
  language: Language;
}

function renderQrPage({ url, instruction, language }: QrPage): Response {
  const translate = createLanguageTranslator(language);
  // The SVG has only the code's geometry, and none of the URL's text.
  const image = raw(renderSVG(url, { ecc: "L", border: 4 }).replace("<svg ", '<svg width="100%" height="420" '));
  const linkText = translate("不扫码，在此浏览器中继续", "Continue in this browser instead");
  const body = html`
    <p>${instruction}</p>
    <p>${image}</p>
    <p><a href="${url}">${linkText}</a></p>
  `;
  return renderPage({ translate, title: translate("请用飞书扫码", "Scan with Feishu or Lark"), body });
}

/** Serves `page` until `signal` aborts, and returns its URL. The path is secret, because the link creates an app. */
export async function serveQrPage(page: QrPage, signal: AbortSignal): Promise<string> {
  const path = `/${createRandomSecret()}`;
  const server = createAdaptorServer({
    fetch: ({ url }: Request) =>
      isTimingSafeEqual(new URL(url).pathname, path) ? renderQrPage(page) : new Response(null, { status: 404 }),
    overrideGlobalObjects: false,
  }) as Server;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  // A browser's idle connection would prevent the process from exiting.
  const closeServer = (): void => server.close().closeAllConnections();
  if (signal.aborted) closeServer();
  else signal.addEventListener("abort", closeServer);
  return `http://127.0.0.1:${port}${path}`;
}
