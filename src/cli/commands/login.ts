import process from "node:process";
import { feishuFromEnv } from "../../../profiles/feishu/app.ts";
import { appScopesProbe } from "../../../profiles/feishu/checks.ts";
import { createRandomSecret } from "../../auth/client/pkce.ts";
import { type DevicePrompt, type OAuthClient, SignInError, type Tokens } from "../../auth/client/oauth.ts";
import { ToolError } from "../../core/errors.ts";
import { createRangeParser, type Env, readSetting } from "../../core/settings.ts";
import { startListener } from "../../host/listen.ts";
import { applyLoginDefaults, readVariable } from "../variables.ts";
import { createRedirect, renderNoticePage } from "../../auth/pages/layout.ts";
import { createLocalLoginContext, type LocalLoginContext } from "../local_login.ts";
import { getScopeRequirements } from "../../host/sign_in.ts";
import { type Command, EXIT_CODES, sanitizeForTerminal } from "../invocation.ts";
import { findBrowserCommand, launchBrowser } from "../browser.ts";
import { runProbe } from "./doctor.ts";
import { getReportLanguage, selectText } from "../language.ts";
import { printLoginStatus, printReport } from "./status.ts";

const DEFAULT_PORT = 8765;
const LOGIN_TIMEOUT_MINUTES = 10;

/** One sign-in. It makes several authorization requests if its scopes exceed the limit for one. */
export interface LoginFlow {
  oauth: OAuthClient;
  initialScopes: string[];
  /** Stores `tokens`. Returns the scopes of the next authorization request, or undefined if none remain. */
  saveTokens(tokens: Tokens, requestedScopes: string[]): Promise<string[] | undefined>;
}

function showDevicePrompt({ url, userCode }: DevicePrompt, env: Env, browserCommand?: string[]): void {
  const instruction = selectText({
    en: `On any device, open this link, and check that it shows the code ${userCode}:`,
    zh: `请在任意设备上打开此链接，并核对验证码为 ${userCode}：`,
  }, getReportLanguage(env));
  console.error(sanitizeForTerminal(`${instruction}\n\n  ${url}\n`));
  if (browserCommand) launchBrowser(browserCommand, url);
}

export async function signInWithDevice(
  { oauth, initialScopes, saveTokens }: LoginFlow,
  showPrompt: (prompt: DevicePrompt) => void,
): Promise<void> {
  let scopes: string[] | undefined = initialScopes;
  while (scopes) scopes = await saveTokens(await oauth.runDeviceFlow(scopes, showPrompt), scopes);
}

async function signInWithBrowser(
  { oauth, initialScopes, saveTokens }: LoginFlow,
  { port, browserCommand }: { port: number; browserCommand?: string[] },
): Promise<void> {
  let pendingAuthorization: { state: string; verifier: string; scopes: string[] } | undefined;
  // Resolves with the error, or with undefined on success.
  const { promise: completion, resolve: completeLogin } = Promise.withResolvers<unknown>();

  /** Returns the URL of a new authorization request for `scopes`. */
  function beginAuthorization(scopes: string[]): Promise<string> {
    pendingAuthorization = { state: createRandomSecret(), verifier: createRandomSecret(), scopes };
    return oauth.buildAuthorizeUrl({ redirectUri, ...pendingAuthorization }, pendingAuthorization.state, scopes);
  }

  async function handleCallback(request: Request): Promise<Response> {
    const query = new URL(request.url).searchParams;
    const code = query.get("code");
    const authorization = pendingAuthorization;
    // Any site can send the browser to this URL, so a request with the wrong `state` must not end the login.
    if (!authorization || query.get("state") !== authorization.state) {
      return renderNoticePage(request, "invalidRequest");
    }
    pendingAuthorization = undefined;
    try {
      if (!code) throw new SignInError("The sign-in was rejected in the browser.", "invalid_grant");
      const tokens = await oauth.exchangeCode({ redirectUri, ...authorization }, code);
      const nextScopes = await saveTokens(tokens, authorization.scopes);
      if (nextScopes) return createRedirect(await beginAuthorization(nextScopes));
      completeLogin(undefined);
      return renderNoticePage(request, "signedIn");
    } catch (error) {
      completeLogin(error);
      return code
        ? renderNoticePage(request, "signInFailed", { detail: (error as Error).message })
        : renderNoticePage(request, "signInCancelled");
    }
  }

  const server = await startListener(async (request) => {
    const response = await handleCallback(request);
    // A keep-alive connection would prevent the process from exiting.
    response.headers.set("connection", "close");
    return response;
  }, { hostname: "127.0.0.1", port, errorHint: "Choose another port with --port, or use --device." });
  const redirectUri = `http://localhost:${server.port}/callback`;
  const url = await beginAuthorization(initialScopes);
  console.error(`Open this link to sign in:\n\n  ${url}\n
The app's security settings must list the redirect URL ${redirectUri}; --device needs none.
If Feishu shows error 20027, the app lacks a scope: run \`feishu-tools doctor\`.\n`);
  if (browserCommand) launchBrowser(browserCommand, url);
  const timer = setTimeout(
    () =>
      completeLogin(new SignInError(`The sign-in timed out after ${LOGIN_TIMEOUT_MINUTES} minutes.`, "invalid_grant")),
    LOGIN_TIMEOUT_MINUTES * 60_000,
  );
  const error = await completion;
  clearTimeout(timer);
  server.close();
  if (error) throw error;
}

/**
 * Creates a sign-in that requests `scopes`, and stores its tokens in `context`. Those in `grantedScopes` are requested
 * last, so that a sign-in that was interrupted between two authorizations does not repeat the first.
 */
export function createLoginFlow(
  { oauth, logins, owner }: LocalLoginContext,
  scopes: string[],
  grantedScopes: string[] = [],
): LoginFlow {
  let remainingScopes = [...new Set([...scopes.filter((scope) => !grantedScopes.includes(scope)), ...scopes])];
  return {
    oauth,
    initialScopes: oauth.selectScopeBatch(remainingScopes),
    async saveTokens(tokens, requestedScopes) {
      await logins.saveLogin(owner, await oauth.fetchUser(tokens.accessToken), tokens);
      remainingScopes = remainingScopes.filter((scope) =>
        !requestedScopes.includes(scope) && !tokens.scopes.includes(scope)
      );
      return remainingScopes.length > 0 ? oauth.selectScopeBatch(remainingScopes) : undefined;
    },
  };
}

/** Lists the app's scopes only if an aggregate scope would save an authorization, because the app may lack it. */
async function selectLoginScopes(env: Env): Promise<string[]> {
  const app = feishuFromEnv(applyLoginDefaults(env));
  const { selectSignInScopes } = await getScopeRequirements(app);
  const narrowScopes = selectSignInScopes([]);
  if (selectSignInScopes().length === narrowScopes.length) return narrowScopes;
  const appScopes = await runProbe(app, appScopesProbe).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
  });
  return selectSignInScopes(appScopes?.user ?? []);
}

export const runLogin: Command = async ({ env, device, port, "no-browser": noBrowser }) => {
  const context = createLocalLoginContext(env);
  const { logins, owner } = context;
  // The app of a profile has no redirect URL unless the user added one, which `--port` indicates.
  const usesDeviceFlow = device || (readVariable(env, "FEISHU_PROFILE") && port === undefined);
  // Fail on an unreadable login file before the user signs in.
  const stored = await logins.readLogin(owner);
  const flow = createLoginFlow(context, await selectLoginScopes(env), stored?.scopes);
  const browserCommand = !noBrowser && !device && process.stderr.isTTY ? findBrowserCommand(env) : undefined;
  try {
    await (usesDeviceFlow
      ? signInWithDevice(flow, (prompt) => showDevicePrompt(prompt, env, browserCommand))
      : signInWithBrowser(flow, {
        port: readSetting("--port", port, createRangeParser(0, 65535)) ?? DEFAULT_PORT,
        browserCommand,
      }));
  } catch (error) {
    if (!(error instanceof SignInError)) throw error;
    console.error(sanitizeForTerminal(error.message));
    return EXIT_CODES.failed;
  }
  const hasAllScopes = await printLoginStatus(env, context, (await logins.readLogin(owner))!);
  if (!readVariable(env, "FEISHU_USER_ACCESS_TOKEN")) {
    printReport(env, {
      en: "Restart any running server to use this login.",
      zh: "请重启正在运行的客户端或服务器，以使用此登录。",
    });
  }
  return hasAllScopes ? EXIT_CODES.done : EXIT_CODES.partial;
};
