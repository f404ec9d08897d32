import assert from "node:assert/strict";
import { html } from "hono/html";
import { renderChanges } from "../../src/auth/pages/changes.ts";
import { createLanguageTranslator } from "../../src/auth/pages/layout.ts";
import { renderMarkdown } from "../../src/auth/pages/markdown.ts";

const translate = createLanguageTranslator("en");
const renderSource = (source) => String(html`${renderMarkdown(source, translate)}`);

Deno.test("the source is expanded if the rendering omits part of it", () => {
  const sources = [
    "Hi <!-- secret -->",
    '[a](https://a.test "secret")',
    '<b title="secret">a</b>',
  ];
  for (const source of sources) assert.match(renderSource(source), /<details open>.*secret/s);
  assert.match(renderSource("- [x] **Hi** & [a](https://a.test)"), /<details>/);
  assert.equal(renderSource("1 < 2\n\nBye"), "1 &lt; 2\n\nBye");
});

Deno.test("links and images are text, with their real URL", () => {
  const markup = renderSource(
    '![chart](https://a.test/x.png) [docs](javascript:alert("x")) [shop](https://аpple.test)',
  );
  assert.doesNotMatch(markup, /<(a|img)\b|href=|src=/);
  assert.match(
    markup,
    /chart <bdi class="url">https:\/\/a.test\/x.png<.*javascript:alert\(&quot;x.*\(xn--pple-43d.test\)/,
  );
});

Deno.test("a URL with user info shows its real host", () => {
  assert.match(renderSource("[docs](https://docs.test@other.test/)"), /\(other\.test\)<\/bdi>/);
});

Deno.test("a diff contains both texts whole", () => {
  const text = "第一段 one two three four five six seven eight nine ten eleven twelve.\n";
  const pairs = [[text + text, `Start ${text}${text.replace("two", "2")}End`], [text, "Unrelated"], [text, text]];
  for (const [before, after] of pairs) {
    const markup = String(renderChanges([{ subject: "", before, after }], translate)[0]);
    const removeElements = (tag) => markup.replace(new RegExp(`<${tag}>[^<]*`, "g"), "").replace(/<[^>]*>/g, "");
    assert.deepEqual([removeElements("ins"), removeElements("del")], [before, after]);
  }
});
