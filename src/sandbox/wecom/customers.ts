import { DEMO_USER_ID } from "./directory.ts";
import { type Api, throwApiError } from "./server.ts";

/** A broadcast that awaits confirmation by its senders, and its target customers. */
export interface Broadcast {
  /** The id that `externalcontact/add_msg_template` returned. */
  msgid: string;
  /** The `external_userid` of each target customer, excluding those in `fail_list`. */
  customers: string[];
  /** The message's text. */
  content: string;
}

const CUSTOMERS = [
  { external_userid: "wmzhaomin", name: "赵敏", type: 1, unionid: "o-sandbox-1", owner: DEMO_USER_ID },
  {
    external_userid: "wosunli",
    name: "孙立",
    type: 2,
    corp_name: "远山贸易",
    position: "采购经理",
    owner: DEMO_USER_ID,
  },
  { external_userid: "wmzhouqi", name: "周琪", type: 1, unionid: "o-sandbox-2", owner: "zhangsan" },
];

const getCustomerIds = (customers: typeof CUSTOMERS): string[] =>
  customers.map(({ external_userid }) => external_userid);

export function serveCustomers({ addRoute, now, generateId }: Api): Broadcast[] {
  const broadcasts: Broadcast[] = [];
  const createtime = now() - 20 * 86_400;
  addRoute("GET externalcontact/get_follow_user_list", () => ({ follow_user: [DEMO_USER_ID, "zhangsan", "wangwei"] }));
  addRoute<{ userid: string }>("GET externalcontact/list", ({ userid }) => {
    const external_userid = getCustomerIds(CUSTOMERS.filter(({ owner }) => owner === userid));
    return external_userid.length > 0 ? { external_userid } : throwApiError(84061, "not external contact");
  });
  addRoute<{ external_userid: string }>("GET externalcontact/get", ({ external_userid }) => {
    const { owner, ...external_contact } = CUSTOMERS.find((customer) => customer.external_userid === external_userid) ??
      throwApiError(40096, "invalid external userid");
    return {
      external_contact,
      follow_user: [{ userid: owner, createtime, add_way: 1, remark_mobiles: ["13900000000"] }],
    };
  });
  addRoute<{ chat_type: string; external_userid?: string[]; sender?: string; text: { content: string } }>(
    "POST externalcontact/add_msg_template",
    ({ chat_type, external_userid, sender, text: { content } }) => {
      if (chat_type === "group") throwApiError(41048, "The sandbox has no customer groups");
      const reachableIds = getCustomerIds(CUSTOMERS.filter(({ owner }) => owner === (sender ?? owner)));
      const requestedIds = external_userid ?? reachableIds;
      const customers = requestedIds.filter((id) => reachableIds.includes(id));
      if (customers.length === 0) throwApiError(41048, "no customer to send");
      const msgid = generateId("msg");
      broadcasts.push({ msgid, customers, content });
      return { msgid, fail_list: requestedIds.filter((id) => !customers.includes(id)) };
    },
  );
  return broadcasts;
}
