import { createErrorFactory, invalid, ToolError } from "../../../src/core/errors.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { tryCall, tryOptional } from "../../../src/handler/error_capture.ts";
import type { NamedEntity } from "../../../src/handler/matching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { MAX_NAME_LOOKUPS } from "../shared/names.ts";
import { checkByteLength, getCodeLabel } from "../shared/wire.ts";
import type { Context, Handler } from "../types.ts";

const MAX_BROADCAST_BYTES = 4000;

export const listStaff: Handler<"wecom_customer.list_staff"> = async (_, { call }) =>
  ((await call("externalcontact.staff.list", {})).follow_user ?? []).map((user) => ({ user }));

export const listCustomers: Handler<"wecom_customer.list_customers"> = async ({ user }, { call }) => {
  const reply = await tryCall(call("externalcontact.customer.list", { query: { userid: user } }));
  if (!(reply instanceof ToolError)) return (reply.external_userid ?? []).map((customer_id) => ({ customer_id }));
  // WeCom returns this error for a member with no customers.
  if (reply.info.subtype === "not_a_customer") return [];
  throw reply;
};

export const getGroup: Handler<"wecom_customer.get_group"> = async ({ group_id, with_names }, { call }) => {
  const reply = await call("externalcontact.group.get", { body: { chat_id: group_id, need_name: with_names ? 1 : 0 } });
  return { items: reply.group_chat?.member_list ?? [], header: reply };
};

export const listMoments: Handler<"wecom_customer.list_moments"> = ({ since, until, creator, origin }, { pages }) => {
  const body = { start_time: since, end_time: until, creator, filter_type: origin };
  return pages("externalcontact.moment.list", { body }, (moments) =>
    moments.map((moment) => ({
      moment_id: moment.moment_id,
      creator: moment.creator,
      created: moment.create_time,
      origin: getCodeLabel(moment.create_type, { 0: "company", 1: "personal" }),
      audience: getCodeLabel(moment.visible_type, { 0: "some_customers", 1: "all_customers" }),
      text: moment.text?.content,
      images: moment.image?.length || undefined,
      has_video: moment.video?.media_id ? true : undefined,
      link: moment.link,
    })));
};

/** Returns every target. WeCom returns one name per request, so only the first `MAX_NAME_LOOKUPS` have one. */
async function describeTargets(
  ids: string[],
  areGroups: boolean,
  { call }: Context<"externalcontact.customer.get" | "externalcontact.group.get">,
): Promise<NamedEntity[]> {
  const fetchName = async (id: string): Promise<string | undefined> =>
    areGroups
      ? (await call("externalcontact.group.get", { body: { chat_id: id, need_name: 0 } })).group_chat?.name
      : (await call("externalcontact.customer.get", { query: { external_userid: id } })).external_contact?.name;
  const names = await mapConcurrently(ids.slice(0, MAX_NAME_LOOKUPS), (id) => tryOptional(fetchName(id)));
  return ids.map((id, index) => ({ id, name: names[index] }));
}

const reportRejectedTargets = defineOperation(
  "wecom_customer.report_rejected_targets",
  ({ refused = [], targetCount }: { refused?: string[]; targetCount: number }, { partial }: BaseHandlerContext) => {
    if (refused.length === 0) return;
    partial(
      createErrorFactory("api", "partly_refused")(
        `WeCom rejected ${refused.length} of the ${targetCount} targets.`,
        "Check the ids that are listed as refused.",
        { refused },
      ),
    );
  },
);

export const createBroadcast: Handler<"wecom_customer.create_broadcast"> = async (args, context) => {
  const { customer_ids, group_ids, sender, text } = args;
  const targets = [...new Set(customer_ids ?? group_ids)];
  // With only `sender`, WeCom would send to all of that member's customers.
  if (targets.length === 0) throw invalid("The broadcast has no target.", "Pass customer_ids or group_ids.");
  if (group_ids && !sender) throw invalid("A broadcast to groups needs a sender.", "Pass the groups' owner as sender.");
  checkByteLength("text", text, MAX_BROADCAST_BYTES);
  if (context.isPreviewed) {
    context.plan.show(
      group_ids ? "group_ids" : "customer_ids",
      await describeTargets(targets, Boolean(group_ids), context),
    );
  }
  context.plan.note(group_ids ? "group_count" : "customer_count", { count: targets.length });
  const audience = group_ids
    ? { chat_type: "group" as const, chat_id_list: targets }
    : { chat_type: "single" as const, external_userid: targets };
  const { msgid, fail_list } = context.plan.add("externalcontact.broadcast.create", {
    body: { ...audience, sender, text: { content: text } },
  });
  context.plan.compute(reportRejectedTargets, { refused: fail_list, targetCount: targets.length });
  context.tip("Nothing reaches a customer until the sender confirms it in WeCom.");
  return { broadcast_id: msgid };
};
