import { findProgram } from "./oauth.ts";

/** Undefined if Chromium is not installed. */
export const CHROMIUM_PATH = Deno.env.get("CHROMIUM") ?? findProgram("chromium", "chromium-browser", "google-chrome");
const SCREENSHOT_DIRECTORY = Deno.env.get("SCREENSHOTS");
const HOST_RULES = "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

/** Launches a browser that can reach only loopback, which is also the address of every `*.test` host. */
export async function launchChromium() {
  const args = ["--disable-gpu", "--disable-quic", `--host-resolver-rules=${HOST_RULES}`];
  return await (await import("playwright-core")).chromium.launch({ executablePath: CHROMIUM_PATH, args });
}

/** Writes a screenshot to the directory in `SCREENSHOTS`, if that is set. */
export async function saveScreenshot(page, name) {
  if (SCREENSHOT_DIRECTORY) await page.screenshot({ path: `${SCREENSHOT_DIRECTORY}/${name}.png`, fullPage: true });
}
