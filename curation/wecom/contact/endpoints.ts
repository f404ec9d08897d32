import type { Endpoints } from "../../../src/declaration/mod.ts";
import {
  defineGet,
  defineReadPost,
  defineWritePost,
  NEXT_CURSOR_FIELD,
  PAGE_FIELDS,
} from "../shared/endpoint_builders.ts";

const DEPARTMENT = "{ id: number; name?: string; parentid?: number; department_leader?: string[] }";
const USER = `{
  userid: string; name?: string; alias?: string; position?: string; status?: number;
  department?: number[]; main_department?: number; direct_leader?: string[];
}`;

export const endpoints: Endpoints = {
  "contacts.department.get": defineGet("department/get", {
    query: "{ id: number }",
    reply: `{ department?: ${DEPARTMENT} }`,
  }),
  "contacts.department.list": defineGet("department/list", {
    query: "{ id?: number }",
    reply: `{ department?: ${DEPARTMENT}[] }`,
  }),
  "contacts.department.listIds": defineGet("department/simplelist", {
    query: "{ id?: number }",
    reply: "{ department_id?: { id: number; parentid?: number }[] }",
  }),
  "contacts.tag.create": defineWritePost("tag/create", { body: "{ tagname: string }", reply: "{ tagid?: number }" }),
  "contacts.tag.get": defineGet("tag/get", {
    query: "{ tagid: number }",
    reply: "{ tagname?: string; userlist?: { userid: string; name?: string }[]; partylist?: number[] }",
  }),
  "contacts.tag.list": defineGet("tag/list", { reply: "{ taglist?: { tagid: number; tagname?: string }[] }" }),
  "contacts.tag.update": defineWritePost("tag/update", { body: "{ tagid: number; tagname: string }" }),
  "contacts.user.findByEmail": defineReadPost("user/get_userid_by_email", {
    body: "{ email: string; email_type: 1 | 2 }",
    reply: "{ userid?: string }",
  }),
  "contacts.user.findByPhone": defineReadPost("user/getuserid", {
    body: "{ mobile: string }",
    reply: "{ userid?: string }",
  }),
  "contacts.user.get": defineGet("user/get", { query: "{ userid: string }", reply: USER }),
  "contacts.user.list": defineGet("user/list", {
    query: "{ department_id: number }",
    reply: `{ userlist?: ${USER}[] }`,
  }),
  "contacts.user.listIds": defineReadPost("user/list_id", {
    credential: "contactSecret",
    pageSize: 10_000,
    body: `{ ${PAGE_FIELDS} }`,
    reply: `{ dept_user?: { userid: string; department?: number }[]; ${NEXT_CURSOR_FIELD} }`,
  }),
  "contacts.user.listNames": defineGet("user/simplelist", {
    query: "{ department_id: number }",
    reply: "{ userlist?: { userid: string; name?: string; department?: number[] }[] }",
  }),
};
