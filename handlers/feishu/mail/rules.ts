import { invalid, upstream } from "../../../src/core/errors.ts";
import { selectByName } from "../../../src/handler/matching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";
import { isSystemFolder } from "./mailbox.ts";
import { ACTION_MOVE, describeCondition, describeMatch, type RuleBody, showRuleChanges } from "./rule_preview.ts";

type RulesContext = Context<"mail.v1.userMailboxRule.list">;
type Rule = RuleBody & { id: string };

/** The content key for the order of a mailbox's rules. */
const ORDER_KEY = "rule_order";
const MATCH_ALL = 1;
/** Field codes from this value up are boolean properties of the mail, and take no operator or value. */
const MIN_BOOLEAN_FIELD = 12;
const OPERATOR_CONTAINS = 1;
/** Operator codes from this value up take no value. */
const MIN_UNARY_OPERATOR = 7;
/** The action codes for forwarding and for sharing to a chat. */
const FORWARDING_ACTIONS = [12, 13];
/** The action codes that a rule made in the client may have, and that the API lists as unsupported. 8 adds a label. */
const UNSUPPORTED_ACTIONS = [8, ...FORWARDING_ACTIONS];

function toWireCondition(
  { field, operator, value }: { field: number; operator?: number; value?: string },
  index: number,
): RuleBody["condition"]["items"][number] {
  const isBooleanField = field >= MIN_BOOLEAN_FIELD;
  const takesValue = !isBooleanField && (operator ?? OPERATOR_CONTAINS) < MIN_UNARY_OPERATOR;
  if (isBooleanField && operator) throw invalid(`conditions[${index}] takes no operator.`, "Pass only field.");
  if (takesValue !== (value !== undefined)) {
    throw invalid(`conditions[${index}] ${takesValue ? "requires a" : "takes no"} value.`, "Correct that condition.");
  }
  return { type: field, operator: isBooleanField ? undefined : operator ?? OPERATOR_CONTAINS, input: value };
}

function toWireActions(actions: number[] = [], folder?: { id: string }): RuleBody["action"]["items"] {
  if (folder && isSystemFolder(folder.id)) {
    throw invalid(
      `folder must be a user's folder, but ${folder.id} is a system folder.`,
      "Use the action archive, spam, never_spam or delete.",
    );
  }
  return [
    ...[...new Set(actions)].map((type) => ({ type })),
    ...folder ? [{ type: ACTION_MOVE, input: folder.id }] : [],
  ];
}

async function fetchRules(mailbox: string, { call }: RulesContext): Promise<Rule[]> {
  const { items = [] } = await call("mail.v1.userMailboxRule.list", { path: { user_mailbox_id: mailbox } });
  return items.map(({ id = "", ...rule }) => ({ ...rule, id }));
}

/** Returns all rules in order, or only rule `id`. */
const readRules = defineOperation(
  "mail.read_rules",
  async ({ mailbox, id }: { mailbox: string; id?: string }, context: RulesContext) =>
    (await fetchRules(mailbox, context)).filter((rule) => rule.id === (id ?? rule.id)),
);

const checkRetainedActions = defineOperation(
  "mail.check_retained_actions",
  async (input: { mailbox: string; id: string; actions: RuleBody["action"]["items"] }, context: RulesContext) => {
    const [rule] = await readRules.run(input, context);
    const droppedActions = input.actions.filter((action) =>
      !rule?.action.items.some(({ type, input }) => type === action.type && input === action.input)
    );
    if (droppedActions.length === 0) return;
    const destinations = droppedActions.map(({ type, input }) => input || `action ${type}`).join(", ");
    context.partial(upstream(
      `The rule was updated, but Feishu dropped its label, forward or share action: ${destinations}.`,
      "Ask the user to add it again in the mail client.",
    ));
  },
);

/** Shows the enabled forwarding rules. Changing one, or a rule before it, can forward additional mail. */
function showForwarding(rules: readonly Rule[], { plan }: RulesContext): void {
  for (const { name, action } of rules.filter(({ is_enable }) => is_enable)) {
    for (const { type, input } of action.items) {
      if (!FORWARDING_ACTIONS.includes(type)) continue;
      plan.note("rule_forwards", { name, destination: input || { label: "unknown_destination" } });
    }
  }
}

export const createRule: Handler<"mail.create_rule"> = (args, { plan }) => {
  const { mailbox, name, conditions, match = MATCH_ALL, actions, folder, stop = false } = args;
  const body = {
    name,
    condition: { match_type: match, items: conditions.map(toWireCondition) },
    action: { items: toWireActions(actions, folder) },
    ignore_the_rest_of_rules: stop,
    is_enable: true,
  };
  // These include the default operator and the default of `match`.
  plan.show("conditions", body.condition.items.map(describeCondition));
  if (conditions.length > 1) plan.show("match", describeMatch(match));
  plan.lock(mailbox, [ORDER_KEY]);
  return plan.add("mail.v1.userMailboxRule.create", { path: { user_mailbox_id: mailbox }, body }, { verifyEcho: true });
};

export const updateRule: Handler<"mail.update_rule"> = async (args, context) => {
  const { plan } = context;
  const { mailbox, enabled, name, conditions, match, actions, folder, stop } = args;
  const items = conditions?.map(toWireCondition);
  const rules = await fetchRules(mailbox, context);
  const current = selectByName(args.rule, rules, "rule");
  const retainedActions = actions ? [] : current.action.items.filter(({ type }) => !folder || type !== ACTION_MOVE);
  const body: RuleBody = {
    name: name ?? current.name,
    condition: { match_type: match ?? current.condition.match_type, items: items ?? current.condition.items },
    action: { items: [...retainedActions, ...toWireActions(actions, folder)] },
    ignore_the_rest_of_rules: stop ?? current.ignore_the_rest_of_rules,
    is_enable: enabled ?? current.is_enable,
  };
  plan.show("rule", current.name);
  await showRuleChanges({ mailbox, before: current, after: body }, context);
  showForwarding(rules.map((rule) => rule === current ? { ...body, id: current.id } : rule), context);
  plan.lock(mailbox, [current.id]);
  plan.expect(readRules, { mailbox, id: current.id }, [current]);
  plan.add("mail.v1.userMailboxRule.update", { path: { user_mailbox_id: mailbox, rule_id: current.id }, body });
  const unsupportedActions = retainedActions.filter(({ type }) => UNSUPPORTED_ACTIONS.includes(type));
  if (unsupportedActions.length === 0) return;
  plan.compute(checkRetainedActions, { mailbox, id: current.id, actions: unsupportedActions });
};

export const reorderRules: Handler<"mail.reorder_rules"> = async ({ mailbox, rules: prioritized }, context) => {
  const { plan } = context;
  const rules = await plan.watch(readRules, { mailbox });
  const orderedRules = [...new Set([...prioritized.map((input) => selectByName(input, rules, "rule")), ...rules])];
  const [before, after] = [rules, orderedRules].map((list) => list.map(({ name }) => name).join(", "));
  plan.hide("rules");
  plan.change([{ label: "rule_order" }], before, after);
  showForwarding(orderedRules, context);
  const body = { rule_ids: orderedRules.map(({ id }) => id) };
  plan.lock(mailbox, [ORDER_KEY, ...body.rule_ids]);
  plan.add("mail.v1.userMailboxRule.reorder", { path: { user_mailbox_id: mailbox }, body });
};

export const deleteRule: Handler<"mail.delete_rule"> = async ({ mailbox, rule: input }, context) => {
  const { plan } = context;
  const rule = selectByName(input, await fetchRules(mailbox, context), "rule");
  plan.show("rule", rule.name);
  await showRuleChanges({ mailbox, before: rule }, context);
  plan.lock(mailbox, [rule.id]);
  plan.expect(readRules, { mailbox, id: rule.id }, [rule]);
  plan.add("mail.v1.userMailboxRule.delete", { path: { user_mailbox_id: mailbox, rule_id: rule.id } });
};
