import type { Api, Handler, View } from "../types.ts";

type Filter = NonNullable<Api["search.v2.docWiki.search"]["request"]["body"]["doc_filter"]>;

export const unhighlightedView: View<"Unhighlighted"> = (texts) => texts.map((text) => text.replace(/<\/?hb?>/g, ""));

export const findDocuments: Handler<"search.find_documents"> = ({ query, only, type, owner }, context) => {
  const types = type === "docx" ? ["DOCX", "DOC"] : type && [type.toUpperCase()];
  const filter = { doc_types: types as Filter["doc_types"], creator_ids: owner ? [owner] : undefined };
  // Drive and wiki are each searched only if their filter is present, even if it is empty.
  return context.pages("search.v2.docWiki.search", {
    body: {
      query,
      doc_filter: only === "wiki" ? undefined : filter,
      wiki_filter: only === "drive" ? undefined : filter,
    },
  });
};
