import { invalid, notFound } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Api, Context, Handler } from "../types.ts";
import { splitLines } from "./text.ts";

type Indicator = NonNullable<Api["okr.v2.okrIndicator.patch"]["reply"]["indicator"]>;
type IndicatorChange = NonNullable<Api["okr.v2.okrIndicator.patch"]["request"]["body"]>;
type IndicatorTarget = { objective?: string; key_result?: string };
type IndicatorContext = Context<"okr.v2.okrObjectiveIndicator.list" | "okr.v2.okrKeyResultIndicator.list">;

const STATUS_NAMES = ["on_track", "at_risk", "delayed"];
const TARGET_OBJECTIVE = 2;
const TARGET_KEY_RESULT = 3;
const MANUAL_CALCULATION = 0;
const BUILT_IN_UNITS = ["PERCENT", "NONE", "YUAN", "DOLLAR"];
const MAX_UNIT_LENGTH = 5;

async function fetchIndicator(
  { objective, key_result }: IndicatorTarget,
  context: IndicatorContext,
): Promise<Indicator> {
  const { indicator } = objective
    ? await context.call("okr.v2.okrObjectiveIndicator.list", { path: { objective_id: objective } })
    : await context.call("okr.v2.okrKeyResultIndicator.list", { path: { key_result_id: key_result! } });
  if (indicator?.id) return indicator;
  throw notFound(
    `${objective ? "Objective" : "Key result"} ${objective || key_result} has no indicator.`,
    "Its owner can add one in Feishu OKR.",
  );
}

function parseUnit(input: string): Indicator["unit"] {
  const builtInUnit = input === "%" ? "PERCENT" : input.toUpperCase();
  if (BUILT_IN_UNITS.includes(builtInUnit)) return { unit_type: 0, unit_value: builtInUnit };
  if ([...input].length <= MAX_UNIT_LENGTH) return { unit_type: 1, unit_value: input };
  throw invalid(
    `A custom unit must have at most ${MAX_UNIT_LENGTH} characters: received "${truncateText(input)}".`,
    "Shorten it.",
  );
}

export const getIndicator: Handler<"okr.get_indicator"> = async (args, context) => ({
  indicator: await fetchIndicator(args, context),
});

const selectFields = (indicator: Indicator, names: (keyof IndicatorChange)[]): IndicatorChange =>
  Object.fromEntries(names.map((name) => [name, indicator[name]]));

const readIndicator = defineOperation(
  "okr.read_indicator",
  async ({ names, ...target }: IndicatorTarget & { names: (keyof IndicatorChange)[] }, context: IndicatorContext) =>
    selectFields(await fetchIndicator(target, context), names),
);

/** Returns the values of an indicator for the preview, by parameter name. */
function describeIndicator(indicator: IndicatorChange): Record<string, PreviewValue | undefined> {
  const { current_value: current, start_value: start, target_value: target, unit, indicator_status } = indicator;
  const status = STATUS_NAMES[indicator_status ?? -1];
  return {
    current,
    start,
    target,
    unit: unit && (unit.unit_type === 0 ? { label: `unit_${unit.unit_value.toLowerCase()}` } : unit.unit_value),
    status: status && { label: `status=${status}` },
  };
}

export const updateIndicator: Handler<"okr.update_indicator"> = async (args, context) => {
  const { objective, key_result, current, start, target, status } = args;
  const { plan } = context;
  const unit = args.unit ? parseUnit(args.unit) : undefined;
  const indicator = await fetchIndicator(args, context);

  /** Returns the manual calculation type if a calculated field is set, because it would otherwise be overwritten. */
  function overrideCalculation(name: "current" | "status", calculationType = MANUAL_CALCULATION): number | undefined {
    if (args[name] === undefined || calculationType === MANUAL_CALCULATION) return;
    plan.note("switches_to_manual", { field: { label: name } });
    context.tip(
      `The indicator's ${name === "current" ? "current value" : name} switches from automatic to manual calculation.`,
    );
    return MANUAL_CALCULATION;
  }

  const body = {
    current_value: current,
    start_value: start,
    target_value: target,
    unit,
    indicator_status: status,
    current_value_calculate_type: overrideCalculation("current", indicator.current_value_calculate_type),
    status_calculate_type: overrideCalculation("status", indicator.status_calculate_type),
  };
  const names = (Object.keys(body) as (keyof IndicatorChange)[]).filter((name) => body[name] !== undefined);
  plan.lock(indicator.id, names);
  plan.expect(readIndicator, { objective, key_result, names }, selectFields(indicator, names));
  const before = describeIndicator(indicator);
  for (const [label, after] of Object.entries(describeIndicator(body))) {
    if (after === undefined) continue;
    plan.hide(label);
    plan.change([{ label }], before[label], after);
  }
  return plan.add("okr.v2.okrIndicator.patch", { path: { indicator_id: indicator.id }, body }, { verifyEcho: true });
};

export const listProgress: Handler<"okr.list_progress"> = ({ objective, key_result }, context) =>
  objective
    ? context.pages("okr.v2.okrObjectiveProgress.list", { path: { objective_id: objective } })
    : context.pages("okr.v2.okrKeyResultProgress.list", { path: { key_result_id: key_result! } });

export const addProgress: Handler<"okr.add_progress"> = (args, context) => {
  const { objective, key_result, source_url, source_title } = args;
  if (!/^https?:\/\//.test(source_url)) {
    throw invalid(`source_url is not an HTTP(S) URL: "${truncateText(source_url)}".`, "Start it with https://.");
  }
  // The v1 API uses different rich text field names than v2.
  const blocks = splitLines(args.text).map((text) => ({
    type: "paragraph" as const,
    paragraph: { elements: [{ type: "textRun" as const, textRun: { text } }] },
  }));
  const target = { target_id: objective ?? key_result!, target_type: objective ? TARGET_OBJECTIVE : TARGET_KEY_RESULT };
  return context.plan.add("okr.v1.progressRecord.create", {
    body: { ...target, content: { blocks }, source_url, source_title },
  });
};
