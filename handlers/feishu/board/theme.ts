import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";

type ThemeContext = Context<"board.v1.whiteboard.theme" | "board.v1.whiteboard.updateTheme">;
type ThemeChange = { board: string; before: string; after: string };

const READ_ONLY_THEME = "minimalist_blue";

const readTheme = defineOperation(
  "board.read_theme",
  async (board: string, context: ThemeContext) =>
    (await context.call("board.v1.whiteboard.theme", { path: { whiteboard_id: board } })).theme || "default",
);

function planThemeChange({ board, before, after }: ThemeChange, { plan }: ThemeContext): void {
  plan.lock(board, ["$theme"]);
  plan.hide("theme");
  plan.change([{ label: "theme" }], { label: `theme=${before}` }, { label: `theme=${after}` });
  plan.add("board.v1.whiteboard.updateTheme", { path: { whiteboard_id: board }, body: { theme: after } });
}

const restoreTheme = defineOperation(
  "board.restore_theme",
  async ({ board, before, after }: ThemeChange, context: ThemeContext) => {
    if (await context.plan.watch(readTheme, board) !== after) return context.plan.skipUndo({ label: "theme" });
    planThemeChange({ board, before: after, after: before }, context);
  },
);

export const setTheme: Handler<"board.set_theme"> = async ({ board, theme }, context) => {
  const change = { board, before: await context.plan.watch(readTheme, board), after: theme };
  planThemeChange(change, context);
  if (change.before !== READ_ONLY_THEME) context.plan.undo(restoreTheme, change);
  else {context.tip(
      `The API cannot set the previous theme, ${READ_ONLY_THEME}, so undo_write cannot reverse this write.`,
    );}
  return {};
};
