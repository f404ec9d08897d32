/**
 * Renames a Base, a table or a view.
 * @module
 */
import { defineOperation, type Operation } from "../../../src/handler/operations.ts";
import type { Api, Context, Handler } from "../types.ts";
import { checkName } from "./names.ts";
import { getTablePath, type TablePath } from "./schema.ts";

/** How to read and write the name of one type of resource, which `Path` identifies. */
interface NameAccessor<Path, Endpoint extends keyof Api> {
  readName(path: Path, context: Context<Endpoint>): Promise<string | undefined>;
  planWrite(path: Path, name: string, context: Context<Endpoint>): void;
}

/** Registers the operations for `typeName`, and returns a function that plans a rename with its undo. */
function defineRename<Path extends { app_token: string }, Endpoint extends keyof Api>(
  typeName: string,
  { readName, planWrite }: NameAccessor<Path, Endpoint>,
): (path: Path, name: string, context: Context<Endpoint>) => Promise<void> {
  type Rename = { path: Path; before: string; after: string };
  const readOperation = defineOperation(`bitable.read_${typeName}_name`, readName);

  function planRename({ path, before, after }: Rename, context: Context<Endpoint>): void {
    context.plan.lock(path.app_token, [[...Object.values(path), "name"].join("/")]);
    context.plan.change([{ label: "name" }], before, after);
    planWrite(path, after, context);
  }

  const undoOperation: Operation<Rename, void, Context<Endpoint>> = defineOperation(
    `bitable.undo_${typeName}_rename`,
    async ({ path, before, after }, context) => {
      const currentName = await context.plan.watch(readOperation, path);
      if (currentName === before) return;
      if (currentName !== after) return context.plan.skipUndo(after);
      planRename({ path, before: after, after: before }, context);
    },
  );

  return async (path, name, context) => {
    const rename = { path, before: await context.plan.watch(readOperation, path) ?? "", after: name };
    context.plan.hide("name");
    planRename(rename, context);
    if (rename.before) context.plan.undo(undoOperation, rename);
  };
}

const planBaseRename = defineRename<{ app_token: string }, "bitable.v1.app.get" | "bitable.v1.app.update">("base", {
  readName: async (path, { call }) => (await call("bitable.v1.app.get", { path })).app?.name,
  planWrite: (path, name, { plan }) =>
    plan.add("bitable.v1.app.update", { path, body: { name } }, { verifyEcho: true }),
});

const planTableRename = defineRename<TablePath, "bitable.v1.appTable.list" | "bitable.v1.appTable.patch">("table", {
  readName: async ({ app_token, table_id }, { all }) =>
    (await all("bitable.v1.appTable.list", { path: { app_token } })).find((table) => table.table_id === table_id)?.name,
  planWrite: (path, name, { plan }) =>
    plan.add("bitable.v1.appTable.patch", { path, body: { name } }, { verifyEcho: true }),
});

const planViewRename = defineRename<
  TablePath & { view_id: string },
  "bitable.v1.appTableView.list" | "bitable.v1.appTableView.patch"
>("view", {
  readName: async ({ view_id, ...path }, { all }) =>
    (await all("bitable.v1.appTableView.list", { path })).find((view) => view.view_id === view_id)?.view_name,
  planWrite: (path, view_name, { plan }) =>
    plan.add("bitable.v1.appTableView.patch", { path, body: { view_name } }, { verifyEcho: true }),
});

export const renameBase: Handler<"bitable.rename_base"> = ({ base, name }, context) => {
  checkName("Base", name);
  return planBaseRename({ app_token: base.token }, name, context);
};

export const renameTable: Handler<"bitable.rename_table"> = (args, context) => {
  checkName("Table", args.name);
  return planTableRename(getTablePath(args), args.name, context);
};

export const renameView: Handler<"bitable.rename_view"> = (args, context) =>
  planViewRename({ ...getTablePath(args), view_id: args.view }, args.name, context);
