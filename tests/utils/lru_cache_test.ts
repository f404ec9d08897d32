import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LruCache } from "../../src/utils/lru_cache.ts";

const MAX_SIZE = 10;
const sumSizes = (entries) => entries.reduce((total, { size }) => total + size, 0);

Deno.test("the cache holds the most recently used entries that fit", () => {
  const operations = fc.array(
    fc.record({
      method: fc.constantFrom("get", "set", "set", "delete"),
      key: fc.constantFrom(..."abcdefg"),
      size: fc.integer({ min: 1, max: MAX_SIZE + 1 }),
    }),
    { minLength: 50, maxLength: 200 },
  );
  fc.assert(
    fc.property(operations, (calls) => {
      const cache = new LruCache(MAX_SIZE);
      let expected = [];
      for (const [value, { method, key, size }] of calls.entries()) {
        const entry = expected.find((candidate) => candidate.key === key);
        expected = expected.filter((candidate) => candidate !== entry);
        assert.equal(cache[method](key, value, size), method === "get" ? entry?.value : undefined);
        if (method === "get" && entry) expected.push(entry);
        if (method === "set" && size <= MAX_SIZE) expected.push({ key, value, size });
        while (sumSizes(expected) > MAX_SIZE) expected.shift();
        assert.deepEqual(new Set(cache.keys()), new Set(expected.map(({ key }) => key)));
      }
    }),
    { seed: 1 },
  );
});
