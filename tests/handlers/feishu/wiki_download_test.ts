import assert from "node:assert/strict";
import {
  createLinkRun,
  createSheetBlock,
  createStyledRun,
  createTextBlock,
} from "../../../src/sandbox/feishu/documents/drafts.ts";
import { createLocalFiles, PNG } from "../../support/local_files.ts";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";
import { addAsset, addPage, getPageUrl, readTree } from "../../support/wikis.ts";

function testDownload(name, run, options = {}) {
  Deno.test(name, async () => {
    using local = createLocalFiles();
    const mock = { intercept: undefined };
    const intercept = (url) => mock.intercept?.(url);
    await using agent = await connectTestClient({ fileSystem: local.fileSystem, intercept, ...options });
    const root = addPage(agent.sandbox, "Root");
    await run({
      agent,
      sandbox: agent.sandbox,
      local,
      root,
      mock,
      download: () => agent.call("wiki.download_pages", { wiki: getPageUrl(root), directory: "out" }),
      readText: (path) => String(readTree(local.getPath("out")).get(path)),
      listPaths: () => [...readTree(local.getPath("out")).keys()],
    });
  });
}

const appendBlocks = ({ documents }, { token }, ...drafts) => documents.all.get(token).insert(token, -1, drafts);

testDownload(
  "links to pages and assets become relative, and code stays as it is",
  async ({ sandbox, root, download, readText, listPaths }) => {
    const child = addPage(sandbox, "C# (50%)", { parent: root });
    const code = `[x](${getPageUrl(child)})`;
    appendBlocks(
      sandbox,
      root,
      createTextBlock(createLinkRun("down", `${getPageUrl(child)}?from=a#part`)),
      createTextBlock(createStyledRun(code, { inline_code: true })),
    );
    appendBlocks(
      sandbox,
      child,
      createTextBlock({ mention_doc: { token: root.token, title: "Root" } }),
      createTextBlock(createLinkRun("out", "https://example.feishu.cn/wiki/wikcnExpenses")),
      {
        block_type: 24,
        grid: {},
        childDrafts: [{ block_type: 25, grid_column: {}, childDrafts: [createTextBlock("column")] }],
      },
      createSheetBlock("sht_1"),
    );
    const image = addAsset(sandbox, child, { type: "image/jpeg" });
    const attachment = addAsset(sandbox, child, { name: "../a b.pdf" });
    const { data, tips } = await download();
    assert.deepEqual([data.pages, data.assets], [2, 2]);
    assert.match(tips, /Embedded sheets.*left out \(1\)/);
    assert.deepEqual(listPaths(), [
      "Root.md",
      "Root/C# (50%).md",
      `assets/${image}.jpeg`,
      `assets/${attachment}-_._a b.pdf`,
    ]);
    assert.deepEqual(readText("Root.md").split("\n\n").slice(0, -1), [
      "# Root",
      "[down](Root/C%23%20\\(50%25\\).md)",
      `\`${code}\``,
    ]);
    assert.deepEqual(readText("Root/C# (50%).md").split("\n\n").slice(1, -1), [
      "[Root](../Root.md)",
      "[out](https://example.feishu.cn/wiki/wikcnExpenses)",
      "column",
      `[embedded sheet sht_1](${getPageUrl(child)})`,
      `![image](../assets/${image}.jpeg)`,
      `[../a b.pdf](../assets/${attachment}-_._a%20b.pdf)`,
    ]);
  },
);

testDownload(
  "every title gets its own portable path inside the directory",
  async ({ sandbox, local, root, download }) => {
    const titles = [
      "..",
      "../../x",
      "/etc/x",
      "a\\b",
      "CON",
      "nul.txt",
      "x.",
      "",
      " ",
      ".git",
      "a:b?",
      "a\nb",
      "长".repeat(300),
      `${"长".repeat(300)}2`,
      "Plan",
      "plan",
      "Plan",
      "Plan.md",
      "é",
      "e\u0301",
      "ß",
      "SS",
    ];
    root.title = "Assets";
    for (const title of titles) addPage(sandbox, "child", { parent: addPage(sandbox, title, { parent: root }) });
    let parent = root;
    for (let depth = 0; depth < 30; depth++) parent = addPage(sandbox, "深".repeat(60), { parent });
    const pageCount = titles.length * 2 + 31;
    assert.equal((await download()).data.pages, pageCount);
    const paths = [...readTree(local.root).keys()];
    assert.equal(new Set(paths.map((path) => path.normalize().toUpperCase())).size, pageCount);
    for (const path of paths) {
      assert.match(path, /^home\/out\/Assets-wikcn/);
      assert.ok(Buffer.byteLength(path) < 800);
      assert.doesNotMatch(path, /[\\:?\n]|\/[. ]|[. ]\/|\/(con|nul)[./]/i);
    }
  },
);

testDownload(
  "unreadable pages, subpages and images make the result partial, and a repeat retries them",
  async ({ sandbox, root, mock, download, readText }) => {
    const secret = addPage(sandbox, "Secret", { parent: root });
    addPage(sandbox, "Hidden", { parent: secret });
    appendBlocks(sandbox, root, createTextBlock(createLinkRun("secret", getPageUrl(secret))));
    const image = addAsset(sandbox, root);
    mock.intercept = ({ href }) =>
      [secret.token, `parent_node_token=${secret.wiki}`, image].some((part) => href.includes(part))
        ? createErrorResponse(1770032, 403)
        : undefined;
    const { data } = await download();
    assert.equal(data.error.subtype, "partly_refused");
    assert.deepEqual([data.pages, data.failed.map(({ title }) => title)], [1, ["Secret", "Root", "Secret"]]);
    assert.ok(readText("Root.md").includes(`[secret](${getPageUrl(secret)})\n\n![image](media:${image})`));
    mock.intercept = undefined;
    assert.equal((await download()).data.pages, 3);
    assert.ok(readText("Root.md").includes(`[secret](Root/Secret.md)\n\n![image](assets/${image}.png)`));
  },
);

testDownload(
  "a repeat reads only the pages that changed, or whose links did",
  async ({ agent, sandbox, root, mock, download, readText }) => {
    const [edited, renamed] = ["Edited", "Old", "Same"].map((title) => addPage(sandbox, title, { parent: root }));
    appendBlocks(sandbox, root, createTextBlock(createLinkRun("link", getPageUrl(renamed))));
    addAsset(sandbox, edited);
    await download();
    await agent.ok("docx.append_content", { document: edited.token, markdown: "new text" });
    renamed.title = "New";
    const paths = [];
    mock.intercept = ({ pathname }) => void paths.push(pathname);
    const { data } = await download();
    assert.deepEqual([data.pages, data.assets, data.unchanged], [3, 0, 1]);
    assert.equal(paths.filter((path) => path.endsWith("/blocks")).length, 3);
    assert.match(readText("Root/Edited.md"), /new text/);
    assert.match(readText("Root.md"), /\(Root\/New.md\)/);
    const questionCount = agent.questions.length;
    assert.deepEqual([(await download()).data.unchanged, agent.questions.length], [4, questionCount]);
  },
);

testDownload(
  "a call that has used half of its timeout saves its pages, and a repeat continues",
  async ({ sandbox, root, mock, download, listPaths }) => {
    for (let index = 0; index < 11; index++) addPage(sandbox, `Page ${index}`, { parent: root });
    let readCount = 0;
    const { now } = Date;
    using _clock = { [Symbol.dispose]: () => Date.now = now };
    mock.intercept = ({ pathname }) => {
      if (pathname.endsWith("/blocks") && ++readCount === 1) Date.now = () => now() + 26_000;
    };
    const { data, tips, isError } = await download();
    assert.deepEqual([isError, data.pages + data.remaining], [false, 12]);
    assert.ok(data.pages <= 5);
    assert.match(tips, /Repeat the call/);
    assert.equal((await download()).data.remaining, undefined);
    assert.deepEqual([listPaths().length, readCount], [12, 12]);
  },
);

testDownload(
  "a page with more images than one call downloads is completed by a repeat",
  async ({ sandbox, root, download, listPaths }) => {
    for (let index = 0; index < 105; index++) addAsset(sandbox, root);
    const counts = [];
    for (const _ of [1, 2]) {
      counts.push(
        (({ pages, assets, remaining }) => [pages, assets, remaining])((await download()).data),
      );
    }
    assert.deepEqual(counts, [[0, 100, 1], [1, 5, undefined]]);
    assert.equal(listPaths().length, 106);
  },
);

testDownload("a rate-limited listing continues in a repeat", async ({ sandbox, root, mock, download }) => {
  const child = addPage(sandbox, "Child", { parent: root });
  addPage(sandbox, "Grandchild", { parent: child });
  const limitListing = ({ wiki }) => ({ searchParams }) =>
    searchParams.get("parent_node_token") === wiki
      ? createErrorResponse(99991400, 429, {}, { "x-ogw-ratelimit-reset": "60" })
      : undefined;
  mock.intercept = limitListing(child);
  assert.match((await download()).error.message, /stopped after 2 pages/);
  mock.intercept = limitListing(root);
  assert.equal((await download()).data.pages, 3);
});

testDownload(
  "every page that is not a document is named, and its subpages are saved",
  async ({ sandbox, root, download, readText }) => {
    const sheets = Array.from(
      { length: 21 },
      (_, index) =>
        Object.assign(sandbox.files.add({ type: "sheet", title: `S${index}`, wiki: `wikcnSheet${index}` }), {
          wikiParent: root.wiki,
        }),
    );
    addPage(sandbox, "Notes", { parent: sheets[0] });
    const { data } = await download();
    assert.deepEqual(data.left_out[0], { title: "S0", type: "sheet", url: getPageUrl(sheets[0]) });
    assert.equal(JSON.parse(readText("assets/left_out.json")).length, 21);
    assert.match(readText("Root/S0/Notes.md"), /^# Notes/);
  },
);

testDownload("a wiki over the page limit is rejected", async ({ sandbox, root, mock, download }) => {
  addPage(sandbox, "Child", { parent: root });
  const createNodes = (parent) =>
    Array.from({ length: 80 }, (_, index) => ({ node_token: `${parent}x${index}`, has_child: true }));
  mock.intercept = ({ pathname, searchParams }) =>
    pathname.endsWith("/nodes")
      ? Response.json({ code: 0, data: { items: createNodes(searchParams.get("parent_node_token")) } })
      : undefined;
  assert.match((await download()).error.message, /more than 5000 pages/);
});

testDownload("an existing file is not overwritten without approval", async ({ agent, local, download, readText }) => {
  local.writeFile("out/Root.md", "mine");
  assert.ok((await download()).isError);
  assert.match(agent.questions[0], /Overwrites the local file .*Root\.md/);
  assert.equal(readText("Root.md"), "mine");
}, { approve: () => false, app: { approval: "host" } });

testDownload(
  "one document is saved with its image, in a directory and not in a file",
  async ({ agent, sandbox, local, root, readText }) => {
    const image = addAsset(sandbox, root);
    const { path } = await agent.ok("docx.download_document", { document: root.url, directory: "out" });
    assert.equal(path, local.getPath("out/Root.md"));
    assert.ok(readText("Root.md").startsWith(`# Root\n\n![image](assets/${image}.png)`));
    assert.deepEqual(await Deno.readFile(local.getPath(`out/assets/${image}.png`)), PNG);
    assert.match(
      (await agent.call("docx.download_document", { document: root.url, directory: path })).error.message,
      /is a file/,
    );
  },
);
