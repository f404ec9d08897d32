/**
 * Converts the numeric codes of a mail rule to preview values. The label of a code has the key `name=code`.
 * @module
 */
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import type { Api, Context } from "../types.ts";
import { describeFolder } from "./mailbox.ts";
import { joinWithLabel } from "../shared/preview_values.ts";

export type RuleBody = Api["mail.v1.userMailboxRule.update"]["request"]["body"];
type Folder = { id?: string; name: string };

export const ACTION_MOVE = 11;

export const describeMatch = (code: number): PreviewValue => ({ label: code === 1 ? "match=all" : "match=any" });

export function describeCondition(
  { type, operator, input = "" }: RuleBody["condition"]["items"][number],
): PreviewValue {
  const field = { label: `field=${type}` };
  if (!operator) return field;
  return { label: "rule_condition", values: { field, operator: { label: `operator=${operator}` }, value: input } };
}

function describeAction({ type, input = "" }: RuleBody["action"]["items"][number], folders: Folder[]): PreviewValue {
  const path = folders.find(({ id }) => id === input)?.name;
  return { label: `action=${type}`, values: { target: describeFolder({ id: input, path }) } };
}

/** Returns the display values of each setting of `rule`, by the key of its label. */
const describeSettings = (rule: RuleBody, folders: Folder[]): Record<string, PreviewValue[]> => ({
  name: [rule.name],
  enabled: [rule.is_enable],
  match: [describeMatch(rule.condition.match_type)],
  conditions: rule.condition.items.map(describeCondition),
  actions: rule.action.items.map((action) => describeAction(action, folders)),
  stop: [rule.ignore_the_rest_of_rules ?? false],
});

const joinValues = (values: PreviewValue[] = []): PreviewValue | undefined => joinWithLabel("value_list", values);

/** Shows each setting that differs between `before` and `after`. Without `after`, the rule is deleted. */
export async function showRuleChanges(
  { mailbox, before, after }: { mailbox: string; before: RuleBody; after?: RuleBody },
  context: Context<"mail.v1.userMailboxFolder.list">,
): Promise<void> {
  const [oldActions, newActions] = [before, after].map((rule) => rule?.action.items ?? []);
  const needsFolderNames = JSON.stringify(oldActions) !== JSON.stringify(newActions) &&
    [...oldActions, ...newActions].some(({ type }) => type === ACTION_MOVE);
  const request = { path: { user_mailbox_id: mailbox } };
  const { items: folders = [] } = needsFolderNames &&
      await loadForPreview(() => context.call("mail.v1.userMailboxFolder.list", request), context) || {};
  const newSettings = after && describeSettings(after, folders);
  for (const [label, values] of Object.entries(describeSettings(before, folders))) {
    if (JSON.stringify(values) === JSON.stringify(newSettings?.[label])) continue;
    context.plan.hide(label);
    context.plan.change([{ label }], joinValues(values), joinValues(newSettings?.[label]));
  }
}
