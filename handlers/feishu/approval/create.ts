import { conflict, invalid } from "../../../src/core/errors.ts";
import { selectByName } from "../../../src/handler/matching.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Handler } from "../types.ts";
import { resolveActingUser } from "../shared/me.ts";
import { withdrawIfPending } from "./decide.ts";
import { type Definition, findDefinition } from "./definition.ts";
import { fillForm } from "./fill.ts";

/** Maps `approvers` to the steps whose approver the applicant selects. Returns undefined if there are no such steps. */
function assignApprovers(
  approvers: readonly { user: string; step?: string }[],
  { steps }: Definition,
): { key: string; value: string[] }[] | undefined {
  const selectableSteps = steps.filter(({ need_approver }) => need_approver).map((step) => ({
    ...step,
    id: step.node_id,
  }));
  if (selectableSteps.length === 0) {
    if (approvers.length === 0) return;
    throw invalid("This approval has fixed approvers.", "Omit `approvers`.");
  }
  if (selectableSteps.length > 1 && approvers.some(({ step }) => !step)) {
    throw invalid("Several steps need an approver.", "Set `step` on each item of `approvers`.", {
      valid: selectableSteps.map(({ name }) => name),
    });
  }
  const approversByStep = Map.groupBy(
    approvers,
    ({ step }) => step ? selectByName(step, selectableSteps, "step") : selectableSteps[0],
  );
  return selectableSteps.map((step) => {
    const value = approversByStep.get(step)?.map(({ user }) => user) ?? [];
    if (value.length === 0) {
      throw invalid(`The step "${step.name}" needs an approver.`, "Ask the user who it should be.");
    }
    if (value.length > 1 && !step.approver_chosen_multi) {
      throw invalid(
        `The step "${step.name}" takes one approver, but received ${value.length}.`,
        "Pass one in `approvers`.",
      );
    }
    return { key: step.id, value };
  });
}

export const createInstance: Handler<"approval.create_instance"> = async (args, context) => {
  const definition = await findDefinition(args.definition, context);
  if (definition.isDisabled) {
    throw conflict(
      `The approval "${definition.name}" is disabled.`,
      "An admin can enable it, or name its replacement.",
    );
  }
  const applicant = await resolveActingUser(args.user, context);
  const { form, lines } = await fillForm(definition.widgets, args.form, context);
  const approvers = assignApprovers(args.approvers ?? [], definition);

  const names = context.isPreviewed ? await lookUpUserNames([applicant], context) : undefined;
  context.target(definition.code);
  const { plan } = context;
  plan.show("definition", { id: definition.code, name: definition.name });
  plan.show("form", lines);
  plan.hide("user");
  plan.show("applicant", { id: applicant, name: names?.get(applicant) });

  const body = { approval_code: definition.code, form: JSON.stringify(form) };
  const { instance_code, instance_link: url } = context.identity === "user"
    ? plan.add("approval.v4.instance.initiate", { body: { ...body, node_approver_list: approvers } })
    : plan.add("approval.v4.instance.create", {
      body: { ...body, open_id: applicant, node_approver_open_id_list: approvers },
    });
  const instance_id = plan.requireField(instance_code, "List the user's submitted approvals before retrying.");
  plan.undo(withdrawIfPending, instance_id);
  return { instance_id, url };
};
