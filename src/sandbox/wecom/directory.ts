import { type Api, CREDENTIALS, throwApiError } from "./server.ts";

/** The userid of the demo user, 陈静. */
export const DEMO_USER_ID = "chenjing";

/** A member, in the response format of `user/get`. */
export interface Member {
  /** The account id, in lower case, such as `chenjing`. */
  userid: string;
  /** The Chinese name. It is not unique. */
  name: string;
  /** The job title, such as 销售经理. */
  position: string;
  /** The ids of the member's departments. */
  department: number[];
  /** The userids of the member's managers. */
  direct_leader: string[];
  /** The phone number, without a country code. */
  mobile: string;
  /** The address, which is `<userid>@example.com` in the seed data. */
  email: string;
  /** The account status: 1 is active, 2 is disabled, 4 is not activated, and 5 has left. */
  status: number;
}

/** The company's members, departments and tags. */
export interface Directory {
  /** The members of all departments. */
  members: Member[];
  /** The departments. The company has `id` 1 and `parentid` 0, and `department_leader` contains userids. */
  departments: { id: number; name: string; parentid: number; department_leader: string[] }[];
  /** The tags, each with the userids of its members. */
  tags: { tagid: number; tagname: string; userids: string[] }[];
}

const PEOPLE: [userid: string, name: string, position: string, department: number, leader?: string][] = [
  ["liuyang", "刘洋", "总经理", 1],
  [DEMO_USER_ID, "陈静", "销售经理", 2, "liuyang"],
  ["zhangsan", "张三", "客户经理", 2, DEMO_USER_ID],
  ["wangwei", "王伟", "客户经理", 2, DEMO_USER_ID],
  ["lina", "李娜", "研发负责人", 3, "liuyang"],
  ["wangwei2", "王伟", "工程师", 3, "lina"],
];

function seedDirectory(): Directory {
  return {
    members: PEOPLE.map(([userid, name, position, department, leader], index) => ({
      userid,
      name,
      position,
      department: [department],
      direct_leader: leader ? [leader] : [],
      mobile: `1380000000${index}`,
      email: `${userid}@example.com`,
      status: 1,
    })),
    departments: [
      { id: 1, name: "示例科技", parentid: 0, department_leader: ["liuyang"] },
      { id: 2, name: "销售部", parentid: 1, department_leader: [DEMO_USER_ID] },
      { id: 3, name: "研发部", parentid: 1, department_leader: ["lina"] },
    ],
    tags: [{ tagid: 1, tagname: "值班", userids: ["zhangsan", "wangwei2"] }],
  };
}

/** Returns the member whose id is `userid`, ignoring case. */
export const findMember = ({ members }: Directory, userid: string): Member | undefined =>
  members.find((member) => member.userid === userid.toLowerCase());

export function serveDirectory({ addRoute }: Api): Directory {
  const directory = seedDirectory();
  const { members, departments, tags } = directory;
  const getDepartment = (id: string | number): Directory["departments"][number] =>
    departments.find((candidate) => candidate.id === Number(id)) ?? throwApiError(60123, "invalid party id");
  const listSubtree = (id: string | number = 1): Directory["departments"] => [
    getDepartment(id),
    ...departments.filter(({ parentid }) => parentid === Number(id)).flatMap((child) => listSubtree(child.id)),
  ];
  const listMembers = (id: string): Member[] =>
    members.filter((member) => member.department.includes(getDepartment(id).id));
  const getTag = (id: string | number): Directory["tags"][number] =>
    tags.find(({ tagid }) => tagid === Number(id)) ?? throwApiError(40068, "invalid tagid");
  const requireUniqueTagName = (name: string): string =>
    tags.some(({ tagname }) => tagname === name) ? throwApiError(40071, "tag name already exists") : name;
  const findUserId = (field: "mobile" | "email", value: string): object => ({
    userid: (members.find((member) => member[field] === value) ?? throwApiError(46004, "user no exist")).userid,
  });

  addRoute<{ userid: string }>(
    "GET user/get",
    ({ userid }) => findMember(directory, userid) ?? throwApiError(60111, "userid not found"),
  );
  addRoute<{ mobile: string }>("POST user/getuserid", ({ mobile }) => findUserId("mobile", mobile));
  addRoute<{ email: string }>("POST user/get_userid_by_email", ({ email }) => findUserId("email", email));
  addRoute<{ department_id: string }>(
    "GET user/list",
    ({ department_id }) => ({ userlist: listMembers(department_id) }),
  );
  addRoute<{ department_id: string }>("GET user/simplelist", ({ department_id }) => ({
    userlist: listMembers(department_id).map(({ userid, name, department }) => ({ userid, name, department })),
  }));
  addRoute<{ cursor?: string; limit: number }>("POST user/list_id", ({ cursor = "0", limit }) => {
    const rows = members.flatMap(({ userid, department }) => department.map((id) => ({ userid, department: id })));
    const end = Number(cursor) + limit;
    return { dept_user: rows.slice(Number(cursor), end), next_cursor: end < rows.length ? String(end) : "" };
  }, CREDENTIALS.contactSecret);

  addRoute<{ id: string }>("GET department/get", ({ id }) => ({ department: getDepartment(id) }));
  addRoute<{ id?: string }>("GET department/list", ({ id }) => ({ department: listSubtree(id) }));
  addRoute<{ id?: string }>("GET department/simplelist", ({ id }) => ({
    department_id: listSubtree(id).map(({ id, parentid }) => ({ id, parentid })),
  }));

  addRoute("GET tag/list", () => ({ taglist: tags.map(({ tagid, tagname }) => ({ tagid, tagname })) }));
  addRoute<{ tagid: string }>("GET tag/get", ({ tagid }) => ({
    tagname: getTag(tagid).tagname,
    userlist: getTag(tagid).userids.map((userid) => ({ userid, name: findMember(directory, userid)?.name })),
    partylist: [],
  }));
  addRoute<{ tagname: string }>("POST tag/create", ({ tagname }) => ({
    tagid: tags.push({ tagid: tags.length + 1, tagname: requireUniqueTagName(tagname), userids: [] }),
  }));
  addRoute<{ tagid: number; tagname: string }>("POST tag/update", ({ tagid, tagname }) => {
    getTag(tagid).tagname = requireUniqueTagName(tagname);
  });
  return directory;
}
