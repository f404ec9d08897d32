import type { Api } from "../api.ts";
import { createOrder, seedBacklog, seedSales, TIME_ZONE } from "./seed.ts";
import { type Base, FIELD_TYPE, type Table, throwBaseError } from "./model.ts";
import { type PathResolver, serveRecords } from "./records.ts";
import { addTable, isValidName, serveStructure } from "./structure.ts";
import type { FileStore } from "../files.ts";
import type { People } from "../people.ts";

/** The tenant's Bases. */
export interface Bases {
  /** The Bases by app token. */
  all: Map<string, Base>;
  /** Returns the table `id` from any Base. */
  getTable(id: string): Table;
  /** Appends `count` generated records to the demo's orders table, and returns the table's URL. */
  addOrders(count: number): string;
}

export function serveBases(api: Api, people: People, files: FileStore): Bases {
  const all = new Map<string, Base>();
  const salesFile = files.add({ type: "bitable", token: "bascnSales", title: "销售管理" });
  const backlogFile = files.add({
    type: "bitable",
    token: "bascnBacklog",
    title: "Atlas 需求池",
    wiki: "wikcnBacklog",
  });
  all.set(salesFile.token, seedSales(api.now())).set(backlogFile.token, seedBacklog(api.now()));

  const findTable = (tables: Table[], id: string): Table =>
    tables.find(({ table_id }) => table_id === id) ?? throwBaseError(1254041, "TableIdNotFound");
  const resolver: PathResolver = {
    getBase: (call, role) =>
      all.get(files.openFile(call.path.app_token, call, { type: "bitable", role }).token) ??
        throwBaseError(1254040, "NotFound"),
    getTable: (call, role) => findTable(resolver.getBase(call, role).tables, call.path.table_id),
  };

  api.addRoute<{ name?: string; folder_token?: string; time_zone?: string }>("POST /bitable/v1/apps", (call) => {
    const { name = "", folder_token: folder, time_zone = TIME_ZONE } = call.body;
    const base = { time_zone, tables: [] };
    if (folder) files.openFile(folder, call, { type: "folder", role: "edit" });
    const { token, url } = files.add({ type: "bitable", title: name, owner: call.actor, folder });
    all.set(token, base);
    const { table_id } = addTable(base, "数据表", [{ field_name: "文本", type: FIELD_TYPE.text }], api);
    return { app: { app_token: token, name, url, default_table_id: table_id } };
  });
  api.addRoute("GET /bitable/v1/apps/:app_token", (call) => {
    const { time_zone, formula_type = 1 } = resolver.getBase(call, "view");
    const { app_token } = call.path;
    return { app: { app_token, name: files.all.get(app_token)!.title, time_zone, formula_type, is_advanced: false } };
  });
  api.addRoute<{ name?: string }>("PUT /bitable/v1/apps/:app_token", (call) => {
    const { time_zone } = resolver.getBase(call, "edit");
    const file = files.all.get(call.path.app_token)!;
    if (call.body.name !== undefined && !isValidName(call.body.name)) throwBaseError(1254031, "InvalidAppName");
    file.title = call.body.name ?? file.title;
    return { app: { app_token: file.token, name: file.title, time_zone, is_advanced: false } };
  });
  serveStructure(api, resolver);
  serveRecords(api, resolver, people);

  const getTable = (id: string): Table => findTable([...all.values()].flatMap(({ tables }) => tables), id);
  return {
    all,
    getTable,
    addOrders(count) {
      const { table_id, records } = getTable("tblOrders");
      for (let index = 0; index < count; index++) {
        records.set(api.generateId("rec"), createOrder(records.size, api.now()));
      }
      return `${salesFile.url}?table=${table_id}`;
    },
  };
}
