const CODE = "1A2B3C4D-0000-4000-8000-000000000002";
const NINE_AM_ISO = "2026-03-02T09:00:00+08:00";
const ANN = { id: "ou_a", name: "Ann" };
const MEI = { id: "ou_me", name: "Mei" };
const form = JSON.stringify([{ id: "w1", name: "Reason", type: "textarea", value: "Flu" }]);
const OPEN_IDS = "?user_id_type=open_id";

const createUserReadStep = (
  status = "PENDING",
  applicant = "ou_a",
) => ["GET /approval/v4/instances/detail?instance_code=I1&user_id_type=open_id", {
  definition_code: CODE,
  definition_name: "Leave",
  status,
  user_id: applicant,
  start_time: "1772413200000",
  form,
  tasks: [{ id: "t1", user_id: "ou_me", status, node_name: "Manager" }],
  operation_records: [{ type: "START", user_id: applicant, create_time: "1772413200000" }],
}];
const createAppReadStep = (status = "PENDING", applicant = "ou_a") => ["GET /approval/v4/instances/I1", {
  approval_code: CODE,
  approval_name: "Leave",
  serial_number: "202603020001",
  status,
  user_id: "a1",
  open_id: applicant,
  start_time: "1772413200000",
  form,
  task_list: [{ id: "t1", user_id: "m1", open_id: "ou_me", status, node_name: "Manager" }],
  comment_list: [{ open_id: "ou_me", comment: "Get well", create_time: "1772413260000" }],
  timeline: [{ type: "START", open_id: applicant, create_time: "1772413200000" }],
}];
const DEFINITION = {
  approval_name: "Leave",
  form: JSON.stringify([
    { id: "w0", type: "text", name: "Read this first" },
    { id: "w1", type: "radioV2", name: "Kind", required: true, option: [{ value: "k0", text: "Sick" }] },
  ]),
  node_list: [{ name: "Manager", node_id: "n1", need_approver: true, approver_chosen_multi: false }],
};
const ENCODED_FORM = '[{"id":"w1","type":"radioV2","value":"k0"}]';
const LAUNCHABLE = { approvals: [{ approval_code: CODE, approval_name: "Leave" }], has_more: false };
const TASK = { instance_code: "I1", task_id: "t1" };

/** Returns two cases for an action: with a user token, and with the tenant token on behalf of the requester. */
function createIdentityCases(tool, { args = {}, routes, body, applicant, statusAfter, expectedResult }) {
  const common = {
    tool,
    args: { instance: "I1", ...args },
    expectedResult,
    invalidInput: [{ user: "ou_b" }, /only for the user/],
  };
  const createSteps = (
    createReadStep,
    writeStep,
  ) => [
    createReadStep("PENDING", applicant),
    createReadStep("PENDING", applicant),
    writeStep,
    ...(statusAfter ? [createReadStep(statusAfter, applicant)] : []),
  ];
  const tenantBody = { ...body, approval_code: CODE, user_id: "ou_me" };
  return [
    {
      ...common,
      when: "as the user",
      as: "user",
      expectedRequests: createSteps(createUserReadStep, [`POST /approval/v4/${routes[0]}`, body, {}]),
    },
    {
      ...common,
      when: "as the app",
      app: { requester: "ou_me" },
      expectedRequests: createSteps(createAppReadStep, [`POST /approval/v4/${routes[1]}${OPEN_IDS}`, tenantBody, {}]),
    },
  ];
}

export const cases = [
  {
    tool: "approval.list_tasks",
    as: "user",
    args: {},
    expectedRequests: [
      ["GET /approval/v4/tasks/query?user_id=ou_me&topic=1&user_id_type=open_id&page_size=20", {
        tasks: [{
          title: "Leave",
          process_code: "I1",
          task_id: "t1",
          process_status: "1",
          initiators: ["ou_a"],
          urls: { pc: "u" },
        }],
        has_more: false,
      }],
      createUserReadStep(),
    ],
    expectedResult: {
      items: [{
        instance_id: "I1",
        title: "Leave",
        status: "pending",
        applicant: ANN,
        submitted_at: NINE_AM_ISO,
        form: { Reason: "Flu" },
      }],
      has_more: false,
    },
    invalidInput: [{ box: "all" }, /one of pending, done/],
  },
  {
    tool: "approval.get_instance",
    args: { instance: "I1" },
    expectedRequests: [createAppReadStep()],
    expectedResult: {
      title: "Leave",
      serial_number: "202603020001",
      status: "pending",
      applicant: ANN,
      submitted_at: NINE_AM_ISO,
      form: { Reason: "Flu" },
      waiting_for: [{ task_id: "t1", step: "Manager", user: MEI }],
      history: [{ action: "submit", user: ANN, at: NINE_AM_ISO }, {
        action: "comment",
        user: MEI,
        at: "2026-03-02T09:01:00+08:00",
        comment: "Get well",
      }],
    },
    invalidInput: [{ instance: "" }, /instance is required/],
  },
  {
    tool: "approval.search_definitions",
    as: "user",
    args: { query: "Leave" },
    expectedRequests: [[
      "POST /approval/v4/approvals/search_launchable",
      { keyword: "Leave", page_size: 50 },
      LAUNCHABLE,
    ]],
    expectedResult: { items: [{ definition_id: CODE, name: "Leave" }], has_more: false },
    invalidInput: [{ query: "" }, /query is required/],
  },
  {
    tool: "approval.get_definition",
    args: { definition: CODE },
    expectedRequests: [[`GET /approval/v4/approvals/${CODE}?with_option=true`, DEFINITION]],
    expectedResult: {
      definition_id: CODE,
      name: "Leave",
      fields: [{ name: "Kind", type: "radio", required: true, options: ["Sick"] }],
      steps: [{ name: "Manager", needs_approver: true }],
    },
    invalidInput: [{ definition: "Leave" }, /Only a signed-in user can find an approval by name/],
  },
  {
    tool: "approval.create_instance",
    when: "as the user",
    as: "user",
    args: { definition: "leave", form: { Kind: "Sick" }, approvers: [{ user: "ou_b" }] },
    expectedRequests: [
      ["POST /approval/v4/approvals/search_launchable", { keyword: "leave", page_size: 100 }, LAUNCHABLE],
      [`GET /approval/v4/approvals/${CODE}/detail`, DEFINITION],
      ["POST /approval/v4/instances/initiate", {
        approval_code: CODE,
        form: ENCODED_FORM,
        node_approver_list: [{ key: "n1", value: ["ou_b"] }],
      }, { instance_code: "I1", instance_link: "https://applink.feishu.cn/i1" }],
    ],
    expectedResult: { instance_id: "I1", url: "https://applink.feishu.cn/i1" },
    invalidInput: [{ form: { Kind: "Sik" } }, /Kind: There is no option "Sik"/],
  },
  {
    tool: "approval.create_instance",
    when: "as the app",
    args: { definition: CODE, form: { Kind: "Sick" }, approvers: [{ user: "ou_b", step: "Manager" }], user: "ou_a" },
    expectedRequests: [
      [`GET /approval/v4/approvals/${CODE}?with_option=true`, DEFINITION],
      ["POST /approval/v4/instances", {
        approval_code: CODE,
        open_id: "ou_a",
        form: ENCODED_FORM,
        node_approver_open_id_list: [{ key: "n1", value: ["ou_b"] }],
        uuid: "<key>",
      }, { instance_code: "I1" }],
    ],
    expectedResult: { instance_id: "I1" },
    invalidInput: [{ user: undefined }, /No user is signed in/],
  },
  ...createIdentityCases("approval.approve_task", {
    routes: ["tasks/pass", "tasks/approve"],
    body: TASK,
    statusAfter: "APPROVED",
    expectedResult: { task_id: "t1", instance_status: "approved" },
  }),
  ...createIdentityCases("approval.reject_task", {
    args: { comment: "No" },
    routes: ["tasks/refuse", "tasks/reject"],
    body: { ...TASK, comment: "No" },
    statusAfter: "REJECTED",
    expectedResult: { task_id: "t1", instance_status: "rejected" },
  }),
  ...createIdentityCases("approval.transfer_task", {
    args: { to: "ou_b" },
    routes: [`tasks/forward${OPEN_IDS}`, "tasks/transfer"],
    body: { ...TASK, transfer_user_id: "ou_b" },
    statusAfter: "PENDING",
    expectedResult: { task_id: "t1", instance_status: "pending" },
  }),
  ...createIdentityCases("approval.cc_instance", {
    args: { to: ["ou_b"] },
    routes: [`instances/add_cc${OPEN_IDS}`, "instances/cc"],
    body: { instance_code: "I1", cc_user_ids: ["ou_b"] },
    expectedResult: { done: true },
  }),
  ...createIdentityCases("approval.cancel_instance", {
    applicant: "ou_me",
    routes: ["instances/recall", "instances/cancel"],
    body: { instance_code: "I1" },
    statusAfter: "CANCELED",
    expectedResult: { instance_id: "I1", instance_status: "canceled" },
  }),
];
