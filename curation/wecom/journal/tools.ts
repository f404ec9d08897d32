import { id, type Tools } from "../../../src/declaration/mod.ts";
import { createDepartmentParam, createMemberParam, MEMBER_DESCRIPTION } from "../shared/directory.ts";
import { createTimeRangeParams } from "../shared/ranges.ts";

export const tools: Tools = {
  "wecom_journal.list_reports": {
    description: "List the ids of WeCom work reports, such as daily and weekly ones, by when they were submitted.",
    keywords: ["汇报列表", "日报", "周报", "月报", "谁交了汇报", "status updates"],
    effect: "read",
    calls: ["journal.report.list"],
    handler: true,
    params: {
      ...createTimeRangeParams(31),
      author: createMemberParam(MEMBER_DESCRIPTION).optional(),
      department: createDepartmentParam().optional(),
      template_id: id().optional(),
    },
    list: true,
    returns: "{ report_id: string }",
    example: { since: "-7d" },
  },
  "wecom_journal.get_report": {
    description: "Read a WeCom work report. Its attachments, places, lists of people and comments are withheld.",
    keywords: ["汇报详情", "日报内容", "周报内容", "看汇报", "read weekly"],
    effect: "read",
    calls: ["journal.report.get"],
    handler: true,
    params: { report_id: id("From wecom_journal.list_reports.") },
    returns: `{
      name?: string; template_id?: string; author?: Person; submitted?: Seconds;
      recipients?: number; read_by?: number; comments?: number; text?: string;
    }`,
    long: "text",
    example: { report_id: "41eJ1a2b" },
  },
};
