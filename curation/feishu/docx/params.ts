import { coded, type Param } from "../../../src/declaration/mod.ts";
import { LINK_LOOKUPS } from "../shared/links.ts";

/** A document's link, token or title. Resolves to the token. */
export const document: Param = coded(
  { name: "document", yields: "string", lookups: [...LINK_LOOKUPS, "search.v2.docWiki.search"] },
  "Link or title.",
);

/** The endpoints that `loadEmbedContent` calls, apart from the lookup of user names. */
export const EMBED_LOOKUPS: readonly string[] = ["docx.v1.documentBlockChildren.get", "task.v2.task.get"];
