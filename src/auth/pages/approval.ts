import { html } from "hono/html";
import type { PreviewDetail, WritePreview } from "../../core/result.ts";
import type { PageApproval } from "../../pipeline/writes/approval_page.ts";
import { renderChanges } from "./changes.ts";
import {
  createLanguageTranslator,
  isLongText,
  type Markup,
  renderButtons,
  renderElement,
  renderPage,
  renderRow,
  type Translator,
} from "./layout.ts";
import { renderMarkdown } from "./markdown.ts";

/** The name of the form field that holds the CSRF token. Pages that are already open submit it, so it must not change. */
export const CSRF_FIELD = "proof";

/** Each value of a list has its own element, so that no value can imitate two. */
function renderDetail({ label, values, format }: PreviewDetail, translate: Translator): Markup {
  if (values.length > 1) {
    const items = values.map((value) => renderElement("li", value));
    return renderRow(`${label} (${values.length})`, renderElement("ul", items, "values"));
  }
  if (format === "markdown") return renderRow(label, renderMarkdown(values[0], translate), "long");
  return renderRow(label, values[0], isLongText(values[0]) ? "long" : "");
}

const renderTerms = (terms: PreviewDetail[]): Markup | false =>
  terms.length > 0 &&
  html`<dl class="terms">${terms.map(({ label, values }) => renderRow(label, values.join("\n")))}</dl>`;

/** Renders one section for each preview. Terms that apply to all of them are shown once, at the end. */
function renderPreviews(previews: WritePreview[], translate: Translator): Markup {
  const isCommon = (term: PreviewDetail): boolean =>
    previews.every(({ terms }) => terms.some((other) => JSON.stringify(other) === JSON.stringify(term)));
  const isBatch = previews.length > 1;
  const sections = previews.map(({ action, risk, details, changes, notes, terms }, index) =>
    html`
      <section class="${isBatch && risk === "high-risk-write" ? "high-risk" : ""}">
        <h2>${isBatch && `${index + 1}. `}${action}</h2>
        ${details.length > 0 && html`<dl>${details.map((detail) => renderDetail(detail, translate))}</dl>`}
        ${renderChanges(changes, translate)}
        ${notes.map((note) => html`<p class="note">${note}</p>`)}
        ${renderTerms(terms.filter((term) => !isCommon(term)))}
      </section>
    `
  );
  const content = isBatch ? renderElement("ol", sections.map((section) => renderElement("li", section))) : sections;
  return html`${content}${renderTerms(previews[0].terms.filter(isCommon))}`;
}

/** Renders the hosted or the local page, wholly in the preview's language. Only the hosted page has a `userName`. */
export function renderApprovalPage(
  { question, expiresAt }: PageApproval,
  { userName, csrfToken }: { userName?: string; csrfToken: string },
): Response {
  const translate = createLanguageTranslator(question.language);
  const isHighRisk = question.risk === "high-risk-write";
  const remainingMinutes = Math.ceil((expiresAt - Date.now()) / 60_000);
  const warning = translate(
    "高风险操作：它可能删除或覆盖内容、扩大访问范围，或替人做决定。",
    "High risk: this may delete or overwrite content, widen access, or decide for someone.",
  );
  const introduction = translate(
    `${userName ? `${userName}，` : ""}你的助手请求执行以下操作。此请求 ${remainingMinutes} 分钟后失效。`,
    `${
      userName ? `${userName}, your` : "Your"
    } assistant requests the following. The request expires in ${remainingMinutes} min.`,
  );
  const body = html`
    <p class="muted">${introduction}</p>
    <div>${renderPreviews(question.previews, translate)}</div>
    ${isHighRisk && html`<p class="warning">${warning}</p>`}
    <form method="post">
      <input type="hidden" name="${CSRF_FIELD}" value="${csrfToken}">
      ${renderButtons(translate("拒绝", "Decline"), translate("批准", "Approve"), isHighRisk ? "danger" : "primary")}
    </form>
  `;
  return renderPage({ translate, title: question.heading, body, isFormLocal: true });
}
