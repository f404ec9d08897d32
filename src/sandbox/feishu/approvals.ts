import type { UnknownRecord } from "../../utils/json.ts";
import { type Api, type ApiCall, getPage, serializeUserIds, throwApiError } from "./api.ts";
import { DEMO_USER_ID, type People } from "./people.ts";

/** A field of a form. */
export interface ApprovalField {
  /** The widget id, such as `widget1`. */
  id: string;
  /** The label that the form shows. */
  name: string;
  /** The widget type, such as `textarea` or `radioV2`. */
  type: string;
  /** Whether the form marks the field as required. The API accepts a submission that omits it. */
  required?: boolean;
  /** A choice field's options. `value` is the key to submit, and `text` is the label. */
  option?: { value: string; text: string }[];
  /** The submitted value, if the field belongs to a request. */
  value?: unknown;
}

/** An approval definition. It has one node, whose approver is the applicant's manager. */
export interface ApprovalDefinition {
  /** The id that the API calls `approval_code`. */
  code: string;
  /** The form's title, such as 请假. */
  name: string;
  /** The form's fields, without values. */
  fields: ApprovalField[];
  /** Whether an admin has disabled the form, so that it accepts no submission. */
  isDisabled?: boolean;
}

/** An approval instance. */
export interface ApprovalRequest {
  /** The id that the API calls `instance_code`. */
  code: string;
  /** The definition that the request was submitted for. */
  definition: ApprovalDefinition;
  /** The open_id of the submitter. */
  applicant: string;
  /** The overall status. `CANCELED` means that the applicant withdrew the request. */
  status: "PENDING" | "APPROVED" | "REJECTED" | "CANCELED";
  /** The form in response format: with field names, and with option text in place of option keys. */
  form: ApprovalField[];
  /** The approvers' tasks. `user` is an open_id, and `DONE` means closed by a withdrawal. */
  tasks: { id: string; user: string; status: "PENDING" | "APPROVED" | "REJECTED" | "TRANSFERRED" | "DONE" }[];
  /** The timeline, oldest first. `user` is an open_id, and `timestamp` is in Unix ms. */
  events: { type: string; user: string; timestamp: number; comment?: string; ccUserIds?: string[] }[];
  /** The idempotency key. A second submission with the same key is rejected. */
  uuid?: string;
}

/** The tenant's approvals. */
export interface Approvals {
  /** The forms that can be submitted. */
  definitions: ApprovalDefinition[];
  /** The seeded and submitted requests, oldest first. */
  all: ApprovalRequest[];
}

interface ActionBody {
  instance_code: string;
  approval_code?: string;
  user_id?: string;
  task_id?: string;
  comment?: string;
  transfer_user_id: string;
  cc_user_ids: string[];
}

const DAY_MS = 86_400_000;
const STATUS_CODES = { PENDING: "1", APPROVED: "2", REJECTED: "3", CANCELED: "4" };
const NODE_NAME = "直属上级";

const createLeaveDefinition = (): ApprovalDefinition => ({
  code: "5A4D0B0C-0000-4000-8000-00000000A001",
  name: "请假",
  fields: [
    {
      id: "widget1",
      name: "假期类型",
      type: "radioV2",
      required: true,
      option: [{ value: "k-0", text: "年假" }, { value: "k-1", text: "病假" }, { value: "k-2", text: "事假" }],
    },
    { id: "widget2", name: "请假时间", type: "dateInterval", required: true },
    { id: "widget3", name: "请假事由", type: "textarea" },
  ],
});

function seedApprovals(now: number): Approvals {
  const definition = createLeaveDefinition();
  const formatDay = (dayOffset: number): string =>
    `${new Date(now + dayOffset * DAY_MS).toISOString().slice(0, 10)}T00:00:00+08:00`;
  const values = ["年假", { start: formatDay(6), end: formatDay(7), interval: 2 }, "回老家参加婚礼"];
  const request: ApprovalRequest = {
    code: "5A4D0B0C-0000-4000-8000-00000000B001",
    definition,
    applicant: "ou_zhangsan",
    status: "PENDING",
    form: definition.fields.map(({ id, name, type }, index) => ({ id, name, type, value: values[index] })),
    tasks: [{ id: "7500001", user: DEMO_USER_ID, status: "PENDING" }],
    events: [{ type: "START", user: "ou_zhangsan", timestamp: now - DAY_MS }],
  };
  return { definitions: [definition], all: [request] };
}

/** The user endpoint returns open_ids in `user_id`. The tenant endpoint returns both `user_id` and `open_id`. */
function serializeRequest(request: ApprovalRequest, isUser: boolean): UnknownRecord {
  const { code: instance_code, definition: { code, name }, status, form, events } = request;
  const serializeUser = (id: string): UnknownRecord =>
    isUser ? { user_id: id } : { user_id: id.replace("ou_", ""), open_id: id };
  const tasks = request.tasks.map(({ id, user, status }) => ({
    id,
    status,
    node_name: NODE_NAME,
    ...serializeUser(user),
  }));
  const history = events.map(({ type, user, timestamp, comment, ccUserIds }) => ({
    type,
    comment,
    create_time: String(timestamp),
    ...serializeUser(user),
    ...(isUser ? { cc_user_ids: ccUserIds } : { cc_user_list: ccUserIds?.map(serializeUser) }),
  }));
  const commonFields = { instance_code, status, form: JSON.stringify(form), start_time: String(events[0].timestamp) };
  const identityFields = isUser
    ? { definition_code: code, definition_name: name, tasks, operation_records: history, comments: [] }
    : { approval_code: code, approval_name: name, task_list: tasks, timeline: history, comment_list: [] };
  return { ...commonFields, ...serializeUser(request.applicant), ...identityFields };
}

function matchesTopic({ applicant, tasks, events }: ApprovalRequest, user: string, topic: string): boolean {
  if (topic === "3") return applicant === user;
  if (topic === "17") return events.some(({ ccUserIds }) => ccUserIds?.includes(user));
  return tasks.some((task) => task.user === user && topic === (task.status === "PENDING" ? "1" : "2"));
}

function parseForm(form: string, { fields }: ApprovalDefinition): ApprovalField[] {
  const submittedFields = JSON.parse(form) as ApprovalField[];
  const throwInvalidParam = (): never => throwApiError(1390001, "param is invalid");
  if (submittedFields.some(({ value }) => value === undefined)) throwInvalidParam();
  return submittedFields.map((submittedField) => {
    const { name, option } = fields.find(({ id, type }) => id === submittedField.id && type === submittedField.type) ??
      throwInvalidParam();
    return {
      ...submittedField,
      name,
      value: option
        ? option.find(({ value }) => value === submittedField.value)?.text ?? throwInvalidParam()
        : submittedField.value,
    };
  });
}

export function serveApprovals(api: Api, people: People): Approvals {
  const approvals = seedApprovals(api.now());
  const { all, definitions } = approvals;
  const getDefinition = (requestedCode: string): ApprovalDefinition =>
    definitions.find(({ code }) => code === requestedCode) ?? throwApiError(1390002, "approval code not found");
  const findByUuid = (requestedUuid: string): ApprovalRequest | undefined =>
    all.find(({ uuid }) => uuid?.toLowerCase() === requestedUuid.toLowerCase());
  const getRequest = (requestedCode: string | null): ApprovalRequest =>
    all.find(({ code }) => code === requestedCode) ?? throwApiError(1390003, "instance code not found");

  /** Emits an event for the request, and for each of its tasks, whose status differs from that in `previous`. */
  function emitChanges(request: ApprovalRequest, previous?: Pick<ApprovalRequest, "status" | "tasks">): void {
    const { definition, code, status, tasks, uuid } = request;
    const operate_time = String(api.now());
    const common = { approval_code: definition.code, instance_code: code, operate_time };
    for (const [index, task] of tasks.entries()) {
      if (task.status === previous?.tasks[index]?.status) continue;
      const { open_id, user_id } = serializeUserIds(task.user);
      api.emitEvent("approval_task", { ...common, task_id: task.id, open_id, user_id, status: task.status });
    }
    if (status === previous?.status) return;
    api.emitEvent("approval_instance", { ...common, status, instance_operate_time: operate_time, uuid });
  }

  /** Registers an action's user route and tenant route. The tenant route also takes `user_id` and `approval_code`. */
  function addActionRoutes(
    routes: [user: string, app: string],
    applyAction: (request: ApprovalRequest, user: string, body: ActionBody) => void,
  ): void {
    const handleAction = ({ identity, actor, body }: ApiCall<ActionBody>): void => {
      const request = getRequest(body.instance_code);
      if (identity === "tenant") getDefinition(body.approval_code!);
      const previous = { status: request.status, tasks: structuredClone(request.tasks) };
      applyAction(request, identity === "user" ? actor : people.get(body.user_id!).open_id, body);
      emitChanges(request, previous);
    };
    api.addRoute(`POST /approval/v4/${routes[0]}`, handleAction, "user");
    api.addRoute(`POST /approval/v4/${routes[1]}`, handleAction, "tenant");
  }

  const createDecisionAction =
    (type: string, status: "APPROVED" | "REJECTED" | "TRANSFERRED") =>
    (request: ApprovalRequest, user: string, { task_id, comment, transfer_user_id }: ActionBody): void => {
      const task = request.tasks.find(({ id, status }) => id === task_id && status === "PENDING") ??
        throwApiError(1390010, "task not found");
      if (task.user !== user) throwApiError(1390009, "no operation permission", 403);
      task.status = status;
      request.events.push({ type, user, comment, timestamp: api.now() });
      if (status === "TRANSFERRED") {
        request.tasks.push({ id: api.generateId("75"), user: transfer_user_id, status: "PENDING" });
      } else if (status === "REJECTED" || request.tasks.every((other) => other.status !== "PENDING")) {
        request.status = status;
      }
    };
  addActionRoutes(["tasks/pass", "tasks/approve"], createDecisionAction("PASS", "APPROVED"));
  addActionRoutes(["tasks/refuse", "tasks/reject"], createDecisionAction("REJECT", "REJECTED"));
  addActionRoutes(["tasks/forward", "tasks/transfer"], createDecisionAction("TRANSFER", "TRANSFERRED"));
  addActionRoutes(["instances/add_cc", "instances/cc"], ({ events }, user, { comment, cc_user_ids: ccUserIds }) => {
    events.push({ type: "CC", user, comment, ccUserIds, timestamp: api.now() });
  });
  addActionRoutes(["instances/recall", "instances/cancel"], (request, user) => {
    if (request.applicant !== user || !["PENDING", "APPROVED"].includes(request.status)) {
      throwApiError(1390001, "param is invalid");
    }
    request.events.push({ type: "CANCEL", user, timestamp: api.now() });
    for (const task of request.tasks) if (task.status === "PENDING") task.status = "DONE";
    // Withdrawing an approved request puts it under review again.
    request.status = request.status === "APPROVED" ? "PENDING" : "CANCELED";
    if (request.status === "PENDING") {
      request.tasks.push({ id: api.generateId("75"), user: request.tasks.at(-1)!.user, status: "PENDING" });
    }
  });

  api.addRoute("GET /approval/v4/tasks/query", (call) => {
    const user = people.get(call.query.get("user_id")!).open_id;
    const topic = call.query.get("topic")!;
    const { items, ...paging } = getPage(all.filter((request) => matchesTopic(request, user, topic)), call, 200);
    const tasks = items.map(({ code, definition, applicant, status, tasks }) => ({
      topic,
      title: definition.name,
      definition_code: definition.code,
      process_code: code,
      process_status: STATUS_CODES[status],
      task_id: tasks.findLast((task) => task.user === user)?.id,
      initiators: [applicant],
      urls: { pc: `https://applink.feishu.cn/client/mini_program/open?instanceId=${code}` },
    }));
    return { tasks: tasks.length > 0 ? tasks : undefined, ...paging };
  });
  api.addRoute("GET /approval/v4/instances/detail", ({ query, actor }) => {
    const request = getRequest(query.get("instance_code"));
    if (!["1", "2", "3", "17"].some((topic) => matchesTopic(request, actor, topic))) {
      throwApiError(1390009, "no operation permission", 403);
    }
    return serializeRequest(request, true);
  }, "user");
  api.addRoute(
    "GET /approval/v4/instances/:code",
    ({ path }) => serializeRequest(findByUuid(path.code) ?? getRequest(path.code), false),
    "tenant",
  );

  function describeDefinition({ path }: ApiCall): UnknownRecord {
    const { name: approval_name, fields, isDisabled } = getDefinition(path.code);
    const node_list = [{ name: NODE_NAME, node_id: "node1", node_type: "AND", need_approver: false }];
    return { approval_name, status: isDisabled ? "INACTIVE" : "ACTIVE", form: JSON.stringify(fields), node_list };
  }
  api.addRoute("GET /approval/v4/approvals/:code/detail", describeDefinition, "user");
  api.addRoute("GET /approval/v4/approvals/:code", describeDefinition, "tenant");
  api.addRoute<{ keyword?: string }>("POST /approval/v4/approvals/search_launchable", ({ body: { keyword = "" } }) => ({
    approvals: definitions.filter(({ name, isDisabled }) => !isDisabled && name.includes(keyword))
      .map(({ code: approval_code, name: approval_name }) => ({ approval_code, approval_name })),
    has_more: false,
  }), "user");

  function submitRequest(
    call: ApiCall<{ approval_code: string; form: string; open_id: string; uuid?: string }>,
  ): UnknownRecord {
    const { approval_code, form, open_id, uuid } = call.body;
    const definition = getDefinition(approval_code);
    const { open_id: applicant, leader_user_id: manager = applicant } = people.get(open_id ?? call.actor);
    if (definition.isDisabled) throwApiError(1390015, "approval is not active");
    if (uuid && findByUuid(uuid)) throwApiError(60012, "uuid conflict");
    const code = api.generateId("5A4D0B0C-0000-4000-8000-000000");
    all.push({
      code,
      uuid,
      definition,
      applicant,
      status: "PENDING",
      form: parseForm(form, definition),
      tasks: [{ id: api.generateId("75"), user: manager, status: "PENDING" }],
      events: [{ type: "START", user: applicant, timestamp: api.now() }],
    });
    emitChanges(all.at(-1)!);
    return { instance_code: code };
  }
  api.addRoute("POST /approval/v4/instances/initiate", submitRequest, "user");
  api.addRoute("POST /approval/v4/instances", submitRequest, "tenant");
  return approvals;
}
