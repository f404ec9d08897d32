import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineReadPost } from "../shared/endpoint_builders.ts";

const TEXTS = "{ text?: string; lang?: string }[]";
const MEMBER = "{ userid?: string }";
const FILTERS = "filters?: { key: string; value: string }[]";
const OPTIONS = `options?: { key: string; value?: ${TEXTS} }[]`;
/** Returns the type of a submitted report field. `rows` adds a table's rows, which cannot contain tables. */
const buildReportFieldType = (rows = ""): string =>
  `{
  control?: string;
  title?: ${TEXTS};
  value?: {
    text?: string; new_number?: string; new_money?: string; formula?: { value?: string };
    date?: { type?: string; s_timestamp?: string }; selector?: { ${OPTIONS} }; ${rows}
  };
}`;

export const endpoints: Endpoints = {
  "journal.report.get": defineReadPost("oa/journal/get_record_detail", {
    body: "{ journaluuid: string }",
    reply: `{ info?: {
      template_id?: string; template_name?: string; report_time?: number; sys_journal_data?: string;
      submitter?: ${MEMBER}; receivers?: ${MEMBER}[]; readed_receivers?: ${MEMBER}[];
      apply_data?: { contents?: ${buildReportFieldType(`children?: { list?: ${buildReportFieldType()}[] }[]`)}[] };
      comments?: { comment_time?: number }[];
    } }`,
  }),
  "journal.report.list": defineReadPost("oa/journal/get_record_list", {
    pageSize: 100,
    paging: { first: 0, last: "endflag" },
    body: `{ starttime: number; endtime: number; cursor?: number; limit?: number; ${FILTERS} }`,
    reply: "{ journaluuid_list?: string[]; next_cursor?: number; endflag?: number }",
  }),
};
