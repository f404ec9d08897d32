import { createDurableObjectStore } from "../../src/storage/durable_object.ts";

export { StoreShard } from "../../src/storage/durable_object.ts";

/** Exposes the Durable Object store over HTTP, for tests that run outside workerd. */
export default {
  async fetch(request, env) {
    const [operation, ...args] = await request.json();
    return Response.json({ result: await createDurableObjectStore(env.STORE)[operation](...args) });
  },
};
