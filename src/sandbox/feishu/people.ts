import { type Api, throwApiError } from "./api.ts";

/** An employee of the fictional company. */
export interface Person {
  /** The user id, such as `ou_chenjing`. */
  open_id: string;
  /** The Chinese name. It is not unique. */
  name: string;
  /** The name in pinyin, such as `Chen Jing`. */
  en_name: string;
  /** The contact address, which also identifies a message recipient or a collaborator. */
  email: string;
  /** The company mailbox. Only the `directory/v1` search finds a person by it. */
  enterprise_email?: string;
  /** The phone number, without a country code. */
  mobile: string;
  /** The position, such as 产品经理. */
  job_title: string;
  /** The `open_department_id` of each of the person's departments. */
  department_ids: string[];
  /** The open_id of the manager, who approves the person's requests. */
  leader_user_id?: string;
  /** Whether the person has left the company. No search finds them, but their id still resolves. */
  is_resigned?: boolean;
}

/** A department of the fictional company. */
export interface Department {
  /** The id, such as `od-sales`. */
  open_department_id: string;
  /** The Chinese name. */
  name: string;
  /** The id of the department above. It is absent for a top-level department. */
  parent_department_id?: string;
}

/** A part of the directory. A department includes its members and its sub-departments. */
export interface ContactRange {
  /** The open_ids of the people who are listed individually. */
  userIds?: string[];
  /** The `open_department_id` of each listed department. */
  departmentIds?: string[];
}

/** The directory. */
export interface People {
  /** The employees. */
  all: Person[];
  /** The departments. The company itself is not listed. */
  departments: Department[];
  /** The app's contact range (通讯录权限范围), which limits a tenant token. By default, all members. */
  contactRange?: ContactRange;
  /** The app's data range for `directory/v1` (组织架构), which also limits its employee search. By default, all members. */
  directoryRange?: ContactRange;
  /** Each user's visible range (组织架构可见范围) by open_id, which limits their token. By default, all members. */
  visibleRanges: Map<string, ContactRange>;
  /** The field-level scopes of `directory/v1` that the app lacks. It has all others. */
  withheldScopes: Set<string>;
  /** Returns the person whose open_id is `id`. Throws if there is none. */
  get(id: string): Person;
}

/** The open_id of the demo's signed-in user. */
export const DEMO_USER_ID = "ou_chenjing";
export const TENANT_DOMAIN = "example.feishu.cn";

// All employees are fictional. Two are named 王芳, to exercise ambiguous names.
const EMPLOYEES = [
  ["chenjing", "陈静", "Chen Jing", "产品经理", "od-product"],
  ["zhangsan", "张三", "Zhang San", "工程师", "od-engineering"],
  ["lisi", "李四", "Li Si", "设计师", "od-product"],
  ["wangwu", "王五", "Wang Wu", "销售", "od-sales"],
  ["zhaoliu", "赵六", "Zhao Liu", "总经理", "od-product"],
  ["wangfang1", "王芳", "Wang Fang", "工程师", "od-engineering"],
  ["wangfang2", "王芳", "Wang Fang", "销售", "od-sales"],
];

function seedPeople(): People {
  const all = EMPLOYEES.map(([username, name, en_name, job_title, department], index) => ({
    open_id: `ou_${username}`,
    name,
    en_name,
    job_title,
    email: `${username}@example.com`,
    enterprise_email: `${username}@example.com`,
    mobile: `1380000000${index}`,
    department_ids: [department],
    leader_user_id: username === "zhaoliu" ? undefined : "ou_zhaoliu",
  }));
  const departments = Object.entries({ "od-product": "产品部", "od-engineering": "研发部", "od-sales": "销售部" })
    .map(([open_department_id, name]) => ({ open_department_id, name }));
  const getPerson = (id: string): Person =>
    all.find(({ open_id }) => open_id === id) ?? throwApiError(99992351, "unknown open_id");
  return { all, departments, visibleRanges: new Map(), withheldScopes: new Set(), get: getPerson };
}

export function servePeople(api: Api): People {
  const people = seedPeople();
  api.addRoute(
    "GET /tenant/v2/tenant/query",
    () => ({ tenant: { name: "Sandbox", domain: TENANT_DOMAIN, tenant_key: "sandbox" } }),
    "tenant",
  );
  api.addRoute("GET /authen/v1/user_info", ({ actor }) => {
    const { open_id, name, en_name, email, enterprise_email, mobile, is_resigned } = people.get(actor);
    if (is_resigned) throwApiError(20021, "User resigned", 200);
    return { open_id, name, en_name, email, enterprise_email, mobile, tenant_key: "sandbox" };
  }, "user");
  return people;
}
