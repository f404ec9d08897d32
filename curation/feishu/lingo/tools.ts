import { at, boolean, coded, type FieldSelection, id, list, text, type Tools } from "../../../src/declaration/mod.ts";

const GET_ENTITY = "lingo.v1.entity.get";
const ENTRY: FieldSelection = [{
  entity_id: "id",
  names: "main_keys.key",
  aliases: "aliases.key",
  definition: "description",
}];

const repo = coded(
  { name: "lingoRepo", yields: "string", lookups: ["lingo.v1.repo.list"] },
  "Glossary name or id; by default the company's.",
).optional();
const entity = coded(
  { name: "lingoEntity", yields: "string", lookups: ["lingo.v1.entity.match", GET_ENTITY] },
  "The entry's id, or its name in the company's glossary.",
);
const name = id();
const definition = text("Plain text.").max(5000);
const DETAIL_PARAMS = {
  aliases: list(id()).max(10).optional(),
  classifications: list(id(), "Second-level ids from lingo.list_classifications.").optional(),
};
const CHANGE_PARAMS = { name: name.optional(), definition: definition.optional(), ...DETAIL_PARAMS };
const EDIT_PARAMS = {
  ...CHANGE_PARAMS,
  discard_formatting: boolean("Allow the definition to lose its links and styles.").optional(),
};

export const tools: Tools = {
  "lingo.list_repos": {
    description: "List the glossaries in Lingo, the company dictionary, that the caller can see.",
    keywords: ["词库列表", "飞书词典", "企业百科", "term bases"],
    effect: "read",
    calls: ["lingo.v1.repo.list"],
    list: "items",
    returns: [{ repo_id: "id" }, "name"],
    example: {},
  },
  "lingo.list_classifications": {
    description: "List a glossary's categories. They have two levels, and entries go in the second.",
    keywords: ["词典分类", "词条分类", "百科类目", "term categories"],
    effect: "read",
    calls: ["lingo.v1.classification.list"],
    params: { repo: repo.to("repo_id") },
    list: true,
    returns: [{ classification_id: "id" }, "name", { parent_id: "father_id" }],
    example: {},
  },
  "lingo.list_entities": {
    description: "List all entries of a glossary.",
    keywords: ["词条列表", "全部词条", "导出词典", "术语表", "dictionary terms"],
    effect: "read",
    calls: ["lingo.v1.entity.list"],
    params: { repo: repo.to("repo_id") },
    list: true,
    returns: ENTRY,
    example: {},
  },
  "lingo.search_entities": {
    description:
      "Search the company glossary's names, aliases and definitions. For an exact term, use lingo.match_entities.",
    keywords: ["搜词条", "查词典", "搜术语", "企业百科搜索", "find terminology"],
    effect: "read",
    calls: ["lingo.v1.entity.search"],
    params: { query: text().max(100).to("body.query"), repo: repo.to("repo_id") },
    list: true,
    returns: ENTRY,
    example: { query: "revenue" },
  },
  "lingo.match_entities": {
    description: "Look up what an exact term or abbreviation means in the company glossary.",
    keywords: ["是什么意思", "缩写", "黑话", "名词解释", "术语", "jargon", "acronym", "define"],
    effect: "read",
    calls: ["lingo.v1.entity.match", GET_ENTITY],
    handler: true,
    params: { word: id().max(100), repo },
    list: true,
    returns: "{ entity_id?: string; names?: string[]; aliases?: string[]; definition?: string }",
    example: { word: "ARR" },
  },
  "lingo.get_entity": {
    description: "Get a glossary entry with its contacts, documents and links.",
    keywords: ["词条详情", "词条释义", "词条联系人", "term details"],
    effect: "read",
    calls: [GET_ENTITY],
    params: { entity: entity.to("entity_id") },
    from: "entity",
    returns: [...ENTRY, {
      contacts: "related_meta.users.id as Person",
      documents: at("related_meta.docs", ["title", "url"]),
      links: at("related_meta.links", ["title", "url"]),
      classification_ids: "related_meta.classifications.id",
      updated: "update_time as Seconds",
    }],
    example: { entity: "enterprise_1001" },
  },
  "lingo.create_entity": {
    description: "Publish a glossary entry at once, without review.",
    keywords: ["新建词条", "免审词条", "添加术语", "add term"],
    effect: "write",
    undo: "The entry can be deleted.",
    calls: ["lingo.v1.entity.create"],
    handler: true,
    params: { name, definition, ...DETAIL_PARAMS, repo },
    returns: [{ entity_id: "entity.id" }],
    example: { name: "ARR", definition: "Annual recurring revenue." },
  },
  "lingo.update_entity": {
    description: "Change a published glossary entry at once, without review. What is not given stays.",
    keywords: ["修改词条", "更新释义", "词条加别名", "edit term"],
    effect: "high-risk-write",
    undo: "It can be changed again, but discarded formatting cannot be restored.",
    calls: ["lingo.v1.entity.update", GET_ENTITY],
    handler: true,
    params: { entity, ...EDIT_PARAMS },
    someOf: [Object.keys(CHANGE_PARAMS)],
    example: { entity: "enterprise_1001", aliases: ["Annual revenue"] },
  },
  "lingo.delete_entity": {
    description: "Delete a glossary entry, without review.",
    keywords: ["删除词条", "下线词条", "移除术语", "remove term"],
    effect: "high-risk-write",
    undo: false,
    calls: ["lingo.v1.entity.delete"],
    handler: true,
    params: { entity },
    example: { entity: "enterprise_1001" },
  },
  "lingo.create_draft": {
    description: "Propose a new glossary entry, or with entity a change to one, for an admin to review.",
    keywords: ["提交词条", "词条草稿", "申请修改词条", "贡献词条", "suggest term"],
    effect: "write",
    undo: "It changes nothing until an admin accepts it.",
    calls: ["lingo.v1.draft.create"],
    lookups: [GET_ENTITY],
    handler: true,
    params: { entity: entity.optional(), ...EDIT_PARAMS, repo },
    someOf: [Object.keys(CHANGE_PARAMS)],
    returns: ["draft.draft_id"],
    example: { name: "ARR", definition: "Annual recurring revenue." },
  },
  "lingo.update_draft": {
    description: "Rewrite a proposed glossary entry that still awaits review.",
    keywords: ["修改词条草稿", "更新词条申请", "待审核词条", "revise suggested term"],
    effect: "write",
    undo: "It can be rewritten until an admin decides.",
    calls: ["lingo.v1.draft.update"],
    lookups: [GET_ENTITY],
    handler: true,
    params: {
      draft: id("From lingo.create_draft."),
      entity: entity.optional(),
      ...EDIT_PARAMS,
      discard_omitted: boolean("Reset what is omitted: to the entry's value with entity, else to empty.").optional(),
    },
    someOf: [Object.keys(CHANGE_PARAMS)],
    example: { draft: "7003", name: "ARR", definition: "Yearly subscription revenue.", discard_omitted: true },
  },
};
