import type { Decision, Decisions } from "../../src/declaration/mod.ts";

const CURATED_AREAS =
  `admin aily application approval attendance authen base bitable board calendar contact directory docs_ai
  docx drive helpdesk hire im lingo mail mdm meeting_room minutes okr search security_and_compliance sheets slides_ai
  spark task tenant translation trust_party vc wiki`.split(/\s+/);

const deferArea = (reason: string, ...keywords: string[]): Decision => ({ state: "deferred", reason, keywords });
const forbidArea = (reason: string, ...keywords: string[]): Decision => ({ state: "forbidden", reason, keywords });

/** Which API areas have tools. The generator rejects a tool in any area that is not curated. */
export const decisions: Decisions = {
  ...Object.fromEntries(CURATED_AREAS.map((area) => [area, { state: "curated" }])),

  apaas: deferArea("Each low-code app has its own data model, which no fixed tool fits.", "低代码平台"),
  baike: deferArea("The older name of the glossary, which the lingo tools cover."),
  block: deferArea("For developers of widgets.", "小组件"),
  bot: { state: "curated", reason: "Only the bot's own id is read, to detect a mention in an event." },
  cardkit: deferArea("Streaming cards are how a host shows its own output.", "流式卡片"),
  docs: deferArea("Its Markdown export drops embedded content, so documents are read by block."),
  document_ai: deferArea("Reads identity papers and receipts from bytes.", "证件识别", "发票识别"),
  moments: deferArea("Can read one post by id, and nothing lists them.", "公司圈"),
  optical_char_recognition: deferArea("Models read images themselves.", "文字识别", "ocr"),
  personal_settings: deferArea("Manages company-wide statuses.", "系统状态"),
  report: deferArea("Work reports need a privacy design of their own.", "汇报"),
  speech_to_text: deferArea("Takes raw audio.", "语音识别", "语音转文字"),
  verification: deferArea("The company's certification is of little use to an agent.", "企业认证"),
  workplace: deferArea("Usage statistics for administrators.", "工作台"),

  acs: forbidArea("Door access holds faces and movements.", "门禁", "door access"),
  auth: forbidArea("Issues tokens."),
  compensation: forbidArea("Pay.", "薪酬", "调薪", "salary"),
  corehr: forbidArea("Full personnel files.", "人事", "入职", "离职", "花名册"),
  ehr: forbidArea("Full personnel files.", "人事档案"),
  event: forbidArea("Event delivery is the host's responsibility.", "事件订阅"),
  human_authentication: forbidArea("Identity numbers and faces.", "实名认证"),
  passport: forbidArea("Passwords and sessions.", "密码", "登录态"),
  payroll: forbidArea("Pay.", "工资", "发薪", "payslip"),
  performance: forbidArea("Appraisals of people.", "绩效"),
};
