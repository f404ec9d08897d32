import { isRecord, parseJson, type UnknownRecord } from "../../utils/json.ts";

/** An app's webhook configuration. */
export interface WebhookTarget {
  /** The request URL. */
  url: string;
  /** Sent in every event. */
  verificationToken: string;
  /** If set, each body is encrypted and signed. */
  encryptKey?: string;
  /** Replaces the global `fetch`, for example with an HTTP app's own. */
  fetch?: (request: Request) => Response | Promise<Response>;
}

const computeSha256 = async (text: string): Promise<Uint8Array<ArrayBuffer>> =>
  new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));

async function encryptBody(json: string, encryptKey: string): Promise<string> {
  const key = await crypto.subtle.importKey("raw", await computeSha256(encryptKey), "AES-CBC", false, ["encrypt"]);
  const iv = crypto.getRandomValues(new Uint8Array(16));
  const ciphertext = await crypto.subtle.encrypt({ name: "AES-CBC", iv }, key, new TextEncoder().encode(json));
  return JSON.stringify({ encrypt: (await new Blob([iv, ciphertext]).bytes()).toBase64() });
}

/** Posts `payload` at the time `now`. A network error counts as a missing acknowledgement. */
export async function postWebhook(
  { url, encryptKey, fetch: fetchRequest = fetch }: WebhookTarget,
  payload: UnknownRecord,
  now: number,
): Promise<{ isAcknowledged: boolean; response?: UnknownRecord }> {
  const body = encryptKey ? await encryptBody(JSON.stringify(payload), encryptKey) : JSON.stringify(payload);
  const headers = new Headers({ "content-type": "application/json; charset=utf-8" });
  if (encryptKey) {
    const timestamp = String(Math.floor(now / 1000));
    const nonce = crypto.randomUUID();
    headers.set("x-lark-request-timestamp", timestamp);
    headers.set("x-lark-request-nonce", nonce);
    headers.set("x-lark-signature", (await computeSha256(timestamp + nonce + encryptKey + body)).toHex());
  }
  try {
    const reply = await fetchRequest(new Request(url, { method: "POST", headers, body, redirect: "manual" }));
    const response = parseJson(await reply.text());
    return { isAcknowledged: reply.status === 200, response: isRecord(response) ? response : undefined };
  } catch {
    return { isAcknowledged: false };
  }
}
