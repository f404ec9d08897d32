/**
 * One wiki space with its tree of pages, and the search over the wiki and the drive.
 * @module
 */
import { type Api, type ApiCall, getPage, throwApiError } from "./api.ts";
import { FIELD_TYPE } from "./bases/model.ts";
import { TIME_ZONE } from "./bases/seed.ts";
import { addTable } from "./bases/structure.ts";
import { type ContentStores, copyFile } from "./file_contents.ts";
import { type DriveFile, hasRole, type Role } from "./files.ts";
import { TENANT_DOMAIN } from "./people.ts";

interface Filter {
  doc_types?: string[];
  creator_ids?: string[];
}

interface SearchBody {
  query: string;
  doc_filter?: Filter;
  wiki_filter?: Filter;
  page_size?: number;
  page_token?: string;
}

interface Target {
  target_space_id?: string;
  target_parent_token?: string;
}

const NODE_PATH = "/wiki/v2/spaces/:id/nodes/:token";
const SPACE = {
  space_id: "7000000000000000001",
  name: "公司知识库",
  description: "制度与项目文档",
  space_type: "team",
  visibility: "public",
};

export function serveWiki(api: Api, stores: ContentStores): void {
  const { people, files, bases } = stores;
  const deletionTaskIds = new Set<string>();
  const listSearchableFiles = ({ actor }: ApiCall): DriveFile[] =>
    [...files.all.values()].filter((file) => hasRole(file, actor, "view") && file.searchableAt <= api.now());
  const getSpace = ({ path }: ApiCall): typeof SPACE =>
    path.id === SPACE.space_id ? SPACE : throwApiError(131005, "not found");

  const listSubpages = (parent?: string): DriveFile[] =>
    [...files.all.values()].filter(({ wiki, wikiParent }) => wiki && wikiParent === parent);
  const formatNode = (
    { wiki, wikiParent = "", token, type, title, owner, createdAt, modifiedAt }: DriveFile,
  ): object => ({
    space_id: SPACE.space_id,
    node_token: wiki,
    obj_token: token,
    obj_type: type,
    parent_node_token: wikiParent,
    node_type: "origin",
    has_child: listSubpages(wiki).length > 0,
    title,
    owner,
    obj_edit_time: String(Math.floor((modifiedAt ?? createdAt) / 1000)),
  });

  function openPage(token: string | null, { actor }: ApiCall, role: Role, key: "wiki" | "token" = "wiki"): DriveFile {
    const page = [...files.all.values()].find((file) => file.wiki && file[key] === token);
    if (!page) throwApiError(131005, "not found");
    return hasRole(page, actor, role) ? page : throwApiError(131006, "permission denied");
  }

  /** Returns the node token of the parent page, or undefined for the top of the space. */
  function resolveParent(
    { target_space_id = SPACE.space_id, target_parent_token }: Target,
    call: ApiCall,
  ): string | undefined {
    if (target_space_id !== SPACE.space_id) throwApiError(131005, "space not found");
    return target_parent_token ? openPage(target_parent_token, call, "edit").wiki : undefined;
  }

  api.addRoute("GET /wiki/v2/spaces/get_node", (call) => {
    const key = (call.query.get("obj_type") ?? "wiki") === "wiki" ? "wiki" : "token";
    return { node: formatNode(openPage(call.query.get("token"), call, "view", key)) };
  });
  api.addRoute("GET /wiki/v2/spaces", (call) => getPage([SPACE], call, 50));
  api.addRoute("GET /wiki/v2/spaces/:id", (call) => ({ space: getSpace(call) }));
  api.addRoute("GET /wiki/v2/spaces/:id/nodes", (call) => {
    getSpace(call);
    const pages = listSubpages(call.query.get("parent_node_token") || undefined);
    return getPage(pages.filter((page) => hasRole(page, call.actor, "view")).map(formatNode), call, 50);
  });
  api.addRoute<{ obj_type: DriveFile["type"]; parent_node_token?: string; title?: string }>(
    "POST /wiki/v2/spaces/:id/nodes",
    (call) => {
      const { obj_type: type, parent_node_token, title = "" } = call.body;
      const wikiParent = resolveParent({ target_space_id: call.path.id, target_parent_token: parent_node_token }, call);
      if (!["docx", "sheet", "bitable"].includes(type)) {
        throwApiError(131002, `the sandbox cannot create a ${type} page`);
      }
      const page = files.add({ type, title, owner: call.actor, wiki: api.generateId("wikcn") });
      if (type === "bitable") {
        const base = { time_zone: TIME_ZONE, tables: [] };
        bases.all.set(page.token, base);
        addTable(base, "数据表", [{ field_name: "文本", type: FIELD_TYPE.text }], api);
      }
      return { node: formatNode(Object.assign(page, { wikiParent })) };
    },
  );
  api.addRoute<Target & { title?: string }>(`POST ${NODE_PATH}/copy`, (call) => {
    const source = openPage(call.path.token, call, "view");
    const wikiParent = resolveParent(call.body, call);
    const page = copyFile(source, {
      title: call.body.title ?? source.title,
      owner: call.actor,
      wiki: api.generateId("wikcn"),
    }, stores);
    return { node: formatNode(Object.assign(page, { wikiParent })) };
  });
  api.addRoute<Target>(`POST ${NODE_PATH}/move`, (call) => {
    const page = openPage(call.path.token, call, "edit");
    page.wikiParent = resolveParent(call.body, call);
    return { node: formatNode(page) };
  });
  api.addRoute<{ title: string }>(`POST ${NODE_PATH}/update_title`, (call) => {
    const page = openPage(call.path.token, call, "edit");
    if (page.type !== "docx") throwApiError(131002, "param err");
    page.title = call.body.title;
  });
  // The API reference does not cover this route. Its behaviour is as larksuite/cli describes it.
  api.addRoute<{ include_children?: boolean }>(`DELETE ${NODE_PATH}`, (call) => {
    function deletePage(page: DriveFile): void {
      files.all.delete(page.token);
      for (const subpage of listSubpages(page.wiki)) {
        if (call.body.include_children === false) subpage.wikiParent = page.wikiParent;
        else deletePage(subpage);
      }
    }
    deletePage(openPage(call.path.token, call, "full_access"));
    const task_id = api.generateId("wikitask");
    deletionTaskIds.add(task_id);
    return { task_id };
  });
  api.addRoute("GET /wiki/v2/tasks/:task_id", ({ path: { task_id }, query }) => {
    if (query.get("task_type") !== "delete_node" || !deletionTaskIds.has(task_id)) throwApiError(131005, "not found");
    return { task: { task_id, simple_task_result: { status: "success" } } };
  });

  api.addRoute<SearchBody>("POST /search/v2/doc_wiki/search", (call) => {
    const { query, doc_filter, wiki_filter, page_size = 15, page_token = "at0" } = call.body;
    if ([...query].length > 50 || !(doc_filter ?? wiki_filter)) throwApiError(99992402, "field validation failed");
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const pattern = new RegExp(words.map((word) => word.replace(/[^\p{L}\p{N}]/gu, ".")).join("|"), "gi");
    const hits = listSearchableFiles(call).filter(({ wiki, type, owner, title }) => {
      const filter = wiki ? wiki_filter : doc_filter;
      return filter && (filter.doc_types?.includes(type.toUpperCase()) ?? true) &&
        (filter.creator_ids?.includes(owner) ?? true) && words.every((word) => title.toLowerCase().includes(word));
    });
    const paging = new URLSearchParams({ page_size: String(page_size), page_token });
    const { items, ...rest } = getPage(hits, { query: paging }, 20);
    const res_units = items.map(({ wiki, token, type, title, url, owner, createdAt }) => ({
      title_highlighted: title.replace(pattern, (word) => word && `<h>${word}</h>`),
      entity_type: wiki ? "WIKI" : "DOC",
      result_meta: {
        doc_types: type.toUpperCase(),
        token: wiki ?? token,
        url: wiki ? `https://${TENANT_DOMAIN}/wiki/${wiki}` : url,
        owner_id: owner,
        owner_name: people.all.find(({ open_id }) => open_id === owner)?.name,
        update_time: Math.floor(createdAt / 1000),
      },
    }));
    return { total: hits.length, res_units, ...rest };
  }, "user");
}
