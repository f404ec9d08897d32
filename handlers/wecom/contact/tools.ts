import { defineOperation } from "../../../src/handler/operations.ts";
import { isContactDetail } from "../shared/contact_details.ts";
import { findUseridByContactDetail, searchMembers } from "../shared/members.ts";
import { lookUpMemberNames } from "../shared/names.ts";
import type { Context, Handler } from "../types.ts";

type TagContext = Context<"contacts.tag.list" | "contacts.tag.update">;

interface TagRename {
  tagid: number;
  before?: string;
  after: string;
}

export const searchUsers: Handler<"wecom_contact.search_users"> = async ({ query, department }, context) => {
  if (!isContactDetail(query)) return await searchMembers(query, context, department);
  const id = await findUseridByContactDetail(query, context);
  if (id) return [{ id, name: (await lookUpMemberNames([id], context)).get(id) }];
  context.tip("Do not try variations: repeated misses make WeCom lock this lookup for a day. Search by name.");
  return [];
};

const readTagName = defineOperation(
  "wecom_contact.read_tag_name",
  async (id: number, { call }: Context<"contacts.tag.list">) => {
    const { taglist = [] } = await call("contacts.tag.list", {});
    return taglist.find(({ tagid }) => tagid === id)?.tagname;
  },
);

function addRenameStep({ tagid, before, after }: TagRename, { plan }: TagContext): void {
  plan.lock(`tag/${tagid}`);
  plan.change([{ label: "name" }], before, after);
  plan.add("contacts.tag.update", { body: { tagid, tagname: after } });
}

const restoreTagName = defineOperation(
  "wecom_contact.restore_tag_name",
  async ({ tagid, before, after }: Required<TagRename>, context: TagContext) => {
    if (await context.plan.watch(readTagName, tagid) !== after) return context.plan.skipUndo({ label: "name" });
    addRenameStep({ tagid, before: after, after: before }, context);
  },
);

export const renameTag: Handler<"wecom_contact.rename_tag"> = async ({ tag: tagid, name: after }, context) => {
  const before = await context.plan.watch(readTagName, tagid);
  addRenameStep({ tagid, before, after }, context);
  if (before) context.plan.undo(restoreTagName, { tagid, before, after });
};
