import assert from "node:assert/strict";
import { Deadline } from "../../src/core/deadline.ts";
import { createHeadingBlock, createTextBlock } from "../../src/sandbox/feishu/documents/drafts.ts";
import { createTestToolkit } from "./sandbox.ts";

const createSections = () =>
  ["A", "B", "C"].flatMap((name) => [createHeadingBlock(1, name), createTextBlock(name.toLowerCase())]);

/**
 * Creates a toolkit and one document, by default with the lines `A a B b C c`. `call` adds the `document` argument.
 * `interceptOnce(pattern, respond)` handles the next request whose method and path match, with `respond(forward)`.
 */
export function createDocumentFixture({ content = createSections(), app, intercept, ...options } = {}) {
  const interceptors = [];
  const { sandbox, toolkit } = createTestToolkit({
    ...options,
    app: { approval: "host", ...app },
    intercept(url, init, forward) {
      const index = interceptors.findIndex(({ pattern }) => pattern.test(`${init.method} ${url.pathname}`));
      return index < 0 ? intercept?.(url, init, forward) : interceptors.splice(index, 1)[0].respond(forward);
    },
  });
  const document = sandbox.documents.add({ title: "T" }, content);
  const findBlockId = (text) =>
    document.blocks.find((block) =>
      Object.values(block).some((payload) => payload?.elements?.[0]?.text_run?.content === text)
    ).block_id;
  return {
    sandbox,
    toolkit,
    document,
    findBlockId,
    call: (name, args, callOptions) =>
      toolkit.call(`docx.${name}`, { document: document.token, ...args }, { approve: () => true, ...callOptions }),
    undo: ({ data: { write_id } }, callOptions) =>
      toolkit.call("feishu.undo_write", { write_id }, { approve: () => true, ...callOptions }),
    getText: () => sandbox.documents.getText(document.token).trim().split("\n").slice(1).join(" "),
    /** Edits a block as a colleague would, outside the toolkit. */
    editBlock: (text, content) => document.update(findBlockId(text), { elements: [{ text_run: { content } }] }),
    interceptOnce: (pattern, respond) => interceptors.push({ pattern, respond }),
  };
}

/** Resets the connection of every request that matches `pattern` while `call` runs. The first one may be applied. */
export function createResetFixture(options) {
  let failure;
  const fixture = createDocumentFixture({
    ...options,
    async intercept({ pathname }, _, forward) {
      if (!failure?.pattern.test(pathname)) return;
      if (failure.isApplied) await forward();
      throw new TypeError("connection reset");
    },
  });
  async function callWithReset(name, args, pattern, isApplied = true) {
    failure = { pattern, isApplied };
    // The transport retries a keyed write, and its backoff would be real waiting.
    const { sleep } = Deadline.prototype;
    Deadline.prototype.sleep = () => Promise.resolve();
    const { error } = await fixture.call(name, args).finally(() => Deadline.prototype.sleep = sleep);
    failure = undefined;
    assert.equal(error.subtype, "outcome_unknown");
    return () => fixture.call(name, { ...args, idempotency_key: error.idempotency_key });
  }
  return { ...fixture, callWithReset };
}

/** Reads the document, and writes back what `editMarkdown` returns for its Markdown. */
export async function rewriteDocument({ call }, editMarkdown, callOptions) {
  const { markdown, revision } = (await call("read_document")).data;
  return await call("replace_section", { section: "S", markdown: editMarkdown(markdown), revision }, callOptions);
}

/** Returns each block's own payload by id, with one item per character, so that the division into runs is irrelevant. */
export function snapshotBlocks(document) {
  return new Map(
    document.blocks.map(({ block_id, block_type: _type, parent_id: _parent, children: _children, ...fields }) => {
      const { elements = [], style = {}, ...data } = Object.values(fields)[0];
      const characters = elements.flatMap(({ text_run, ...element }) =>
        text_run ? [...text_run.content].map((text) => ({ text, ...text_run.text_element_style })) : element
      );
      return [block_id, structuredClone({ type: Object.keys(fields)[0], characters, style, data })];
    }),
  );
}
