/**
 * Renders previews as the plain text of an approval prompt.
 * @module
 */
import type { PlannedWrite } from "../../core/plan.ts";
import type { ApprovalQuestion, PreviewDetail, WritePreview } from "../../core/result.ts";
import type { CallContext } from "../context.ts";
import { Translator } from "./translator.ts";

const MAX_INLINE_ITEM_LENGTH = 40;

/** No value may start a line of its own, where it could imitate a line of the prompt. */
const toSingleLine = (text: string): string => text.replaceAll("\n", " ⏎ ");

const isSameDetail = (left: PreviewDetail, right: PreviewDetail): boolean =>
  JSON.stringify(left) === JSON.stringify(right);

function formatDetail({ label, values }: PreviewDetail, translator: Translator): string[] {
  const prefix = toSingleLine(values.length > 1 ? `${label} (${values.length})` : label) +
    translator.translate("$colon");
  // An item with labelled fields gets its own line, where its fields cannot be read as those of the next item.
  const isShortItem = (value: string): boolean =>
    value.length <= MAX_INLINE_ITEM_LENGTH && !value.includes(translator.translate("$colon"));
  const isInline = values.every((value) => !value.includes("\n") && (values.length === 1 || isShortItem(value)));
  if (isInline) return [prefix + values.join(translator.translate("$separator"))];
  const lines = values.length === 1 ? values[0].split("\n") : values.map(toSingleLine);
  return [prefix.trimEnd(), ...lines.map((line) => `│ ${line}`)];
}

/** Returns the lines that describe a preview's changes and notes. */
export function formatEffects({ changes, notes }: WritePreview, translator: Translator): string[] {
  const colon = translator.translate("$colon");
  return [...changes.map(({ subject, before, after }) => `• ${subject}${colon}${before} → ${after}`), ...notes]
    .map(toSingleLine);
}

export async function createApprovalQuestion({ calls }: PlannedWrite, call: CallContext): Promise<ApprovalQuestion> {
  const translator = await Translator.create(call);
  const previews = calls.map(({ plan }) => plan.preview);
  const { dynamicDomain, profile } = call.app;
  const platform = dynamicDomain
    ? translator.translate("$mounted_server", { name: dynamicDomain })
    : translator.findText("$platform") ?? profile.title;
  const heading = translator.translate(calls.length > 1 ? "$heading_many" : "$heading", {
    platform,
    count: calls.length,
  });
  const isShared = (term: PreviewDetail): boolean =>
    calls.length > 1 && previews.every(({ terms }) => terms.some((other) => isSameDetail(term, other)));
  const sharedTerms = previews[0].terms.filter(isShared);
  const sections = previews.map((preview, index) =>
    [
      toSingleLine(calls.length > 1 ? `${index + 1}. ${preview.action}` : preview.action),
      ...preview.details.flatMap((detail) => formatDetail(detail, translator)),
      ...formatEffects(preview, translator),
      ...preview.terms.filter((term) => !sharedTerms.some((shared) => isSameDetail(term, shared)))
        .flatMap((term) => formatDetail(term, translator)),
    ].join("\n")
  );
  if (sharedTerms.length > 0) {
    const lines = sharedTerms.flatMap((term) => formatDetail(term, translator));
    sections.push([translator.translate("$shared_terms", { count: calls.length }), ...lines].join("\n"));
  }
  const highRiskNumbers = calls.flatMap(({ risk }, index) => risk === "high-risk-write" ? index + 1 : []);
  if (calls.length > 1 && highRiskNumbers.length > 0) {
    const numbers = highRiskNumbers.join(translator.translate("$separator"));
    sections.unshift(translator.translate("$high_risk_calls", { numbers }));
  }
  return {
    tool: call.tool.spec.name,
    risk: highRiskNumbers.length > 0 ? "high-risk-write" : "write",
    identity: calls[0].identity,
    message: [heading, ...sections].join(calls.length > 1 ? "\n\n" : "\n"),
    language: translator.language,
    heading,
    previews,
  };
}
