import assert from "node:assert/strict";
import { createMockedToolkit } from "../../support/mock_routes.ts";
import { createErrorResponse } from "../../support/sandbox.ts";

const HEADER = "x-lark-helpdesk-authorization";
const HELPDESK = { as: "tenant", helpdeskId: "123", helpdeskToken: "ht-secret" };

Deno.test("the helpdesk credential is sent only to helpdesk endpoints", async () => {
  const { call, sent } = createMockedToolkit({}, HELPDESK);
  await call("helpdesk.list_faqs", {});
  await call("lingo.list_repos", {});
  assert.deepEqual(sent.map(({ headers }) => headers[HEADER]), ["MTIzOmh0LXNlY3JldA==", undefined]);
});

Deno.test("a missing, incomplete or invalid helpdesk credential names both settings", async () => {
  const attempts = [[{}, createErrorResponse(154000)], [{ helpdeskId: "123" }, createErrorResponse(154003, 403)], [
    HELPDESK,
    createErrorResponse(154001, 401),
  ]];
  for (const [app, errorResponse] of attempts) {
    const { error } = await createMockedToolkit({ "/faqs": errorResponse }, { as: "tenant", ...app }).call(
      "helpdesk.list_faqs",
      {},
    );
    assert.equal(error.category, "authorization");
    assert.match(error.hint, /FEISHU_HELPDESK_ID and FEISHU_HELPDESK_TOKEN/);
  }
});

Deno.test("other helpdesk errors keep their subtype", async () => {
  const getErrorSubtype = async (errorResponse, app) =>
    (await createMockedToolkit({ "/faqs": errorResponse }, app).call("helpdesk.list_faqs", {})).error.subtype;
  assert.equal(await getErrorSubtype(createErrorResponse(99991672), { as: "tenant" }), "missing_app_scope");
  assert.equal(await getErrorSubtype(createErrorResponse(154004, 404), HELPDESK), "not_found");
});

Deno.test("a response without faq is an error", async () => {
  assert.match(
    (await createMockedToolkit({}, HELPDESK).call("helpdesk.get_faq", { faq: "1" })).error.message,
    /response has no faq/,
  );
});
