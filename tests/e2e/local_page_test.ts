import assert from "node:assert/strict";
import { CHROMIUM_PATH, launchChromium, saveScreenshot } from "../support/chromium.ts";
import { CLIENTS, connectOverHttp, TOKEN, UNSANITIZED } from "../support/hosts.ts";
import { approveInChromium, createLocalFixture } from "../support/local_approval.ts";
import { startServer } from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";

const TEST_OPTIONS = { ...UNSANITIZED, ignore: !CHROMIUM_PATH || Deno.build.os === "windows" };
const MESSAGE = `## 周报 Weekly report

**Shipped** the \`v2\` API, see [https://docs.example](https://other.test/path)

- [x] 联调完成
- [ ] Release <script>alert(1)</script>

| 项目 | Owner |
| --- | --- |
| 星辰 | 张三 |

> Due on Friday`;

Deno.test("official clients without elicitation read, and write once the page is approved", TEST_OPTIONS, async (t) => {
  await using browser = await launchChromium();
  await using fixture = await createLocalFixture({ MCP_AUTH_TOKEN: TOKEN });
  const { cliPath, env, tenant } = fixture;
  await using server = await startServer("node", [cliPath, "serve"], env);

  async function connectClient(kind, transport) {
    if (transport === "HTTP") return await connectOverHttp(kind, server.url);
    const client = CLIENTS[kind].create();
    await client.connect(new CLIENTS[kind].Stdio({ command: "node", args: [cliPath, "stdio"], env, stderr: "ignore" }));
    return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
  }

  for (const kind of Object.keys(CLIENTS)) {
    for (const transport of ["stdio", "HTTP"]) {
      const text = `${kind} over ${transport}`;
      await t.step(text, async () => {
        const index = fixture.listUrls().length;
        await using client = await connectClient(kind, transport);
        assert.equal(readResult(await client.callTool({ name: "im_list_chats" })).data.items[0].name, "项目群");
        const call = client.callTool({ name: "im_send_message", arguments: { to: "项目群", text } });
        await approveInChromium(browser, await fixture.waitForUrl(index), text);
        assert.ok(readResult(await call).data.message_id);
        assert.equal(tenant.listSentMessages().length, index + 1);
      });
    }
  }
});

Deno.test("the page renders a batch in the configured language, and loads nothing", TEST_OPTIONS, async () => {
  await using browser = await launchChromium();
  for (const [language, locale, declineLabel] of [["zh", "en-US", "拒绝"], ["en", "zh-CN", "Decline"]]) {
    await using fixture = await createLocalFixture({
      FEISHU_LANGUAGE: language,
      FEISHU_WRITE_TOOLS: "*",
      FEISHU_TOOLS: "*",
      FEISHU_MAX_RISK: "high-risk-write",
    });
    const callTool = async (name, args) => {
      const { stdout } = await fixture.startCli(["call", name, JSON.stringify(args)], { FEISHU_APPROVAL: "host" });
      return JSON.parse(stdout);
    };
    const paragraph = "The vendor delivers the first batch on Monday, and the rest within two weeks. 验收由张三负责。";
    const { document_id: document } = await callTool("docx.create_document", { title: "Plan", markdown: paragraph });
    const { url: spreadsheet } = await callTool("sheets.create_spreadsheet", {
      title: "预算",
      rows: [["项目", "金额"], ["星辰", "1200"]],
    });
    const calls = [
      { tool: "im.send_message", arguments: { to: "项目群", text: MESSAGE } },
      { tool: "docx.replace_text", arguments: { document, find: "Monday", replace: "Friday" } },
      {
        tool: "sheets.write_range",
        arguments: { spreadsheet, range: "A2:B2", rows: [["星辰科技", "12"]], overwrite: true },
      },
    ];
    const call = fixture.startCli(["call", "feishu.run_batch", JSON.stringify({ calls })]);
    const url = await Promise.race([fixture.waitForUrl(), call.then(({ stdout }) => assert.fail(stdout))]);
    await using page = await browser.newPage({ locale });
    const response = await page.goto(url);
    assert.match(
      response.headers()["content-security-policy"],
      /^default-src 'none'; style-src 'nonce-.*form-action 'self'$/,
    );
    for (const width of [375, 1100]) {
      await page.setViewportSize({ width, height: 760 });
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
      const [headingBox, tableBox] = await Promise.all(
        [".heading", ".markdown table"].map((selector) => page.locator(selector).boundingBox()),
      );
      assert.deepEqual([tableBox.x, tableBox.y > headingBox.y + headingBox.height], [headingBox.x, true]);
      await saveScreenshot(page, `local-${language}-${width}`);
    }
    const readTexts = (selector) => page.locator(selector).allTextContents();
    assert.equal(await page.locator("img, script, a").count(), 0);
    assert.equal(await page.locator("ol > li > section").count(), 3);
    assert.deepEqual(await readTexts(".markdown strong"), ["Shipped"]);
    assert.equal((await readTexts(".url"))[0], "https://other.test/path");
    assert.deepEqual(await readTexts(".diff del, .diff ins"), ["Monday", "Friday"]);
    assert.deepEqual(await readTexts(".changes ins"), ["星辰科技", "12"]);
    await page.getByRole("button", { name: declineLabel }).click();
    assert.equal(JSON.parse((await call).stdout).error.subtype, "declined");
  }
});
