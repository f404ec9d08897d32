/**
 * The findings of `doctor` about events.
 * @module
 */
import type { App } from "../../core/app.ts";
import { requestEndpoint } from "../../events/hub.ts";
import type { LocalizedText } from "../language.ts";

/** The result of one check. A `note` is informational, and does not affect the enabled tools. */
export type Finding = [status: "ok" | "note" | "FAIL", message: LocalizedText, fix?: LocalizedText];

const SHARED_APP_NOTE: Finding = ["note", {
  en: "Feishu sends each event to one random connection of the app. Processes with this state directory share one " +
    "connection, but any other machine or bot that connects with this app takes a share of the events. No API detects it.",
  zh: "飞书把每个事件随机发给应用的一条连接。使用同一状态目录的进程共用一条连接，" +
    "但其他机器或机器人若用同一应用连接，会分走部分事件，且没有接口可以检测。",
}, {
  en:
    "If events or card clicks go missing, give this machine its own app: `feishu-tools init --profile NAME --events websocket`.",
  zh: "如果事件或卡片点击丢失，请为本机单独创建应用：`feishu-tools init --profile NAME --events websocket`。",
}];

const createConsoleNote = (englishMode: string, chineseMode: string): Finding => ["note", {
  en: "The app's delivery mode and subscriptions are not checked.",
  zh: "未检查应用的订阅方式和已订阅的事件。",
}, {
  en:
    `In the developer console, under Events & Callbacks, set both events and callbacks to ${englishMode}, and publish a version.`,
  zh: `请在开发者后台的“事件与回调”中，将事件和回调都设为${chineseMode}，并发布版本。`,
}];

function checkWebhook({ credentials: { verificationToken, encryptKey } }: App): Finding {
  const fix = {
    en: "Copy it from Events & Callbacks, Encryption Strategy, in the developer console.",
    zh: "请从开发者后台的“事件与回调 > 加密策略”复制该值。",
  };
  if (!verificationToken) {
    return ["FAIL", { en: "FEISHU_VERIFICATION_TOKEN is not set.", zh: "未设置 FEISHU_VERIFICATION_TOKEN。" }, fix];
  }
  if (encryptKey) return ["ok", { en: "Webhooks are signed and encrypted.", zh: "Webhook 已启用签名和加密。" }];
  return ["note", {
    en: "FEISHU_ENCRYPT_KEY is not set, so only the verification token authenticates a webhook.",
    zh: "未设置 FEISHU_ENCRYPT_KEY，Webhook 仅靠 Verification Token 验证。",
  }, fix];
}

/** Requests an address but does not connect, because a second connection would take events from a running server. */
async function checkLongConnection(app: App): Promise<Finding> {
  try {
    await requestEndpoint(app, await app.profile.events!.loadProtocol());
    return ["ok", { en: "The app may open a long connection.", zh: "应用可以建立长连接。" }];
  } catch (error) {
    const { message } = error as Error;
    return ["FAIL", { en: `Cannot open a long connection: ${message}`, zh: `无法建立长连接：${message}` }];
  }
}

/** Returns no finding if events are off. */
export async function checkEvents(app: App): Promise<Finding[]> {
  if (app.settings.events === "off") return [];
  if (app.settings.events === "webhook") {
    return [checkWebhook(app), createConsoleNote("this server's /events/feishu", "本服务的 /events/feishu 地址")];
  }
  const consoleNote = createConsoleNote("the long connection while a server runs", "长连接（保存时服务须在运行）");
  return [await checkLongConnection(app), consoleNote, SHARED_APP_NOTE];
}
