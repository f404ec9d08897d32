import type { WebhookRequest, WebhookResult } from "../../../src/declaration/event_protocol.ts";
import type { Credentials } from "../../../src/declaration/profile.ts";
import { isTimingSafeEqual } from "../../../src/utils/digest.ts";
import { getByPath, isRecord, parseJson } from "../../../src/utils/json.ts";
import { parseEvent } from "./envelope.ts";

const IV_LENGTH = 16;

const createRejection = (status: number, error: string, error_description: string): WebhookResult => (
  { status, body: { error, error_description } }
);

/** One response for every authentication failure, so that it does not reveal whether a ciphertext's padding is valid. */
const UNAUTHENTICATED = createRejection(
  401,
  "invalid_token",
  "The request does not match FEISHU_VERIFICATION_TOKEN and FEISHU_ENCRYPT_KEY.",
);

/** Returns the SHA-256 of the timestamp, the nonce, the key and the raw body, in hex. It is not an HMAC. */
async function computeSignature({ headers, body }: WebhookRequest, encryptKey: string): Promise<string> {
  const prefix = [headers.get("x-lark-request-timestamp"), headers.get("x-lark-request-nonce"), encryptKey].join("");
  return new Uint8Array(await crypto.subtle.digest("SHA-256", await new Blob([prefix, body]).bytes())).toHex();
}

/** Returns undefined unless `ciphertext` is JSON under AES-256-CBC, with the SHA-256 of `encryptKey` as the key. */
async function decryptBody(ciphertext: string, encryptKey: string): Promise<unknown> {
  const keyBytes = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(encryptKey));
  const key = await crypto.subtle.importKey("raw", keyBytes, "AES-CBC", false, ["decrypt"]);
  try {
    const bytes = Uint8Array.fromBase64(ciphertext);
    const algorithm = { name: "AES-CBC", iv: bytes.subarray(0, IV_LENGTH) };
    return JSON.parse(new TextDecoder().decode(await crypto.subtle.decrypt(algorithm, key, bytes.subarray(IV_LENGTH))));
  } catch {
    return undefined;
  }
}

/** Every request needs the verification token. With an encrypt key, all but the URL check also need the signature. */
export async function readWebhook(
  request: WebhookRequest,
  { verificationToken, encryptKey }: Credentials,
): Promise<WebhookResult> {
  const outerBody = parseJson(new TextDecoder().decode(request.body));
  if (!isRecord(outerBody)) return createRejection(400, "invalid_request", "The body is not a JSON object.");
  const body = encryptKey && typeof outerBody.encrypt === "string"
    ? await decryptBody(outerBody.encrypt, encryptKey)
    : outerBody;
  if (!isRecord(body) || !verificationToken) return UNAUTHENTICATED;
  const token = getByPath(body, ["header", "token"]) ?? body.token;
  if (typeof token !== "string" || !isTimingSafeEqual(token, verificationToken)) return UNAUTHENTICATED;
  if (body.type === "url_verification") return { status: 200, body: { challenge: body.challenge } };
  const signature = request.headers.get("x-lark-signature") ?? "";
  if (encryptKey && !isTimingSafeEqual(signature, await computeSignature(request, encryptKey))) return UNAUTHENTICATED;
  const event = parseEvent(body);
  return event ? { event } : createRejection(400, "invalid_request", "The body has no event id, type or event.");
}
