import type { Decision, Decisions } from "../../src/declaration/mod.ts";

const curated: Decision = { state: "curated" };
const deferArea = (reason: string, ...keywords: string[]): Decision => ({ state: "deferred", reason, keywords });
const forbidArea = (reason: string, ...keywords: string[]): Decision => ({ state: "forbidden", reason, keywords });

export const decisions: Decisions = {
  approval: curated,
  checkin: curated,
  contacts: curated,
  dial: curated,
  externalcontact: curated,
  journal: curated,
  kf: curated,
  living: curated,
  meeting: curated,
  message: curated,
  schedule: curated,
  wedoc: curated,

  corpgroup: deferArea("It crosses company boundaries.", "上下游", "企业互联", "partner company"),
  emergency: deferArea("One call reaches all staff at once.", "紧急通知", "语音电话"),
  mail: deferArea("It needs the paid mailbox service.", "邮件", "邮箱", "email"),
  meetingroom: deferArea("Nothing lists the cities and buildings that rooms are found by.", "会议室", "meeting room"),
  promotionqrcode: deferArea("It writes marketing material.", "推广二维码", "promotion"),
  wedrive: deferArea("No call lists spaces, so a model has no space id.", "微盘", "云盘", "drive"),

  accountid: forbidArea("Converting ids links a person across apps and WeChat.", "账号转换", "unionid", "openid"),
  agent: forbidArea("An app's own settings and menu are the operator's.", "应用管理", "应用菜单", "workbench"),
  aibot: forbidArea("A bot's conversation is the host's channel.", "智能机器人", "ai bot"),
  authentication: forbidArea("It issues credentials.", "凭证", "access token"),
  basic: forbidArea("Server addresses are the operator's concern.", "回调地址", "ip range"),
  datazone: forbidArea("It runs programs over archived conversations.", "数据与智能专区", "data zone"),
  devicedata: forbidArea("It holds biometric and location data.", "门禁", "考勤机", "智慧硬件", "device"),
  gov: forbidArea("It holds residents' reports to government.", "政民沟通", "居民上报", "government"),
  hr: forbidArea("The roster holds id numbers, pay and bank details.", "人事助手", "花名册", "工资", "payroll"),
  identity: forbidArea("Login belongs to the host.", "登录", "网页授权", "oauth", "login"),
  invoice: forbidArea("It changes the state of tax records.", "发票", "电子发票"),
  jssdk: forbidArea("Its tickets are credentials.", "签名", "jsapi ticket"),
  license: forbidArea("It spends money on accounts.", "接口许可", "licence"),
  media: forbidArea("It transfers binary data, which is the host's responsibility.", "素材", "上传图片", "upload"),
  msgaudit: forbidArea("It reads employees' private conversations.", "会话存档", "聊天记录", "chat history"),
  pay: forbidArea("It moves money.", "支付", "收款", "红包", "payment"),
  paytool: forbidArea("It bills a provider's customers.", "收银台", "billing"),
  school: forbidArea("It holds data about minors and their parents.", "家校", "学生", "家长", "student"),
  security: forbidArea("Audit logs and device controls are for administrators.", "安全管理", "防泄漏", "audit log"),
  webhook: forbidArea("A webhook's key is itself a credential.", "群机器人", "group bot"),
};
