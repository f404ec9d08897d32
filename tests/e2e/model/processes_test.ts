/** Runs CLI processes that share one SQLite state directory, against the sandbox on loopback. */
import assert from "node:assert/strict";
import { createHeadingBlock, createTextBlock } from "../../../src/sandbox/feishu/documents/drafts.ts";
import { CLI, createIsolatedEnv, UNSANITIZED, waitUntil } from "../../support/hosts.ts";
import { createTempDirectory, serveTenant } from "../../support/oauth.ts";

const ROW_COUNT = 2500;

async function createFixture() {
  const directory = await createTempDirectory();
  const tenant = serveTenant();
  const { sandbox } = tenant;
  const env = {
    ...tenant.env,
    FEISHU_STATE_DIRECTORY: directory.path,
    FEISHU_WRITE_TOOLS: "bitable.add_records,docx.replace_section",
    FEISHU_APPROVAL: "host",
  };
  const document = sandbox.documents.add(
    { title: "Title" },
    ["A", "B", "C"].flatMap((name) => [createHeadingBlock(1, name), createTextBlock(`old-${name}`)]),
  );

  /** Starts `call TOOL -`. `output` resolves when the process exits. */
  function startCall(tool, args) {
    const child = new Deno.Command(Deno.execPath(), {
      args: [...CLI, "call", tool, "-"],
      ...createIsolatedEnv(env),
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    const input = new Response(JSON.stringify(args)).body.pipeTo(child.stdin);
    return { child, output: input.then(() => child.output()) };
  }

  async function runCall(tool, args) {
    const { code, stdout, stderr } = await startCall(tool, args).output;
    const [summary, tips] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    assert.equal(code, 0, summary + tips);
    return JSON.parse(summary);
  }

  /** Runs a call, and kills its process while it awaits the response to request number `ordinal` to `pathSuffix`. */
  async function killCall(tool, args, { pathSuffix, ordinal = 1, isApplied }) {
    const { child, output } = startCall(tool, args);
    let requestCount = 0;
    tenant.intercept = async (request) => {
      if (!new URL(request.url).pathname.endsWith(pathSuffix) || ++requestCount !== ordinal) return;
      await (isApplied ? sandbox.fetch(request) : request.text());
      child.kill("SIGKILL");
      await output;
      return new Response(null, { status: 502 });
    };
    assert.equal((await output).signal, "SIGKILL");
  }

  return {
    tenant,
    runCall,
    killCall,
    getText: () => sandbox.documents.getText(document.token).trim().split("\n").slice(1).join(" "),
    createSectionArgs: (section, markdown) => ({
      document: document.token,
      section,
      markdown,
      revision: document.revision,
    }),
    async [Symbol.asyncDispose]() {
      await tenant[Symbol.asyncDispose]();
      await directory[Symbol.asyncDispose]();
    },
  };
}

async function testKilledAddRecords(isApplied) {
  await using fixture = await createFixture();
  const { records, fields: [{ field_name }] } = fixture.tenant.sandbox.bases.getTable("tblCustomers");
  records.clear();
  const names = Array.from({ length: ROW_COUNT }, (_, index) => `row ${index}`);
  const args = { base: "bascnSales", table: "tblCustomers", records: names.map((name) => ({ [field_name]: name })) };
  await fixture.killCall("bitable.add_records", args, { pathSuffix: "/batch_create", ordinal: 2, isApplied });
  assert.equal(records.size, isApplied ? 2000 : 1000);
  assert.equal((await fixture.runCall("bitable.add_records", args)).added, ROW_COUNT);
  assert.deepEqual([...records.values()].map((cells) => cells[field_name]), names);
}

async function testKilledReplaceSection(killOptions, expectedInterimText) {
  await using fixture = await createFixture();
  const args = fixture.createSectionArgs("B", "new-1\n\nnew-2");
  await fixture.killCall("docx.replace_section", args, killOptions);
  assert.equal(fixture.getText(), `A old-A B ${expectedInterimText} C old-C`);
  const { blocks_added, blocks_removed } = await fixture.runCall("docx.replace_section", args);
  assert.deepEqual([blocks_added, blocks_removed, fixture.getText()], [2, 1, "A old-A B new-1 new-2 C old-C"]);
}

async function testConcurrentProcesses() {
  await using fixture = await createFixture();
  // Hold the first read of each process until both have arrived, so that they plan from the same revision.
  let readCount = 0;
  fixture.tenant.intercept = async ({ url }) => {
    if (url.includes("/docx/") && ++readCount <= 2) await waitUntil(() => readCount >= 2);
  };
  await Promise.all([
    fixture.runCall("docx.replace_section", fixture.createSectionArgs("A", "new-1\n\nnew-2\n\nnew-3")),
    fixture.runCall("docx.replace_section", fixture.createSectionArgs("C", "- new-4")),
  ]);
  assert.equal(fixture.getText(), "A new-1 new-2 new-3 B old-B C new-4");
  const methods = fixture.tenant.sandbox.requests.filter(({ path }) => /descendant|batch_delete/.test(path))
    .map(({ method }) => method);
  assert.deepEqual(methods, ["POST", "DELETE", "POST", "DELETE"]);
}

const CASES = {
  "add_records resumes after SIGKILL before a batch is applied": () => testKilledAddRecords(false),
  "add_records resumes after SIGKILL after a batch is applied": () => testKilledAddRecords(true),
  "replace_section resumes after SIGKILL after its insertion": () =>
    testKilledReplaceSection({ pathSuffix: "/descendant", isApplied: true }, "old-B new-1 new-2"),
  "replace_section resumes after SIGKILL after its deletion": () =>
    testKilledReplaceSection({ pathSuffix: "/batch_delete", isApplied: true }, "new-1 new-2"),
  "two processes rewrite sections of one document in turn": testConcurrentProcesses,
};

// The repeat of a killed call waits for a lease of 10 s to expire, so the cases run concurrently.
Deno.test("CLI processes execute each write exactly once", UNSANITIZED, async (context) => {
  await Promise.all(
    Object.entries(CASES).map(([name, fn]) => context.step({ name, fn, ...UNSANITIZED, sanitizeExit: false })),
  );
});
