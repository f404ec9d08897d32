import { AuthorizationError, CimdFetchError } from "@cloudflare/workers-oauth-provider";
import type { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { Hono as Router } from "hono/tiny";
import { SignInError } from "../client/oauth.ts";
import { createRedirect, renderNoticePage } from "../pages/layout.ts";
import {
  APPROVAL_STATE_PREFIX,
  beginSignIn,
  handleApprovalCallback,
  showApproval,
  SIGN_IN_PATH,
  submitDecision,
} from "./approve.ts";
import { handleConsentCallback, showConsent, submitConsent } from "./connect.ts";
import { type OAuthServerContext, TenantMismatchError } from "./flow.ts";

const MAX_FORM_BYTES = 4096;
const APPROVAL_PATH = "/approve/:ticket{[0-9a-f]+}";

function renderErrorPage(request: Request, error: Error): Response {
  if (error instanceof TenantMismatchError) {
    return renderNoticePage(request, "tenantMismatch", { detail: error.tenant });
  }
  if (error instanceof SignInError) return renderNoticePage(request, "signInFailed", { detail: error.message });
  if (error instanceof CimdFetchError) return renderNoticePage(request, "clientUnverified");
  if (error instanceof AuthorizationError) {
    // The provider sets `redirectTo` only after validating it against the client's registered redirect URIs.
    if (error.redirectTo) return createRedirect(error.redirectTo);
    return renderNoticePage(request, "invalidRequest", { detail: error.description });
  }
  console.error(error);
  return renderNoticePage(request, "internalError");
}

/** Creates the router for the HTML pages and the OAuth callback. */
export function createPageRouter(context: OAuthServerContext): Hono {
  const router = new Router();
  router.on(
    "POST",
    ["/authorize", APPROVAL_PATH],
    bodyLimit({
      maxSize: MAX_FORM_BYTES,
      onError: (c) => c.text(`The request body exceeds ${MAX_FORM_BYTES} bytes.`, 413),
    }),
    async (c, next) => {
      const requestOrigin = c.req.header("origin") ?? context.origin;
      return requestOrigin === context.origin ? await next() : renderNoticePage(c.req.raw, "invalidRequest");
    },
  );
  router.get("/", (c) => renderNoticePage(c.req.raw, "home", { detail: `${context.origin}/mcp` }));
  router.get("/authorize", (c) => showConsent(context, c.req.raw));
  router.post("/authorize", (c) => submitConsent(context, c.req.raw));
  router.get(SIGN_IN_PATH, () => beginSignIn(context));
  router.get("/callback", (c) => {
    const isApproval = c.req.query("state")?.startsWith(APPROVAL_STATE_PREFIX);
    return isApproval ? handleApprovalCallback(context, c.req.raw) : handleConsentCallback(context, c.req.raw);
  });
  router.get(APPROVAL_PATH, (c) => showApproval(context, c.req.raw, c.req.param("ticket")));
  router.post(APPROVAL_PATH, (c) => submitDecision(context, c.req.raw, c.req.param("ticket")));
  router.onError((error, c) => renderErrorPage(c.req.raw, error));
  return router;
}
