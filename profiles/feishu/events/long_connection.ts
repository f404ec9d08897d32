import type { ConnectionEndpoint, EventFragment, EventProtocol } from "../../../src/declaration/event_protocol.ts";
import { getByPath, parseJson } from "../../../src/utils/json.ts";
import { decodeFrame, encodeFrame, encodeReply, FRAME_METHODS } from "./frames.ts";

const DEFAULT_PING_INTERVAL_MS = 120_000;
const MAX_PING_INTERVAL_MS = 600_000;
const REFUSAL_HINTS: Record<string, string> = {
  403: "Only a custom app can use the long connection.",
  514: "Check FEISHU_APP_ID and FEISHU_APP_SECRET.",
  1000040350: "The app has reached its limit of 50 connections.",
};

const encodeJson = (value: unknown): Uint8Array => new TextEncoder().encode(JSON.stringify(value));

function readPingInterval(clientConfig: unknown): number | undefined {
  const seconds = Number(getByPath(clientConfig, ["PingInterval"]));
  return seconds > 0 ? Math.min(seconds * 1000, MAX_PING_INTERVAL_MS) : undefined;
}

function readFrame(bytes: Uint8Array): ReturnType<ConnectionEndpoint["decodeFrame"]> {
  const { method, headers, payload = new Uint8Array() } = decodeFrame(bytes);
  if (headers.type === "pong") {
    return { pingIntervalMs: readPingInterval(parseJson(new TextDecoder().decode(payload))) };
  }
  if (method !== FRAME_METHODS.data || headers.type !== "event") return {};
  const encodeAck: EventFragment["encodeAck"] = ({ isHandled, response, durationMs }) =>
    encodeReply(bytes, {
      headers: { biz_rt: String(durationMs) },
      payload: encodeJson({ code: isHandled ? 200 : 500, data: response && encodeJson(response).toBase64() }),
    });
  const { message_id: deliveryId, seq = "0", sum = "1" } = headers;
  return { fragment: { deliveryId, index: Number(seq), count: Number(sum), bytes: payload, encodeAck } };
}

export const requestEndpoint: EventProtocol["requestEndpoint"] = async (post, { appId, appSecret }) => {
  const response = await post("/callback/ws/endpoint", { AppID: appId, AppSecret: appSecret });
  const body = parseJson(await response.text());
  const [code, message, url] = [["code"], ["msg"], ["data", "URL"]].map((path) => getByPath(body, path));
  const query = URL.parse(String(url))?.searchParams;
  if (code !== 0 || !query) {
    const cause = code === undefined ? `HTTP ${response.status}` : `code ${code}, ${message}`;
    throw new Error(`Feishu refused the long connection (${cause}). ${REFUSAL_HINTS[String(code)] ?? ""}`.trim());
  }
  const service = Number(query.get("service_id"));
  return {
    url: String(url),
    pingIntervalMs: readPingInterval(getByPath(body, ["data", "ClientConfig"])) ?? DEFAULT_PING_INTERVAL_MS,
    ping: encodeFrame({ service, method: FRAME_METHODS.control, headers: { type: "ping" } }),
    decodeFrame: readFrame,
  };
};
