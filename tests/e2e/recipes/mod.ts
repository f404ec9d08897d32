import { recipes as base } from "./base.ts";
import { recipes as calendar } from "./calendar.ts";
import { recipes as chat } from "./chat.ts";
import { recipes as documents } from "./documents.ts";
import { recipes as drive } from "./drive.ts";
import { recipes as sheets } from "./sheets.ts";

/** The recipes, sorted by job number. A call's arguments may be a function of the previous call's data. */
export const recipes = [base, calendar, chat, documents, drive, sheets].flat().sort((a, b) => a.job - b.job);

export const getRecipeCalls = (job) => recipes.find((recipe) => recipe.job === job).calls;

/** Runs `calls` in order through `ok`, and returns the data of each. */
export async function runRecipeCalls(calls, { ok }) {
  const results = [];
  for (const [name, args] of calls) {
    results.push(await ok(name, typeof args === "function" ? args(results.at(-1)) : args));
  }
  return results;
}
