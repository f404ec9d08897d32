import type { ConsentDescription } from "@cloudflare/workers-oauth-provider";
import { html } from "hono/html";
import { truncateText } from "../../utils/text.ts";
import type { Permission } from "../server/grants.ts";
import {
  type BilingualText,
  createTranslator,
  type Markup,
  renderButtons,
  renderPage,
  renderRow,
  type Translator,
} from "./layout.ts";

/** The client that requests access, and the permissions that it would get. */
export interface ConsentRequest {
  client: ConsentDescription;
  handle: string;
  permissions: Permission[];
  /** Whether only the users in `MCP_APP_ACCESS` get app-wide access. The user is unknown until after this page. */
  isAppAccessRestricted: boolean;
}

/** The name of the form field that holds the `provider` of each selected app-wide permission. */
export const APP_ACCESS_FIELD = "app";

/** The display names of the domains. A domain that is not listed is displayed by its identifier. */
const DOMAIN_LABELS: Record<string, BilingualText> = {
  ai: ["AI 识别与翻译", "AI recognition and translation"],
  aily: ["Aily 智能伙伴", "Aily assistants"],
  application: ["应用管理", "app administration"],
  approval: ["审批", "approvals"],
  attendance: ["考勤", "attendance"],
  bitable: ["多维表格", "Base"],
  board: ["画板", "whiteboards"],
  calendar: ["日历", "calendar"],
  chatgroup: ["群管理", "group administration"],
  contact: ["通讯录", "directory"],
  docx: ["文档", "documents"],
  drive: ["云空间", "drive"],
  feishu: ["工具目录", "tool catalogue"],
  helpdesk: ["服务台", "help desk"],
  hire: ["招聘", "hiring"],
  im: ["消息与群组", "messages and groups"],
  lingo: ["词典", "glossary"],
  mail: ["邮箱", "mail"],
  mdm: ["主数据", "master data"],
  minutes: ["妙记", "minutes"],
  okr: ["OKR", "OKRs"],
  org: ["组织信息", "organisation details"],
  search: ["搜索", "search"],
  security: ["安全审计", "security audit"],
  sheets: ["电子表格", "spreadsheets"],
  slides: ["幻灯片", "slides"],
  spark: ["妙搭应用", "Spark apps"],
  task: ["任务", "tasks"],
  trustparty: ["关联组织", "linked organisations"],
  vc: ["视频会议", "meetings"],
  wecom: ["工具目录", "tool catalogue"],
  wecom_approval: ["审批", "approvals"],
  wecom_checkin: ["打卡", "check-ins"],
  wecom_contact: ["通讯录", "directory"],
  wecom_customer: ["客户", "customers"],
  wecom_dial: ["公费电话", "call records"],
  wecom_doc: ["文档", "documents"],
  wecom_journal: ["汇报", "work reports"],
  wecom_kf: ["微信客服", "customer service"],
  wecom_live: ["直播", "live streams"],
  wecom_meeting: ["会议", "meetings"],
  wecom_message: ["消息", "messages"],
  wecom_schedule: ["日程", "calendar"],
  wiki: ["知识库", "wiki"],
  workflow: ["工作流", "workflows"],
};

const PLATFORM_LABELS: Record<string, BilingualText> = { feishu: ["飞书", "Feishu"], wecom: ["企业微信", "WeCom"] };

function formatDomains(translate: Translator, domains: string[]): string {
  return domains.map((domain) => translate(...DOMAIN_LABELS[domain] ?? [domain, domain])).join(translate("、", ", "));
}

function formatPermissionTitle(translate: Translator, { provider, identity, isMount }: Permission): string {
  if (isMount) {
    return translate(
      `挂载的服务 ${provider}，使用本服务器的凭据`,
      `The mounted server ${provider}, with this server's credentials`,
    );
  }
  const platform = translate(...PLATFORM_LABELS[provider] ?? [provider, provider]);
  return identity === "user"
    ? translate(`${platform}，以你的身份`, `${platform}, as you`)
    : translate(`${platform}，以应用的身份`, `${platform}, as the app`);
}

function renderPermission(translate: Translator, permission: Permission): Markup {
  const { provider, identity, isMount, readDomains, writeDomains } = permission;
  const title = formatPermissionTitle(translate, permission);
  const heading = identity === "user"
    ? title
    : html`<label><input type="checkbox" name="${APP_ACCESS_FIELD}" value="${provider}">${title}</label>`;
  const renderDomainRow = (label: string, domains: string[]): Markup | false =>
    domains.length > 0 &&
    renderRow(label, isMount ? translate("它已启用的工具", "its enabled tools") : formatDomains(translate, domains));
  return html`
    <section>
      <h2>${heading}</h2>
      <dl>
        ${renderDomainRow(translate("可以读取", "May read"), readDomains)}
        ${renderDomainRow(translate("可以修改", "May change"), writeDomains)}
      </dl>
    </section>
  `;
}

function renderAppAccessNote(translate: Translator, isRestricted: boolean): Markup {
  const effect = translate(
    "以下各项不以你的身份操作，可能访问同事的数据。勾选后才会授予。",
    "The following do not act as you, and may reach your colleagues' data. Each is granted only if you select it.",
  );
  const restriction = isRestricted &&
    translate("仅对管理员指定的用户生效。", " They apply only to users whom your administrator has named.");
  return html`<p class="note">${effect}${restriction}</p>`;
}

/** The host of a private-use URI is arbitrary text, so only its scheme identifies the recipient. */
function formatRedirectWarning(translate: Translator, client: ConsentDescription): string {
  const { protocol } = new URL(client.redirectUri);
  if (!["http:", "https:"].includes(protocol)) {
    return translate(
      `授权将交给你设备上打开 ${protocol} 链接的程序。只有刚刚从它发起了登录，才请继续。`,
      `Access will be granted to the program that opens ${protocol} links on your device. Continue only if you just started signing in from it.`,
    );
  }
  return client.redirectIsLoopback
    ? translate(
      "授权将交给你电脑上的一个程序。只有刚刚从它发起了登录，才请继续。",
      "Access will be granted to a program on your computer. Continue only if you just started signing in from it.",
    )
    : translate(
      `授权将交给 ${client.redirectHost}。只有你认识它并刚刚从那里发起了登录，才请继续。`,
      `Access will be granted to ${client.redirectHost}. Continue only if you recognise it and just started signing in there.`,
    );
}

export function renderConsentPage(
  request: Request,
  { client, handle, permissions, isAppAccessRestricted }: ConsentRequest,
  headers: Headers,
): Response {
  const translate = createTranslator(request);
  // The name is untrusted, and bidirectional control characters in it could reorder the surrounding text.
  const clientName = truncateText(client.clientName.replace(/\p{C}/gu, ""), 60);
  const publisher = client.clientDomain ??
    translate("未验证：名称由客户端自己填写", "Not verified: the name is provided by the client");
  const { user = [], tenant = [] } = Object.groupBy(permissions, ({ identity }) => identity);
  const renderPermissions = (group: Permission[]): Markup[] =>
    group.map((permission) => renderPermission(translate, permission));
  const writeLabel = translate(
    "允许上面列出的修改。不勾选则只能读取。",
    "Allow the changes listed above. Otherwise access is read-only.",
  );
  const writeCheckbox = html`<p><label><input type="checkbox" name="write">${writeLabel}</label></p>`;
  const body = html`
    <p class="muted">${translate(
      "它将获得下列权限。下一步是登录飞书。",
      "It will get the access below. Next, you sign in to Feishu.",
    )}</p>
    <form method="post" action="/authorize">
      <input type="hidden" name="handle" value="${handle}">
      <dl>
        ${renderRow(translate("发布者", "Publisher"), publisher)}
        ${renderRow(translate("重定向地址", "Redirect URL"), client.redirectUri)}
      </dl>
      ${renderPermissions(user)}
      ${tenant.length > 0 && renderAppAccessNote(translate, isAppAccessRestricted)}
      ${renderPermissions(tenant)}
      ${permissions.some(({ writeDomains }) => writeDomains.length > 0) && writeCheckbox}
      <p class="warning">${formatRedirectWarning(translate, client)}</p>
      ${renderButtons(translate("拒绝", "Deny"), translate("允许并登录", "Allow and sign in"))}
    </form>
  `;
  const title = translate(`允许“${clientName}”使用你的飞书？`, `Allow “${clientName}” to use your Feishu account?`);
  return renderPage({ translate, title, body }, { headers });
}
