import { invalid, notFound } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { lookUpDepartmentNames } from "../shared/departments.ts";
import { lookUpUserNames } from "../shared/names.ts";
import { assertNothingDiscarded } from "../shared/omitted_values.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { Api, Context, Handler } from "../types.ts";

type Sides = NonNullable<Api["directory.v1.collaborationRule.update"]["request"]["body"]>;
type Side = NonNullable<Sides["subjects"]>;
type SidePrefix = "our" | "their";
type RuleArgs = Parameters<Handler<"trustparty.create_rule">>[0] & { discard_omitted?: boolean };
type RuleContext = Context<
  "directory.v1.collaborationRule.list" | "contact.v3.user.batch" | "contact.v3.department.batch"
>;

interface RuleKey {
  tenant: string;
  rule: string;
}

/** The department id that stands for all members. The API rejects a side that has other ids beside it. */
const EVERYONE = "0";
const MAX_SIDE_SIZE = 99;
/** The field of a side that each parameter suffix sets. */
const SIDE_FIELDS = { users: "open_user_ids", departments: "open_department_ids", groups: "open_group_ids" } as const;
const SUFFIXES = Object.keys(SIDE_FIELDS) as (keyof typeof SIDE_FIELDS)[];

const listIds = (side: Side = {}): string[] => SUFFIXES.flatMap((suffix) => side[SIDE_FIELDS[suffix]] ?? []);

const parseSide = (prefix: SidePrefix, args: RuleArgs): Side =>
  Object.fromEntries(SUFFIXES.flatMap((suffix) => {
    const ids = args[`${prefix}_${suffix}`];
    return ids ? [[SIDE_FIELDS[suffix], ids]] : [];
  }));

function validateSide(prefix: SidePrefix, side: Side): Side {
  const idCount = listIds(side).length;
  if (idCount > 1 && side.open_department_ids?.includes(EVERYONE)) {
    throw invalid(
      `${prefix}_departments has 0 (everyone), which cannot be combined with other users, departments or groups.`,
      "Use 0 alone. To replace it in an existing rule, set discard_omitted to true.",
    );
  }
  if (idCount > MAX_SIDE_SIZE) {
    throw invalid(
      `${prefix}_users, ${prefix}_departments and ${prefix}_groups have ${idCount} ids in total, but the limit is ${MAX_SIDE_SIZE}.`,
      "Split them across several rules.",
    );
  }
  return side;
}

/**
 * Returns the side to send. The API replaces both sides, so omitted lists are copied from `currentSide`. That is absent
 * if the rules cannot be listed, or if the side includes someone who is no longer shared.
 */
function mergeSide(prefix: SidePrefix, args: RuleArgs, currentSide: Side | undefined): Side {
  const requestedSide = parseSide(prefix, args);
  const isRequested = listIds(requestedSide).length > 0;
  if (isRequested && (args.discard_omitted || requestedSide.open_department_ids?.includes(EVERYONE))) {
    return validateSide(prefix, requestedSide);
  }
  if (listIds(currentSide).length === 0) {
    const omittedNames = SUFFIXES.map((suffix) => `${prefix}_${suffix}` as const).filter((name) => !args[name]);
    const reason = `Feishu did not return ${prefix} side of the rule`;
    if (!isRequested) throw invalid(`${reason}, so it cannot be kept.`, `Pass ${omittedNames.join(" or ")}.`);
    assertNothingDiscarded(omittedNames, args, reason);
  }
  return validateSide(prefix, { ...currentSide, ...requestedSide });
}

const readSides = defineOperation("trustparty.read_sides", async ({ tenant, rule }: RuleKey, { all }: RuleContext) => {
  const rules = await all("directory.v1.collaborationRule.list", { query: { target_tenant_key: tenant } });
  const found = rules.find(({ rule_id }) => rule_id === rule);
  return found ? { subjects: found.subjects, objects: found.objects } : null;
});

async function describeOurSide(side: Side | undefined, context: RuleContext): Promise<PreviewValue[]> {
  if (!context.isPreviewed) return [];
  const names = new Map([
    ...await lookUpUserNames(side?.open_user_ids ?? [], context),
    ...await lookUpDepartmentNames(side?.open_department_ids ?? [], context),
  ]);
  return listIds(side).map((id) => id === EVERYONE ? { label: "whole_company" } : { id, name: names.get(id) });
}

/**
 * Locks a rule that is about to be replaced or deleted, and shows whom it covers. Returns its sides, null if there is no
 * such rule, or undefined if the caller may not list rules.
 */
async function watchRule({ tenant, rule }: RuleKey, context: RuleContext): Promise<Partial<Sides> | null | undefined> {
  const { plan } = context;
  plan.lock(tenant, [rule]);
  const sides = await readIfPermitted(plan.watch(readSides, { tenant, rule }));
  if (sides) {
    plan.show("previous_ours", await describeOurSide(sides.subjects, context));
    plan.show("previous_theirs", listIds(sides.objects));
  }
  return sides;
}

export const createRule: Handler<"trustparty.create_rule"> = (args, { plan }) =>
  plan.add("directory.v1.collaborationRule.create", {
    query: { target_tenant_key: args.tenant },
    body: {
      subjects: validateSide("our", parseSide("our", args)),
      objects: validateSide("their", parseSide("their", args)),
    },
  });

export const updateRule: Handler<"trustparty.update_rule"> = async (args, context) => {
  const { plan } = context;
  const sides = await watchRule(args, context);
  if (sides === null) throw notFound(`There is no rule ${args.rule}.`, "trustparty.list_rules lists the rules.");
  const subjects = mergeSide("our", args, sides?.subjects);
  const objects = mergeSide("their", args, sides?.objects);
  plan.show("resulting_ours", await describeOurSide(subjects, context));
  plan.show("resulting_theirs", listIds(objects));
  return plan.add("directory.v1.collaborationRule.update", {
    path: { collaboration_rule_id: args.rule },
    query: { target_tenant_key: args.tenant },
    body: { subjects, objects },
  });
};

export const deleteRule: Handler<"trustparty.delete_rule"> = async (args, context) => {
  await watchRule(args, context);
  return context.plan.add("directory.v1.collaborationRule.delete", {
    path: { collaboration_rule_id: args.rule },
    query: { target_tenant_key: args.tenant },
  });
};
