import type { IncompleteCall } from "../context.ts";

const MASK = "[redacted]";
/** A shorter string is not a real secret, and masking it would corrupt ordinary words. */
const MIN_SECRET_LENGTH = 6;

/** Each pattern's group captures a label, which stays visible. */
const LABELLED_SECRET_PATTERNS = [
  /(\bBearer\s+)[\w.~+/=-]{8,}/gi,
  /((?:secret|password|passwd|api[_-]?key|(?:access|refresh)[_-]?token|密码|密钥)\\?["']?\s{0,3}[:=：]\s{0,3}\\?["']?)[^\s"'\\&,;，；]+/gi,
];
const COMMON_TOKEN_PATTERNS = [
  // A JWT. The lookbehind prevents quadratic rescanning from each hyphen of a long word.
  /(?<![\w-])eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+/g,
  /\bsk-[\w-]{20,}/g,
];
/** For a provider whose profile has no `phonePattern`. A bare country code must not start like a timestamp. */
const DEFAULT_PHONE_PATTERN = /(?<!\w)((?:(?:\+\d{1,3}|[2-9]\d)[ -]?)?\d{3})[ -]?\d{4}[ -]?(\d{4})(?!\w)/g;

/** Masks each of `secrets` in its raw, JSON-escaped and URL-encoded forms. All other text is unchanged. */
export function redactKnownSecrets(text: string, secrets: Iterable<string>): string {
  let redacted = text;
  for (const secret of secrets) {
    if (secret.length < MIN_SECRET_LENGTH) continue;
    const encodings = /^[\w.-]+$/.test(secret) ? [] : [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)];
    for (const form of [secret, ...encodings]) redacted = redacted.replaceAll(form, MASK);
  }
  return redacted;
}

/** Also masks text that resembles a credential. For approvals, errors and logs, whose text is never written back. */
export function redactLikelySecrets(text: string, secrets: Iterable<string>, tokenPatterns: readonly RegExp[]): string {
  let redacted = redactKnownSecrets(text, secrets);
  for (const pattern of LABELLED_SECRET_PATTERNS) redacted = redacted.replace(pattern, `$1${MASK}`);
  for (const pattern of [...COMMON_TOKEN_PATTERNS, ...tokenPatterns]) redacted = redacted.replace(pattern, MASK);
  return redacted;
}

/** Masks the call's known secrets and, with the `maskPhones` option, the middle digits of phone numbers. */
export function redactResultText(text: string, { toolkit, app, secrets }: IncompleteCall): string {
  const phonePattern = app?.profile.phonePattern ?? DEFAULT_PHONE_PATTERN;
  return redactKnownSecrets(toolkit.maskPhones ? text.replace(phonePattern, "$1****$2") : text, secrets);
}

/** Returns a copy of a JSON value with `transform` applied to each string value. */
export function mapStrings<T>(value: T, transform: (text: string) => string): T {
  return JSON.parse(JSON.stringify(value, (_, inner) => typeof inner === "string" ? transform(inner) : inner));
}
