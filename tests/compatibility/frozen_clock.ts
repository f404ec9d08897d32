// Preloaded into a child process, so that the fixture's records have not expired.
const now = Number(Deno.env.get("FROZEN_TIME_MS"));
Date.now = () => now;
