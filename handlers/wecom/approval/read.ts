import { tryOptional } from "../../../src/handler/error_capture.ts";
import { buildFilters, getCodeLabel, getLocalizedText } from "../shared/wire.ts";
import type { Api, Handler } from "../types.ts";

type Request = NonNullable<Api["approval.request.get"]["reply"]["info"]>;
type Steps = Awaited<ReturnType<Handler<"wecom_approval.get_request">>>["steps"];

const DECISIONS = { 1: "pending", 2: "approved", 3: "rejected" };
const STATUSES = { ...DECISIONS, 4: "withdrawn", 6: "withdrawn_after_approval", 7: "deleted", 10: "paid" };
const ACTIONS = {
  ...DECISIONS,
  4: "passed_on",
  11: "sent_back",
  12: "added_approver",
  13: "approved_and_added_approver",
  14: "handled",
  15: "handed_over",
};
/** Indexed by a leave type's `time_attr`. */
const LEAVE_UNITS = [{ unit: "days", seconds: 86_400 }, { unit: "hours", seconds: 3600 }];

export const listRequests: Handler<"wecom_approval.list_requests"> = (args, { pages }) => {
  const { since, until, applicant, department, status, kind, template_id } = args;
  const filters = buildFilters({ template_id, creator: applicant, department, sp_status: status, record_type: kind });
  const body = { starttime: String(since), endtime: String(until), filters };
  return pages("approval.request.list", { body }, (ids) => ids.map((request_id) => ({ request_id })));
};

/**
 * Prefers `process_list` to the older `sp_record`, because it also has processing steps. The two use opposite codes for
 * "all" and "any".
 */
function formatSteps({ process_list, sp_record }: Request): Steps {
  if (process_list?.node_list?.length) {
    return process_list.node_list.map(({ node_type, sp_status, apv_rel, sub_node_list: people = [] }) => ({
      kind: getCodeLabel(node_type, { 1: "approve", 2: "cc", 3: "handle" }),
      status: getCodeLabel(sp_status, ACTIONS),
      needs: people.length > 1 ? getCodeLabel(apv_rel, { 1: "all", 2: "any", 3: "all_in_turn" }) : undefined,
      people: people.map(({ userid, sp_yj, sptime }) => ({
        user: userid,
        status: getCodeLabel(sp_yj, ACTIONS),
        at: sptime,
      })),
    }));
  }
  return sp_record?.map(({ sp_status, approverattr, details: people = [] }) => ({
    kind: "approve",
    status: getCodeLabel(sp_status, ACTIONS),
    needs: people.length > 1 ? getCodeLabel(approverattr, { 1: "any", 2: "all" }) : undefined,
    people: people.map((person) => ({
      user: person.approver?.userid,
      status: getCodeLabel(person.sp_status, ACTIONS),
      at: person.sptime,
    })),
  }));
}

export const getRequest: Handler<"wecom_approval.get_request"> = async ({ request_id }, { call }) => {
  const { info = {} } = await call("approval.request.get", { body: { sp_no: request_id } });
  return {
    name: info.sp_name,
    status: getCodeLabel(info.sp_status, STATUSES),
    template_id: info.template_id,
    applicants: [info.applyer, ...info.batch_applyer ?? []].flatMap((person) => person?.userid || []),
    submitted: info.apply_time,
    steps: formatSteps(info),
    cc: info.notifyer?.flatMap(({ userid }) => userid || []),
    fields: info.apply_data?.contents?.flatMap(({ title }) => getLocalizedText(title) || []),
    comments: info.comments?.length,
  };
};

export const listLeaveBalances: Handler<"wecom_approval.list_leave_balances"> = async ({ user }, context) => {
  const { lists: balances = [] } = await context.call("approval.leave.getBalances", { body: { userid: user } });
  const types = await tryOptional(context.call("approval.leave.listTypes", {}));
  if (!types) context.tip("Balances are in seconds. For leave measured in days, one day is 86,400 seconds.");
  return balances.map(({ id, vacationname, assignduration, usedduration, leftduration }) => {
    const type = types?.lists?.find((type) => type.id === id);
    const { unit, seconds } = LEAVE_UNITS[type?.time_attr ?? -1] ?? { unit: "seconds", seconds: 1 };
    const [granted, used, left] = [assignduration, usedduration, leftduration]
      .map((duration) => duration && Math.round(duration / seconds * 100) / 100);
    return { name: vacationname, unit, granted, used, left };
  });
};
