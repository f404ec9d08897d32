/**
 * Resolves wiki spaces and pages from names, ids and links.
 * @module
 */
import { invalid, notFound } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import { resolveLink } from "../shared/links.ts";
import { buildFileUrl } from "../shared/urls.ts";
import type { Api, Codec, CodecContext, View } from "../types.ts";

type WikiNode = NonNullable<Api["wiki.v2.space.getNode"]["reply"]["node"]> & { space_id: string; node_token: string };

const NODE_TYPES = ["wiki", "docx", "doc", "sheet", "bitable", "slides", "mindnote", "file"] as const;
const MY_LIBRARY = /^(my[ _]library|我的文档库)$/i;
const LINK = /\.[a-z]+(:\d+)?\/\w/i;
const NODE_TOKEN = /^(wikcn\w+|[A-Za-z\d]{26,})$/;
const MAX_SPACES = 1000;

/** An id has at least 10 digits, so a space named "2027" is still resolved by name. */
const parseSpaceId = (input: string): string | undefined =>
  (/^(\d{10,})$/.exec(input) ?? /\/wiki\/(?:settings|space)\/(\d+)/.exec(input))?.[1];

async function findSpace(input: string, context: CodecContext<"wikiSpace">): Promise<NamedEntity> {
  const id = parseSpaceId(input);
  if (id) {
    const reply = await loadForPreview(() => context.call("wiki.v2.space.get", { path: { space_id: id } }), context);
    return { id, name: reply?.space?.name };
  }
  if (LINK.test(input)) {
    throw invalid(`"${truncateText(input)}" is not a wiki space's link.`, "Get a page's space with wiki.get_node.");
  }
  if (MY_LIBRARY.test(input)) {
    if (context.identity !== "user") {
      throw invalid(
        `"${input}" requires a signed-in user, because an app has no personal library.`,
        "Pass another space, or sign in.",
      );
    }
    const { space } = await context.call("wiki.v2.space.get", { path: { space_id: "my_library" } });
    if (space?.space_id) return { id: space.space_id, name: space.name };
  }
  // Not cached, so that a space is found as soon as it is created or shared.
  const spaces = await context.all("wiki.v2.space.list", {}, MAX_SPACES);
  return selectByName(input, spaces.map(({ space_id, name }) => ({ id: space_id!, name })), "wiki space");
}

/** Finds the page for a token or link. A document's link resolves to the page that contains the document. */
export async function findNode(input: string, context: CodecContext<"wikiNode">): Promise<WikiNode> {
  const { token, type } = await resolveLink(input, LINK.test(input) ? NODE_TYPES : ["wiki"], context);
  const obj_type = type === "wiki" ? undefined : type as typeof NODE_TYPES[number];
  const { node } = await context.call("wiki.v2.space.getNode", { query: { token, obj_type } });
  if (node?.space_id && node.node_token) return { ...node, space_id: node.space_id, node_token: node.node_token };
  throw notFound(`The wiki has no page ${truncateText(token)}.`, "Check the link.");
}

export const spaceCodec: Codec<"wikiSpace"> = async (input, context) => {
  const space = await findSpace(input, context);
  return { value: space.id, shown: space };
};

export const nodeCodec: Codec<"wikiNode"> = async (input, context) => {
  const { space_id, node_token, parent_node_token, obj_token, title } = await findNode(input, context);
  return {
    value: { space_id, node_token, parent_node_token, obj_token, title },
    shown: { id: node_token, name: title },
  };
};

export const parentCodec: Codec<"wikiParent"> = async (input, context, param) => {
  if (!parseSpaceId(input) && (LINK.test(input) || NODE_TOKEN.test(input))) {
    const page = await nodeCodec(input, context, param);
    context.target(page.value.space_id);
    return page;
  }
  const space = await findSpace(input, context);
  context.target(space.id);
  return { value: { space_id: space.id }, shown: { label: "space_top", values: { name: space } } };
};

export const wikiUrlView: View<"WikiUrl"> = async (tokens, context) => {
  const urlPrefix = await buildFileUrl({ type: "wiki", token: "" }, context);
  return tokens.map((token) => urlPrefix + token);
};
