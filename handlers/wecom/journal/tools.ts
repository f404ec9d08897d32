import { formatDate, formatTime } from "../../../src/handler/time/format.ts";
import { buildFilters, getLocalizedText } from "../shared/wire.ts";
import type { Api, Handler } from "../types.ts";

type Report = NonNullable<Api["journal.report.get"]["reply"]["info"]>;
type ReportField = NonNullable<NonNullable<Report["apply_data"]>["contents"]>[number];

const HTML_ENTITIES: Record<string, string> = { nbsp: " ", lt: "<", gt: ">", quot: '"', "#39": "'", amp: "&" };

/** Converts HTML to plain text. Removing the tags also removes image and file URLs. */
const stripHtml = (html: string): string =>
  html.replace(/<(br|\/p|\/div|\/li|\/tr|\/h\d)\b[^<>]*>/gi, "\n").replace(/<\/?[a-z][^<>]*>/gi, "")
    .replace(/&(nbsp|lt|gt|quot|#39|amp);/g, (_, name) => HTML_ENTITIES[name]).trim();

/** Formats only allowlisted control types, so that any type that WeCom adds is withheld. */
function formatFieldValue({ control, value = {} }: ReportField, timeZone: string): string | undefined {
  switch (control) {
    case "Text":
    case "Textarea":
      return value.text;
    case "Number":
      return value.new_number;
    case "Money":
      return value.new_money;
    case "Formula":
      return value.formula?.value;
    case "Date": {
      const ms = Number(value.date?.s_timestamp) * 1000;
      return ms ? (value.date?.type === "day" ? formatDate : formatTime)(ms, timeZone) : undefined;
    }
    case "Selector":
      return value.selector?.options?.map((option) => getLocalizedText(option.value)).join(", ");
    case "Table":
      return value.children?.map(({ list = [] }) => `\n- ${formatFields(list, timeZone).join("; ")}`).join("");
    default:
      return "(withheld)";
  }
}

function formatFields(fields: readonly ReportField[], timeZone: string): string[] {
  return fields.filter(({ control }) => control !== "Tips")
    .map((field) => `${getLocalizedText(field.title)}: ${formatFieldValue(field, timeZone) ?? ""}`);
}

export const listReports: Handler<"wecom_journal.list_reports"> = (args, { pages }) => {
  const { since, until, author, department, template_id } = args;
  const body = {
    starttime: since,
    endtime: until,
    filters: buildFilters({ creator: author, department, template_id }),
  };
  return pages("journal.report.list", { body }, (ids) => ids.map((report_id) => ({ report_id })));
};

export const getReport: Handler<"wecom_journal.get_report"> = async ({ report_id }, { call, timeZone }) => {
  const { info = {} } = await call("journal.report.get", { body: { journaluuid: report_id } });
  const lines = [stripHtml(info.sys_journal_data ?? ""), ...formatFields(info.apply_data?.contents ?? [], timeZone)];
  return {
    name: info.template_name,
    template_id: info.template_id,
    author: info.submitter?.userid,
    submitted: info.report_time,
    recipients: info.receivers?.length,
    read_by: info.readed_receivers?.length,
    comments: info.comments?.length,
    text: lines.filter(Boolean).join("\n"),
  };
};
