import assert from "node:assert/strict";
import { renderApprovalPage } from "../../src/auth/pages/approval.ts";
import { serveAppProviders } from "../support/app_access.ts";
import { CHROMIUM_PATH, launchChromium, saveScreenshot } from "../support/chromium.ts";
import { createModernRequest, serveOnLoopback, UNSANITIZED } from "../support/hosts.ts";
import {
  beginSignIn,
  connectWithOAuth,
  createOAuthProvider,
  finishSignIn,
  serveTenant,
  signInClient,
  startDeployment,
} from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";

const TEST_OPTIONS = { ...UNSANITIZED, ignore: !CHROMIUM_PATH };
const BROWSER_PROFILES = [
  { locale: "zh-CN", viewport: { width: 390, height: 760 }, labels: ["允许并登录", "批准", "已批准"] },
  {
    locale: "en-US",
    viewport: { width: 900, height: 760 },
    colorScheme: "dark",
    labels: ["Allow and sign in", "Approve", "Approved"],
  },
];

/** Creates the question for a batch with a list, short and long changes, a note, and two risk levels. */
function createMixedQuestion(language) {
  const translate = (chinese, english) => language === "zh" ? chinese : english;
  const createTerms = (risk) => [
    {
      label: translate("执行身份", "Acts as"),
      values: [translate("你本人（当前登录用户）", "You, the signed-in user")],
    },
    { label: translate("风险", "Risk"), values: [risk] },
  ];
  const paragraph = translate("本季度的交付计划已与客户确认。", "The customer has confirmed this quarter's plan. ")
    .repeat(4);
  const update = {
    action: translate("更新记录", "Update records"),
    risk: "write",
    details: [
      { label: translate("多维表格", "Base"), values: ["销售管理"] },
      { label: translate("通知", "Notify"), values: Array.from({ length: 12 }, (_, index) => `同事${index + 1}`) },
    ],
    changes: [
      { subject: "星辰科技 · 金额", before: "120000", after: "12" },
      { subject: "星辰科技 · 备注", before: paragraph, after: `${paragraph}\n<b>2027-03-05</b>` },
    ],
    notes: [translate("共 35 项变更，仅显示前 2 项。", "35 changes in all. Only the first 2 are shown.")],
    terms: createTerms(translate("普通写入", "Ordinary write")),
  };
  const deletion = {
    action: translate("删除数据表", "Delete a table"),
    risk: "high-risk-write",
    details: [{ label: translate("数据表", "Table"), values: ["订单"] }],
    changes: [],
    notes: [],
    terms: createTerms(translate("高风险", "High risk")),
  };
  const heading = translate("是否允许在飞书中执行以下 2 项操作？", "Allow these 2 actions in Feishu?");
  return { language, heading, risk: "high-risk-write", previews: [update, deletion] };
}

Deno.test("in Chromium, a user connects a client and approves its writes", TEST_OPTIONS, async (t) => {
  await using tenant = serveTenant();
  const settings = { FEISHU_WRITE_TOOLS: "im.send_message im.recall_message", FEISHU_MAX_RISK: "high-risk-write" };
  await using clientSite = serveOnLoopback(() => new Response("Back at the client"));
  await using browser = await launchChromium();

  for (const { labels: [allowLabel, approveLabel, approvedHeading], ...pageOptions } of BROWSER_PROFILES) {
    await t.step(pageOptions.locale, async () => {
      const language = pageOptions.locale.slice(0, 2);
      await using server = await startDeployment("workerd", tenant, { ...settings, FEISHU_LANGUAGE: language });
      const page = await browser.newPage(pageOptions);
      const clickButton = (name) => page.getByRole("button", { name, exact: true }).click();
      const takeScreenshot = (name) => saveScreenshot(page, `${name}-${pageOptions.locale}`);
      const assertNoOverflow = async () =>
        assert.equal(await page.evaluate("document.documentElement.scrollWidth"), pageOptions.viewport.width);
      const provider = createOAuthProvider("Notes <img src=x>");
      provider.redirectUrl = provider.clientMetadata.redirect_uris[0] = `${clientSite.origin}/back`;
      await page.goto(String((await beginSignIn("sdk 1", server.url, provider)).saved.authorizeUrl));
      assert.match(await page.title(), /Notes <img src=x>/);
      await takeScreenshot("consent");
      await page.locator("[name=write]").check();
      await clickButton(allowLabel);
      await clickButton("陈静");
      await page.waitForURL(`${clientSite.origin}/**`);
      await finishSignIn("sdk 1", server.url, provider, new URL(page.url()).searchParams);
      await using client = await connectWithOAuth("sdk 1", server.url, provider);

      async function callWithApproval(name, args, { completeSignIn, expectedTexts = [] } = {}) {
        const callTool = async () => readResult(await client.callTool({ name, arguments: args })).data;
        await page.goto((await callTool()).approval_url);
        await completeSignIn?.();
        await page.getByRole("button", { name: approveLabel }).waitFor();
        assert.equal(await page.locator("img, script").count(), 0);
        const shownText = await page.locator("main").innerText();
        assert.deepEqual(expectedTexts.filter((text) => !shownText.includes(text)), []);
        await assertNoOverflow();
        await takeScreenshot(name);
        await clickButton(approveLabel);
        await page.getByRole("heading", { name: approvedHeading }).waitFor();
        await takeScreenshot("approved");
        return await callTool();
      }
      const text = `${"周报已更新，请大家查看。".repeat(20)}\n\n${"x".repeat(150)}\n<script>alert(1)</script>`;
      const { message_id } = await callWithApproval(
        "im_send_message",
        { to: "项目群", text },
        { completeSignIn: () => clickButton("陈静"), expectedTexts: ["项目群", text] },
      );
      assert.equal((await callWithApproval("im_recall_message", { message: message_id })).acted_as, "user");
      assert.equal(tenant.sandbox.chats.messages.find((message) => message.message_id === message_id).deleted, true);

      const names = ["张三", "李四", "项目群"];
      const calls = names.map((to) => ({
        tool: "im_send_message",
        arguments: { to, text: `${to}：请在周五前提交周报。` },
      }));
      const expectedTexts = ["3. ", ...calls.map((call) => call.arguments.text)];
      assert.equal((await callWithApproval("feishu_run_batch", { calls }, { expectedTexts })).done, 3);

      const approval = { question: createMixedQuestion(language), expiresAt: Date.now() + 600_000 };
      await page.setContent(await renderApprovalPage(approval, { userName: "陈静", csrfToken: "" }).text());
      await takeScreenshot("changes");
      await assertNoOverflow();
      const [{ changes, details }] = approval.question.previews;
      assert.deepEqual(await page.locator("del").allTextContents(), [changes[0].before]);
      assert.deepEqual(await page.locator("ins").allTextContents(), [changes[0].after, "\n<b>2027-03-05</b>"]);
      assert.deepEqual(await page.locator(".values li").allTextContents(), details[1].values);
      // The identity is common to both calls, and the risk is not.
      assert.deepEqual(
        [await page.locator("section .terms dd").count(), await page.locator("div > .terms dd").count()],
        [2, 1],
      );
    });
  }
});

const EXPECTED_CONSENT_SECTIONS = {
  "zh-CN": [
    "飞书，以你的身份 可以读取 消息与群组 可以修改 消息与群组",
    "飞书，以应用的身份 可以读取 消息与群组、主数据 可以修改 消息与群组",
    "企业微信，以应用的身份 可以读取 客户 可以修改 消息",
    "挂载的服务 crm，使用本服务器的凭据 可以读取 它已启用的工具 可以修改 它已启用的工具",
  ],
  "en-US": [
    "Feishu, as you May read messages and groups May change messages and groups",
    "Feishu, as the app May read messages and groups, master data May change messages and groups",
    "WeCom, as the app May read customers May change messages",
    "The mounted server crm, with this server's credentials May read its enabled tools May change its enabled tools",
  ],
};

Deno.test(
  "in Chromium, the consent page shows every platform and mount, with nothing selected",
  TEST_OPTIONS,
  async () => {
    await using tenant = serveTenant();
    await using providers = serveAppProviders();
    await using server = await startDeployment("workerd", tenant, { ...providers.env, MCP_APP_ACCESS: "ou_chenjing" });
    await using clientSite = serveOnLoopback(() => new Response("Back at the client"));
    await using browser = await launchChromium();
    for (const { labels: [allowLabel], ...pageOptions } of BROWSER_PROFILES) {
      const page = await browser.newPage(pageOptions);
      const provider = createOAuthProvider();
      provider.redirectUrl = provider.clientMetadata.redirect_uris[0] = `${clientSite.origin}/back`;
      await page.goto(String((await beginSignIn("sdk 1", server.url, provider)).saved.authorizeUrl));
      await saveScreenshot(page, `app-consent-${pageOptions.locale}`);
      const sections = (await page.locator("section").allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
      assert.deepEqual(sections, EXPECTED_CONSENT_SECTIONS[pageOptions.locale]);
      assert.deepEqual([await page.getByRole("checkbox").count(), await page.locator(":checked").count()], [4, 0]);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), pageOptions.viewport.width);

      await page.getByLabel(/crm/).check();
      for (const name of [allowLabel, "陈静"]) await page.getByRole("button", { name, exact: true }).click();
      await page.waitForURL(`${clientSite.origin}/**`);
      await finishSignIn("sdk 1", server.url, provider, new URL(page.url()).searchParams);
      await using client = await connectWithOAuth("sdk 1", server.url, provider);
      assert.deepEqual((await client.listTools()).tools.map(({ name }) => name), ["im_list_chats", "crm_find"]);
    }
  },
);

Deno.test("in Chromium, only a page on an allowed origin completes an MCP call", TEST_OPTIONS, async () => {
  await using tenant = serveTenant();
  await using server = await startDeployment("workerd", tenant, { MCP_ALLOWED_ORIGINS: "app.test" });
  await using site = serveOnLoopback(() => new Response("A web client"));
  await using browser = await launchChromium();
  const page = await browser.newPage();
  const fetchInPage = (url, init) =>
    page.evaluate(async ([url, init]) => {
      const response = await fetch(url, init);
      return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.json() };
    }, [url, init]);
  const authorization = `Bearer ${(await signInClient(server.url, "ou_chenjing")).saved.tokens.access_token}`;
  const request = createModernRequest(server.url, "tools/call", { name: "im_list_chats" }, { authorization });
  const call = { method: "POST", headers: Object.fromEntries(request.headers), body: await request.text() };

  await page.goto(site.origin.replace("127.0.0.1", "app.test"));
  const challenge = await fetchInPage(server.url, { ...call, headers: { ...call.headers, authorization: "" } });
  assert.equal(challenge.status, 401);
  // The protocol header makes the browser send a preflight request for the metadata too.
  const fetchMetadata = async (url) =>
    (await fetchInPage(url, { headers: { "mcp-protocol-version": "2026-07-28" } })).body;
  const resource = await fetchMetadata(/resource_metadata="(.+?)"/.exec(challenge.headers["www-authenticate"])[1]);
  const issuer = await fetchMetadata(`${resource.authorization_servers[0]}/.well-known/oauth-authorization-server`);
  const registration = await fetchInPage(issuer.registration_endpoint, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(createOAuthProvider().clientMetadata),
  });
  assert.equal(registration.status, 201);
  assert.equal(readResult((await fetchInPage(server.url, call)).body.result).data.items[0].name, "项目群");

  const requestCount = tenant.sandbox.requests.length;
  await page.goto(site.origin.replace("127.0.0.1", "other.test"));
  await assert.rejects(fetchInPage(server.url, call), /Failed to fetch/);
  assert.equal(tenant.sandbox.requests.length, requestCount);
});
