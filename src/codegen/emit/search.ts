import { getDomain } from "../../declaration/mod.ts";
import { formatIndexLine, type Posting } from "../../search/index_format.ts";
import { extractTerms } from "../../search/terms.ts";
import { sortEntries } from "../shape.ts";
import type { Surface } from "../surface.ts";
import type { CompiledTool } from "../tools.ts";
import { type FileMap, formatModule } from "./module.ts";

/** The texts of one document, each with its weight. */
type WeightedTexts = [text: string, weight: number][];

/** Chinese and English synonyms of the verbs in tool names. */
const VERB_SYNONYMS: Record<string, string> = {
  list: "列出 列表 哪些 所有 查看 查询 看看 清单 show all what which",
  get: "查看 查询 获取 详情 看看 信息 show detail what",
  read: "读取 查看 阅读 看看 内容 open show",
  search: "搜索 查找 找 搜 find look up",
  create: "创建 新建 建 新增 发起 make new start set up add",
  add: "添加 新增 加上 加入 加 insert put new",
  update: "更新 修改 改成 改为 调整 编辑 改 change edit rename modify set",
  set: "设置 设为 改成 改为 change make turn",
  delete: "删除 删掉 删 清除 remove get rid drop",
  remove: "移除 去掉 删除 删掉 取消 delete take off drop",
  send: "发送 发给 发 post",
  move: "移动 移到 挪",
  copy: "复制 副本 duplicate",
};

/** BM25's parameters: k1 controls term frequency saturation, and b controls document length normalization. */
const BM25_K1 = 2;
const BM25_B = 0.3;

function countTerms(texts: WeightedTexts): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [text, weight] of texts) {
    for (const term of new Set(extractTerms(text))) counts.set(term, (counts.get(term) ?? 0) + weight);
  }
  return counts;
}

/** Builds the BM25 index of `documents`, and returns it as the source text of a template literal. */
export function buildSearchIndex(documents: WeightedTexts[]): string {
  const counts = documents.map(countTerms);
  const sumValues = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);
  const lengths = counts.map((terms) => sumValues(terms.values()));
  const averageLength = sumValues(lengths) / lengths.length;
  const postings = new Map<string, { document: number; count: number }[]>();
  counts.forEach((terms, document) => {
    for (const [term, count] of terms) {
      if (!postings.has(term)) postings.set(term, []);
      postings.get(term)!.push({ document, count });
    }
  });
  // A CJK bigram that occurs only once nearly always spans a word boundary.
  const isSpuriousBigram = (term: string, occurrences: { count: number }[]): boolean =>
    /^\W\W$/.test(term) && occurrences.length === 1 && occurrences[0].count <= 1;
  const createPosting = ({ document, count }: { document: number; count: number }): Posting => {
    const lengthNorm = BM25_K1 * (1 - BM25_B + BM25_B * lengths[document] / averageLength);
    return { document, weight: Math.round(9 * count / (count + lengthNorm)) };
  };
  const lines = sortEntries(postings).filter(([term, occurrences]) => !isSpuriousBigram(term, occurrences))
    .map(([term, occurrences]) => formatIndexLine(term, occurrences.map(createPosting)));
  return `\`${lines.join("")}\n\``;
}

function listSearchTexts({ spec, declaration }: CompiledTool, { assets }: Surface): WeightedTexts {
  const [title] = (assets.guides.get(getDomain(spec.name)) ?? "").split("\n");
  const [firstSentence] = declaration.description.split(/(?<=\.) /);
  const verb = spec.name.split(/[._]/).find((word) => Object.hasOwn(VERB_SYNONYMS, word));
  const applyWeight = (texts: readonly string[], weight: number): WeightedTexts => texts.map((text) => [text, weight]);
  return [
    ...applyWeight([spec.name, ...declaration.keywords], 3),
    ...applyWeight([firstSentence], 2),
    ...applyWeight([title, verb ? VERB_SYNONYMS[verb] : "", ...assets.phrasings.get(spec.name) ?? []], 1),
  ];
}

/** Emits the tools' search index. Document numbers follow the order of `Registry.contracts`. */
export function emitSearch(surface: Surface): FileMap {
  // The other built-in tools are always listed, so a search need not find them.
  const isIndexed = ({ declaration: { role } }: CompiledTool): boolean =>
    !role || role === "history" || role === "script" || role === "events";
  const index = buildSearchIndex(surface.tools.map((tool) => isIndexed(tool) ? listSearchTexts(tool, surface) : []));
  return new Map([["search.ts", formatModule(`export const index: string = ${index};`)]]);
}
