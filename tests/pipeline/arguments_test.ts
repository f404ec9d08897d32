import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseArguments } from "../../src/pipeline/arguments.ts";
import { connectTestClient, createTestToolkit } from "../support/sandbox.ts";

const SPEC = {
  params: {
    text: { kind: "text" },
    title: { kind: "text", max: 3 },
    limit: { kind: "integer", min: 1, max: 50 },
    price: { kind: "number" },
    all: { kind: "boolean" },
    role: { kind: "choice", values: { full_access: 1, view: 2 } },
    people: { kind: "list", item: { kind: "id" } },
    lines: { kind: "list", item: { kind: "text" } },
    rows: { kind: "list", item: { kind: "list", item: { kind: "cell" } } },
    card: { kind: "record" },
    steps: { kind: "list", item: { kind: "object", fields: { name: { kind: "id", required: true } } } },
  },
};
const createNestedObject = (depth) => depth === 0 ? 1 : { a: createNestedObject(depth - 1) };

for (
  const [input, expected] of [
    [{ people: '["ou_a"]', limit: "20", price: " 1.5", all: "True" }, {
      people: ["ou_a"],
      limit: 20,
      price: 1.5,
      all: true,
    }],
    ['{"limit": 2}', { limit: 2 }],
    [{ text: '{"a":1}' }, { text: '{"a":1}' }],
    [{ text: "x", card: {}, people: [], limit: null, role: "", all: "null", steps: "[]" }, { text: "x" }],
    [{ role: "Full Access" }, { role: "full_access" }],
    [{ people: " 张三，李四; Wang Wu,, " }, { people: ["张三", "李四", "Wang Wu"] }],
    [{ lines: "a, b" }, { lines: ["a, b"] }],
    [{ card: '{"a":"001"}', steps: { name: 7 } }, { card: { a: "001" }, steps: [{ name: "7" }] }],
    [{ rows: '[["001",2,null],[],[true]]' }, { rows: [["001", 2, null], [], [true]] }],
    [{ text: "\ufeff a\r\nb " }, { text: " a\r\nb " }],
    [{ title: "😀😀😀" }, { title: "😀😀😀" }],
    [{ limit: "２０", all: "ＴＲＵＥ", role: ["view"] }, { limit: 20, all: true, role: "view" }],
  ]
) {
  Deno.test(`parseArguments accepts ${JSON.stringify(input)}`, () =>
    assert.deepEqual(parseArguments(input, SPEC), expected));
}

for (
  const [input, expectedMessage] of [
    [{ limt: 2 }, /limt is not a parameter. Did you mean "limit"\?/],
    [{ steps: [{ nmae: "x" }] }, /steps\[0\].nmae is not a parameter.*steps\[0\].name is required/],
    [{ limit: 51, price: "1,234", all: "maybe" }, /limit must be at most 50; price must be a number; all must be true/],
    [{ limit: 0, title: "four" }, /title must be at most 3 characters long; limit must be at least 1/],
    [{ people: '["ou_a"' }, /people must be an array/],
    [{ people: [7000000000000000001] }, /safe integer range; pass it as a string/],
    [{ rows: [1, 2] }, /rows\[0\] must be an array of cells/],
    [{ rows: [[{}]] }, /rows\[0\]\[0\] must be a string, a number or a boolean/],
    [{ text: "a\0" }, /NUL/],
    [{ text: "\x1b[2J" }, /terminal escape \(U\+001B\)/],
    [{ card: { a: ["x\u202ey"] } }, /card.a.0 contains a bidirectional override/],
    [{ text: "hi\u{e0041}" }, /tag character/],
    [{ card: createNestedObject(40) }, /nested more than 32 levels deep/],
    [JSON.parse('{"__proto__": {"limit": 1}}'), /__proto__ is not a parameter/],
    [[1], /must be an object/],
    ['{"limit": 2,}', /not valid JSON/],
    [{ all: { toString: 1 }, role: { toString: 1 } }, /all must be true or false; role must be one of/],
    [{ price: `${"1".repeat(1_000_000)}x` }, /price must be a number/],
  ]
) {
  Deno.test(`parseArguments rejects ${JSON.stringify(input).slice(0, 70)}`, () =>
    assert.throws(() => parseArguments(input, SPEC), expectedMessage));
}

Deno.test("a megabyte of multilingual text is unchanged, and text or a list over the limit is rejected", () => {
  const text = "👨‍👩‍👧 🏴󠁧󠁢󠁳󠁣󠁴󠁿 می‌خواهم\u200f हिन्दी 周报\t\r\n".repeat(30_000);
  assert.equal(parseArguments({ text }, SPEC).text, text);
  assert.throws(() => parseArguments({ text: "x".repeat(4_000_001) }, SPEC), /longer than 4000000/);
  assert.throws(() => parseArguments({ lines: Array(50_001).fill("x") }, SPEC), /at most 50000 items/);
});

Deno.test("oneOf and someOf errors name their parameters", () => {
  const spec = { ...SPEC, oneOf: [["text", "card"]], someOf: [["limit", "all"]] };
  assert.throws(() => parseArguments({}, spec), /exactly one of text, card; give at least one of limit, all/);
  assert.throws(() => parseArguments({ text: "x", card: { a: 1 }, all: false }, spec), /exactly one of text, card$/);
  assert.deepEqual(parseArguments({ text: "x", card: {}, all: false }, spec), { text: "x", all: false });
});

Deno.test("any input is either rejected as invalid_args or parsed idempotently", async () => {
  const inputs = fc.dictionary(fc.constantFrom(...Object.keys(SPEC.params)), fc.oneof(fc.jsonValue(), fc.json()), {
    maxKeys: 2,
  });
  await fc.assert(
    fc.property(inputs, (input) => {
      let parsed;
      try {
        parsed = parseArguments(input, SPEC);
      } catch (error) {
        return assert.equal(error.info?.subtype, "invalid_args", error);
      }
      assert.deepEqual(parseArguments(parsed, SPEC), parsed);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

const VALID_NAMES = "Valid: to, text, ";
for (
  const [unknownName, suggestion] of Object.entries({
    dryrun: 'Did you mean "dry_run"',
    txet: 'Did you mean "text"',
    message_text: 'Did you mean "text"',
    confirm: VALID_NAMES,
    where: VALID_NAMES,
    filter: VALID_NAMES,
    recursive: VALID_NAMES,
    file: VALID_NAMES,
  })
) {
  Deno.test(`the unknown parameter "${unknownName}" is rejected over MCP, and no request is sent`, async () => {
    await using agent = await connectTestClient({ app: { approval: "host" } });
    const { error } = await agent.call("im.send_message", { to: "oc_project", text: "x", [unknownName]: true });
    assert.match(error.message, new RegExp(`${unknownName} is not a parameter. ${suggestion}`));
    assert.deepEqual(agent.sandbox.requests, []);
  });
}

Deno.test("an id is encoded as a single path segment", async () => {
  const paths = [];
  const { toolkit } = createTestToolkit({ intercept: ({ pathname, search }) => void paths.push(pathname + search) });
  await toolkit.call("contact.get_user", { user: "ou_a/../../b?c=d#e" });
  assert.match(paths[0], /^\/open-apis\/contact\/v3\/users\/ou_a%2F..%2F..%2Fb%3Fc%3Dd%23e(\?[a-z_=&]+)?$/);
  const { error } = await toolkit.call("im.recall_message", { message: "..", dry_run: true });
  assert.deepEqual([error.category, paths.length], ["validation", 1]);
});

Deno.test("a list of blank items does not satisfy a oneOf rule", () => {
  const spec = { ...SPEC, oneOf: [["text", "people"]] };
  assert.throws(() => parseArguments({ people: [" "] }, spec), /exactly one of text, people/);
  assert.deepEqual(parseArguments({ text: "x", people: [""] }, spec), { text: "x" });
});

Deno.test("an error in one parameter does not make another count as provided", () => {
  const spec = { ...SPEC, someOf: [["people", "all"]] };
  assert.throws(
    () => parseArguments({ people: [" "], people_ids: ["ou_a"] }, spec),
    /give at least one of people, all/,
  );
});
