import { notFound } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import { validateWebUrl } from "../im/web_link.ts";
import type { Context, Handler } from "../types.ts";

/** Returns the name of each top-level menu in `ids`, and the names and URLs that it contains. */
const readMenus = defineOperation("chatgroup.read_menus", async (
  { chat, ids }: { chat: string; ids: string[] },
  context: Context<"im.v1.chatMenuTree.get">,
) => {
  const { menu_tree: tree } = await context.call("im.v1.chatMenuTree.get", { path: { chat_id: chat } });
  return (tree?.chat_menu_top_levels ?? []).filter(({ chat_menu_top_level_id: id = "" }) => ids.includes(id))
    .map((menu) => ({
      id: menu.chat_menu_top_level_id!,
      name: menu.chat_menu_item?.name,
      links: (menu.children?.length ? menu.children : [menu])
        .map(({ chat_menu_item: item }) => `${item?.name ?? ""} ${item?.redirect_link?.common_url ?? ""}`.trim()),
    }));
});

export const addMenu: Handler<"chatgroup.add_menu"> = ({ chat, items, ...menu }, { plan }) => {
  const toMenuEntry = ({ name, url }: typeof menu) => ({
    chat_menu_item: url
      ? { name, action_type: "REDIRECT_LINK" as const, redirect_link: { common_url: validateWebUrl(url) } }
      : { name, action_type: "NONE" as const },
  });
  return plan.add("im.v1.chatMenuTree.create", {
    path: { chat_id: chat },
    body: { menu_tree: { chat_menu_top_levels: [{ ...toMenuEntry(menu), children: items?.map(toMenuEntry) }] } },
  });
};

export const deleteMenus: Handler<"chatgroup.delete_menus"> = async ({ chat, menu_ids: ids }, { plan }) => {
  plan.lock(chat, ids);
  const menus = await readIfPermitted(plan.watch(readMenus, { chat, ids }));
  if (menus) {
    const missingId = ids.find((id) => !menus.some((menu) => menu.id === id));
    if (missingId) {
      throw notFound(`Chat ${chat} has no menu "${truncateText(missingId)}".`, "Get the id from chatgroup.list_menus.");
    }
    plan.hide("menu_ids");
    for (const { links, ...menu } of menus) plan.change([{ label: "menu_ids" }, menu], links.join("\n"));
  }
  return plan.add("im.v1.chatMenuTree.delete", { path: { chat_id: chat }, body: { chat_menu_top_level_ids: ids } });
};
