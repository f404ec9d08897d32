/**
 * The layout and components of all pages. Pages have no script, and `html` escapes every interpolated value.
 * @module
 */
import { html, raw } from "hono/html";
import type { Language } from "../../declaration/tools.ts";

export type Markup = ReturnType<typeof html>;
/** Markup, or text that is escaped when it is rendered. */
export type Content = Markup | string | Content[];
/** Returns the argument that is in the user's language. */
export type Translator = (chinese: string, english: string) => string;

const STYLE = `
:root{color-scheme:light dark;--background:#f4f5f7;--card:#fff;--text:#1f2329;--muted:#5f6670;--border:#e2e4e8;--primary:#245bdb;--link:#245bdb;--warning:#fff4e0;--danger:#c9302c;--removed:#fde7e6;--added:#dff5e3}
@media(prefers-color-scheme:dark){:root{--background:#16181c;--card:#22252b;--text:#e9ebee;--muted:#a3a9b3;--border:#383c44;--primary:#3b6fe6;--link:#8fb0ff;--warning:#43351a;--danger:#d9433f;--removed:#4d2627;--added:#1f402a}}
*{box-sizing:border-box}
body{margin:0;padding:8vh 16px 32px;background:var(--background);color:var(--text);font:15px/1.6 system-ui,"PingFang SC","Microsoft YaHei","Noto Sans CJK SC",sans-serif}
main{max-width:620px;margin:auto;padding:clamp(20px,5vw,32px);background:var(--card);border:1px solid var(--border);border-radius:12px;overflow-wrap:anywhere}
h1{margin:4px 0 12px;font-size:22px;line-height:1.35}
p{margin:12px 0 0}
small,dt,.muted{color:var(--muted)}
dl{margin:20px 0 0;border-top:1px solid var(--border)}
dl>div{display:flex;gap:16px;padding:10px 0;border-bottom:1px solid var(--border)}
dt{flex:0 0 96px}
dd{flex:1;margin:0;min-width:0;white-space:pre-wrap;unicode-bidi:isolate;overflow-x:auto}
section{margin-top:16px;padding:12px 16px;border:1px solid var(--border);border-radius:8px}
section.high-risk{border-left:4px solid var(--danger)}
h2{margin:0;font-size:17px}
ul,ol{margin:0;padding:0;list-style:none}
section dl,dl.terms{margin:4px 0 0;border:0}
section dl>div,.terms>div{gap:4px 12px;padding:4px 0;border:0}
dl>div.long{flex-direction:column}
.long dt{flex:none}
.long dd{padding:8px 12px;border-radius:6px;background:var(--background)}
.values{display:flex;flex-wrap:wrap;gap:4px}
.values li{padding:0 8px;border-radius:4px;background:var(--background)}
table{width:100%;margin-top:10px;border-collapse:collapse;table-layout:fixed;font-size:14px}
th,td{padding:6px 8px;border:1px solid var(--border);text-align:left;vertical-align:top;white-space:pre-wrap}
.changes th{color:var(--muted);font-weight:400}
del,ins{padding:1px 3px;border-radius:4px;background:var(--removed);unicode-bidi:isolate}
ins{background:var(--added);text-decoration:none}
.changes del{text-decoration:none}
.diff{margin-top:4px;padding:8px 12px;border:1px solid var(--border);border-radius:6px;white-space:pre-wrap}
.diff ins{text-decoration:underline}
.replaced del,.replaced ins{display:block;margin:4px 0;padding:4px 8px;text-decoration:none}
.replaced del::before{content:"− "}
.replaced ins::before{content:"+ "}
.markdown>:first-child,.markdown li>div>:first-child,blockquote>:first-child{margin-top:0}
.markdown p,.markdown ul,blockquote,pre{margin:8px 0 0}
.markdown li{display:flex;gap:6px}
.markdown li>span{flex:none}
.markdown li>div{flex:1;min-width:6em}
.markdown table{table-layout:auto}
.markdown th,.markdown td{min-width:5em}
.heading{font-size:16px;font-weight:700}
blockquote{padding-left:10px;border-left:3px solid var(--border)}
pre,samp,.url{font:13px/1.6 ui-monospace,Menlo,Consolas,monospace;white-space:pre-wrap}
pre,samp,.url,.image{padding:1px 4px;border-radius:4px;background:var(--card)}
pre{padding:8px}
.url{color:var(--link)}
.image{border:1px dashed var(--muted)}
details{margin-top:8px}
summary{color:var(--muted);font-size:13px;cursor:pointer}
.note{margin-top:8px;padding:6px 12px;border-radius:6px;background:var(--warning)}
.terms{font-size:14px}
section+dl.terms,ol+dl.terms{margin:12px 17px 0}
section .terms{margin-top:8px;padding-top:4px;border-top:1px solid var(--border)}
code,.warning{display:block;margin-top:16px;padding:10px 14px;border-radius:8px;background:var(--background)}
.warning{background:var(--warning)}
input{margin:0 6px 0 0;accent-color:var(--primary)}
.buttons{display:flex;gap:12px;margin-top:24px}
button{flex:1;padding:10px;border:1px solid var(--border);border-radius:8px;background:none;color:inherit;font:inherit;font-weight:600;cursor:pointer}
button.primary,button.danger{border:0;background:var(--primary);color:#fff}
button.danger{background:var(--danger)}`;

const PAGE_HEADERS = {
  "content-type": "text/html; charset=utf-8",
  "x-frame-options": "DENY",
  "x-content-type-options": "nosniff",
  // With `no-referrer`, browsers would submit same-origin forms with `Origin: null`.
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
  vary: "accept-language",
};

/** A longer value gets the full width of the page, below its label. */
const MAX_INLINE_LENGTH = 80;

export const isLongText = (text: string): boolean => text.length > MAX_INLINE_LENGTH || text.includes("\n");

export const createLanguageTranslator = (language: Language): Translator => (chinese, english) =>
  language === "zh" ? chinese : english;

/** Selects Chinese, unless `accept-language` starts with another language. */
export function createTranslator({ headers }: Request): Translator {
  const isChinese = /^\s*(zh|\*|$)/i.test(headers.get("accept-language") ?? "");
  return createLanguageTranslator(isChinese ? "zh" : "en");
}

/** `isFormLocal` restricts forms to the page's origin. Browsers apply that to the redirects of a submission too. */
export function renderPage(
  { translate, title, body, isFormLocal }: {
    translate: Translator;
    title: string;
    body: Markup;
    isFormLocal?: boolean;
  },
  init: ResponseInit = {},
): Response {
  const headers = new Headers(init.headers);
  Object.entries(PAGE_HEADERS).forEach(([name, value]) => headers.set(name, value));
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; base-uri 'none'; frame-ancestors 'none'`;
  headers.set("content-security-policy", isFormLocal ? `${policy}; form-action 'self'` : policy);
  const markup = html`
    <!DOCTYPE html>
    <html lang="${translate("zh-CN", "en")}">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title}</title>
      <style nonce="${nonce}">${raw(STYLE)}</style>
      <main><small>${translate("飞书工具", "Feishu tools")}</small><h1>${title}</h1>${body}</main>
    </html>
  `;
  return new Response(String(markup), { ...init, headers });
}

/** Adds no whitespace, which `white-space: pre-wrap` would display. `tag` and `className` must be constants. */
export const renderElement = (tag: string, content: Content, className = ""): Markup =>
  html`${raw(className ? `<${tag} class="${className}">` : `<${tag}>`)}${content}${raw(`</${tag}>`)}`;

export const renderRow = (label: string, value: Content, className = ""): Markup =>
  html`
    <div class="${className}">
      <dt>${label}</dt>
      <dd>${value}</dd>
    </div>
  `;

/** The deny button is first, which makes it the default, so the Enter key never grants access. */
export const renderButtons = (denyLabel: string, allowLabel: string, allowClass = "primary"): Markup =>
  html`
    <div class="buttons">
      <button name="decision" value="deny">${denyLabel}</button>
      <button name="decision" value="allow" class="${allowClass}">${allowLabel}</button>
    </div>
  `;

export function createRedirect(location: string, headers: Headers = new Headers()): Response {
  headers.set("location", location);
  headers.set("cache-control", "no-store");
  return new Response(null, { status: 303, headers });
}

/** A text in both of the pages' languages. */
export type BilingualText = readonly [chinese: string, english: string];

const NOTICES = {
  home: [200, ["连接你的 AI 助手", "Connect your assistant"], [
    "把这个地址添加到 MCP 客户端，然后用飞书登录。",
    "Add this URL to your MCP client, then sign in with Feishu.",
  ]],
  signedIn: [200, ["已登录", "You are signed in"], [
    "可以关闭此页，回到终端。",
    "Close this page and return to the terminal.",
  ]],
  signInRenewed: [200, ["已登录", "You are signed in"], [
    "可以关闭此页，回到对话中重试。",
    "Close this page, and try again in your conversation.",
  ]],
  approved: [200, ["已批准", "Approved"], [
    "可以关闭此页，回到对话查看结果。如果助手已停止等待，请让它继续。操作只会执行一次。",
    "Return to the conversation for the result. If the assistant has stopped waiting, tell it to continue. The action runs once.",
  ]],
  declined: [200, ["已拒绝", "Declined"], [
    "没有做任何更改。可以关闭此页。",
    "Nothing was changed. You can close this page.",
  ]],
  signInCancelled: [403, ["没有登录", "Not signed in"], [
    "登录已取消，没有做任何更改。",
    "The sign-in was cancelled, and nothing was changed.",
  ]],
  invalidRequest: [400, ["此页面已失效", "This page is no longer valid"], [
    "请求已过期、已使用，或来自其他网站或浏览器。请从客户端或原链接重新开始。",
    "The request has expired, was already used, or came from another site or browser. Start again from your client or the original link.",
  ]],
  approvalNotFound: [404, ["没有待批准的请求", "No pending approval"], [
    "请求已过期、已执行，或属于其他用户。重新打开链接可再次登录。刚才登录的是：",
    "The request has expired, was already executed, or belongs to another user. Reopen the link to sign in again. You were signed in as:",
  ]],
  approvalClosed: [404, ["没有待批准的请求", "No pending approval"], [
    "请求已过期或已处理。如仍需执行，请让助手重新发起。",
    "The request has expired or was already decided. If you still need the action, ask the assistant to repeat it.",
  ]],
  tenantMismatch: [403, ["此账号不属于本企业", "This account belongs to another organisation"], [
    "请在飞书中切换到公司账号后重试。此账号的企业标识（tenant_key）是：",
    "Switch to your company's account in Feishu, and try again. This account's tenant_key is:",
  ]],
  clientUnverified: [400, ["无法验证此客户端", "This client could not be verified"], [
    "无法获取客户端的元数据文档。请稍后重试。",
    "The client's metadata document could not be fetched. Try again later.",
  ]],
  signInFailed: [502, ["登录失败", "The sign-in failed"], [
    "请重试。如果仍然失败，把这条信息发给管理员：",
    "Try again. If it still fails, send this message to your administrator:",
  ]],
  internalError: [500, ["服务器内部错误", "Internal server error"], ["请稍后重试。", "Try again later."]],
} satisfies Record<string, readonly [status: number, title: BilingualText, text: BilingualText]>;

/** Renders a page with a fixed message and no form. `detail` is displayed below it. `language` overrides the browser's. */
export function renderNoticePage(
  request: Request,
  kind: keyof typeof NOTICES,
  { detail, headers, language }: { detail?: string; headers?: HeadersInit; language?: Language } = {},
): Response {
  const translate = language ? createLanguageTranslator(language) : createTranslator(request);
  const [status, title, text] = NOTICES[kind];
  const body = html`<p>${translate(...text)}</p>${detail && html`<code>${detail}</code>`}`;
  return renderPage({ translate, title: translate(...title), body }, { status, headers });
}
