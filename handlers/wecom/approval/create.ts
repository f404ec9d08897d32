import { forbidden } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Handler } from "../types.ts";
import { describeEntries, fillForm, toFormContent } from "./form.ts";
import { readTemplate } from "./template.ts";

/** Limits of the approver's notification: three lines of 20 characters, including the ellipsis. */
const SUMMARY_LIMITS = { lines: 3, characters: 19 };
const APPROVAL_STEP = { type: 1, apv_rel: 1 };

export const createRequest: Handler<"wecom_approval.create_request"> = async (args, context) => {
  const { template_id, applicant, department, approvers } = args;
  const { requester } = context;
  // The app's token can submit for any member, so the requester is enforced here. Userids are case-insensitive.
  if (requester && requester.toLowerCase() !== applicant.toLowerCase()) {
    throw forbidden(
      `applicant must be the requester (${requester}): received ${applicant}.`,
      "Ask the applicant to submit the request.",
    );
  }
  const template = await readTemplate(template_id, context);
  const entries = await fillForm(args.fields, template.fields, context);
  const lines = entries.map(({ field, displayText }) => `${field.name}: ${displayText}`);
  context.plan.show("template_id", { id: template_id, name: template.name });
  context.plan.show("fields", describeEntries(entries));
  if (!approvers) context.plan.show("approvers", { label: "template_approvers" });
  const { sp_no } = context.plan.add("approval.request.create", {
    body: {
      creator_userid: applicant,
      template_id,
      choose_department: department,
      use_template_approver: approvers ? 0 : 1,
      process: approvers && { node_list: approvers.map((userid) => ({ ...APPROVAL_STEP, userid: [userid] })) },
      apply_data: { contents: entries.map(toFormContent) },
      summary_list: lines.slice(0, SUMMARY_LIMITS.lines)
        .map((line) => ({ summary_info: [{ text: truncateText(line, SUMMARY_LIMITS.characters), lang: "zh_CN" }] })),
    },
  });
  return { request_id: sp_no };
};
