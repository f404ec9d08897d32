import { requireField } from "../../../src/handler/required_field.ts";
import type { Handler } from "../types.ts";

const STATUS_PUBLISHED = "1";

/** A part of a rich-text answer. A hyperlink has `text` in place of `content`. */
interface Segment {
  type?: string;
  content?: string;
  text?: string;
  url?: string;
}

interface Faq {
  faq_id?: string;
  question?: string;
  answer?: string;
  answer_richtext?: Segment[];
}

interface Category {
  category_id?: string;
  id?: string;
  name?: string;
  children?: Category[];
}

function formatSegment({ type, content, text, url }: Segment): string {
  if (type === "img") return "[image]";
  if (url) return `[${text || content || url}](${url})`;
  // A line break is a text segment with empty content.
  return content || "\n";
}

/** Prefers the plain answer, unless the rich one has links or images. */
function summarizeFaq({ faq_id, question, answer, answer_richtext: segments = [] }: Faq): Omit<Faq, "answer_richtext"> {
  const isPlain = segments.every(({ type, url }) => type !== "img" && !url);
  return { faq_id, question, answer: isPlain && answer || segments.map(formatSegment).join("") };
}

export const listFaqs: Handler<"helpdesk.list_faqs"> = ({ category }, { pages }) =>
  pages(
    "helpdesk.v1.faq.list",
    { query: { category_id: category, status: STATUS_PUBLISHED } },
    (faqs) => faqs.map(summarizeFaq),
  );

export const searchFaqs: Handler<"helpdesk.search_faqs"> = ({ query }, { pages }) =>
  pages("helpdesk.v1.faq.search", { query: { query } }, (faqs) => faqs.map(summarizeFaq));

export const getFaq: Handler<"helpdesk.get_faq"> = async ({ faq: id }, { call }) => {
  const reply = await call("helpdesk.v1.faq.get", { path: { id } });
  const faq = requireField(reply.faq, "faq", "Check the id with helpdesk.search_faqs.");
  const categories = faq.categories?.map(({ name }) => name);
  return { ...summarizeFaq(faq), categories, similar_questions: faq.tags, updated: faq.update_time };
};

function flattenCategories(categories: readonly Category[], prefix: string): { category_id?: string; path: string }[] {
  return categories.flatMap(({ category_id, id, name = "", children }) => [
    { category_id: category_id ?? id, path: prefix + name },
    ...flattenCategories(children ?? [], `${prefix}${name} / `),
  ]);
}

export const listCategories: Handler<"helpdesk.list_categories"> = async (_, { call }) =>
  flattenCategories((await call("helpdesk.v1.category.list", {})).categories as Category[] | undefined ?? [], "");
