import { invalid } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import type { BatchCodec, Codec } from "../types.ts";

/** Resolves a name or numeric id to an entity. An id is looked up only to show its name in an approval preview. */
export async function findByNameOrNumericId(
  input: string,
  { entityType, listAll }: { entityType: string; listAll: () => Promise<NamedEntity[]> },
  context: BaseHandlerContext,
): Promise<NamedEntity> {
  if (!/^\d{1,10}$/.test(input)) return selectByName(input, await listAll(), entityType);
  const id = String(Number(input));
  return (await loadForPreview(listAll, context))?.find((entity) => entity.id === id) ?? { id };
}

/** The tag list is not cached across calls, because `wecom_contact.rename_tag` changes it. */
export const tagCodec: BatchCodec<"tag"> = async (inputs, context) => {
  let tagsPromise: Promise<NamedEntity[]> | undefined;
  const listAll = (): Promise<NamedEntity[]> =>
    tagsPromise ??= context.call("contacts.tag.list", {})
      .then(({ taglist = [] }) => taglist.map(({ tagid, tagname }) => ({ id: String(tagid), name: tagname })));
  const tags = await Promise.all(
    inputs.map((input) => findByNameOrNumericId(input, { entityType: "tag", listAll }, context)),
  );
  for (const { id } of tags) context.target(`tag/${id}`);
  return tags.map((tag) => ({ value: Number(tag.id), shown: tag }));
};

export const externalIdCodec: Codec<"externalId"> = (input) => {
  if (/^[\w-]+$/.test(input)) return { value: input };
  throw invalid(
    `"${truncateText(input)}" is not the id of one customer or group.`,
    "Pass each id as a separate item.",
  );
};
