import { DEMO_USER_ID, type Directory, findMember } from "./directory.ts";
import { type Api, throwApiError } from "./server.ts";

const DAY_SECONDS = 86_400;

/** A submitted approval request. */
export interface ApprovalRequest {
  /** The id that `oa/getapprovaldetail` takes. */
  sp_no: string;
  /** The status, such as 1 for pending or 2 for approved. */
  sp_status: number;
  /** The id of the form: `tpl_expense` or `tpl_leave`. */
  template_id: string;
  /** The applicant's userid. */
  creator: string;
  /** The submission time in Unix seconds. */
  apply_time: number;
  /** The submitted values. `control` is the control's type, such as `Money`. */
  contents: { control: string; id: string; value: unknown }[];
}

interface Template {
  name: string;
  controls: { property: { id: string; title: unknown; require: number }; config?: object }[];
}

interface ListBody {
  starttime: string;
  endtime: string;
  new_cursor: string;
  size: number;
  filters?: { key: keyof ApprovalRequest; value: string }[];
}

const localizeText = (text: string): object[] => [{ text, lang: "zh_CN" }];

function createControl(control: string, title: string, require: number, config?: object): Template["controls"][number] {
  const property = { control, id: `${control}-1`, title: localizeText(title), require };
  return { property, config };
}

const LEAVE_TYPES = [{ id: 1, name: "年假", time_attr: 0, remainingSeconds: 7.5 * DAY_SECONDS }, {
  id: 2,
  name: "调休",
  time_attr: 1,
  remainingSeconds: 14_400,
}];
const TEMPLATES = new Map<string, Template>([
  ["tpl_expense", {
    name: "报销",
    controls: [createControl("Text", "事由", 1), createControl("Money", "金额", 1), createControl("File", "附件", 0)],
  }],
  ["tpl_leave", {
    name: "请假",
    controls: [
      createControl("Vacation", "请假类型", 1, {
        vacation_list: { item: LEAVE_TYPES.map(({ id, name }) => ({ id, name: localizeText(name) })) },
      }),
      createControl("Textarea", "请假事由", 0),
    ],
  }],
]);

const getTemplate = (id: string): Template => TEMPLATES.get(id) ?? throwApiError(301025, "invalid template_id");

export function serveApprovals({ addRoute, now, generateId }: Api, directory: Directory): ApprovalRequest[] {
  const requests: ApprovalRequest[] = [];
  const submitRequest = (request: Omit<ApprovalRequest, "sp_no">): { sp_no: string } => {
    const sp_no = generateId("2027");
    requests.push({ ...request, sp_no });
    return { sp_no };
  };
  const expense = [{ control: "Money", id: "Money-1", value: { new_money: "420" } }];
  submitRequest({
    sp_status: 2,
    template_id: "tpl_leave",
    creator: DEMO_USER_ID,
    apply_time: now() - 5 * DAY_SECONDS,
    contents: [],
  });
  submitRequest({
    sp_status: 1,
    template_id: "tpl_expense",
    creator: "zhangsan",
    apply_time: now() - DAY_SECONDS,
    contents: expense,
  });

  addRoute<{ template_id: string }>("POST oa/gettemplatedetail", ({ template_id }) => {
    const { name, controls } = getTemplate(template_id);
    return { template_names: localizeText(name), template_content: { controls } };
  });
  addRoute<{ creator_userid: string; template_id: string; apply_data: Pick<ApprovalRequest, "contents"> }>(
    "POST oa/applyevent",
    ({ creator_userid, template_id, apply_data: { contents } }) => {
      const creator = (findMember(directory, creator_userid) ?? throwApiError(301021, "invalid userid")).userid;
      const isMissingRequiredValue = getTemplate(template_id).controls
        .some(({ property }) => property.require && !contents.some(({ id }) => id === property.id));
      if (isMissingRequiredValue) throwApiError(301025, "a required control has no value");
      return submitRequest({ sp_status: 1, template_id, creator, apply_time: now(), contents });
    },
  );
  addRoute<ListBody>("POST oa/getapprovalinfo", ({ starttime, endtime, new_cursor, size, filters = [] }) => {
    if (Number(endtime) - Number(starttime) > 31 * DAY_SECONDS || size > 100) {
      throwApiError(301025, "get approval param error");
    }
    const ids = requests.filter(({ apply_time }) => apply_time >= Number(starttime) && apply_time <= Number(endtime))
      .filter((request) =>
        filters.every(({ key, value }) => {
          return key in request
            ? String(request[key]) === value
            : throwApiError(301025, `The sandbox does not filter by ${key}`);
        })
      ).map(({ sp_no }) => sp_no);
    const end = Number(new_cursor) + size;
    return { sp_no_list: ids.slice(Number(new_cursor), end), new_next_cursor: end < ids.length ? `${end}` : undefined };
  });
  addRoute<{ sp_no: string }>("POST oa/getapprovaldetail", ({ sp_no }) => {
    const { creator, contents, ...request } = requests.find((candidate) => candidate.sp_no === sp_no) ??
      throwApiError(301025, "invalid sp_no");
    const { name, controls } = getTemplate(request.template_id);
    const { sp_status } = request;
    const details = findMember(directory, creator)!.direct_leader.map((userid) => ({
      approver: { userid },
      sp_status,
    }));
    const controlValues = controls.map(({ property }) => ({
      ...property,
      ...contents.find(({ id }) => id === property.id),
    }));
    const sp_record = [{ sp_status, approverattr: 1, details }];
    return {
      info: {
        ...request,
        sp_name: name,
        applyer: { userid: creator },
        sp_record,
        apply_data: { contents: controlValues },
      },
    };
  });
  addRoute(
    "GET oa/vacation/getcorpconf",
    () => ({ lists: LEAVE_TYPES.map(({ id, name, time_attr }) => ({ id, name, time_attr })) }),
  );
  addRoute<{ userid: string }>("POST oa/vacation/getuservacationquota", ({ userid }) => {
    if (!findMember(directory, userid)) throwApiError(301021, "invalid userid");
    const lists = LEAVE_TYPES.map(({ id, name, remainingSeconds }) => {
      return {
        id,
        vacationname: name,
        assignduration: remainingSeconds,
        usedduration: 0,
        leftduration: remainingSeconds,
      };
    });
    return { lists };
  });
  return requests;
}
