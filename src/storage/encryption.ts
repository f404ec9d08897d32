import type { Store, StoreKey } from "../core/store.ts";

const FORMAT_VERSION = "v1";
/** An input of the key derivation. Changing it would make every stored value undecryptable. */
const HKDF_INFO = `seal ${FORMAT_VERSION}`;
const BASE64URL = { alphabet: "base64url", omitPadding: true } as const;

const encodeUtf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

/** AES-GCM encryption. `associatedData` binds a ciphertext to its store key or cookie name, so it cannot be moved. */
export interface Cipher {
  encrypt(plaintext: string, associatedData: string): Promise<string>;
  /** Returns undefined unless `ciphertext` was encrypted with this key and this `associatedData`. */
  decrypt(ciphertext: string | undefined, associatedData: string): Promise<string | undefined>;
}

export async function createCipher(secret: string): Promise<Cipher> {
  const key = await crypto.subtle.deriveKey(
    { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: encodeUtf8(HKDF_INFO) },
    await crypto.subtle.importKey("raw", encodeUtf8(secret), "HKDF", false, ["deriveKey"]),
    { name: "AES-GCM", length: 256 },
    false,
    ["encrypt", "decrypt"],
  );
  return {
    async encrypt(plaintext, associatedData) {
      const iv = crypto.getRandomValues(new Uint8Array(12));
      const algorithm = { name: "AES-GCM", iv, additionalData: encodeUtf8(associatedData) };
      const bytes = await crypto.subtle.encrypt(algorithm, key, encodeUtf8(plaintext));
      return [FORMAT_VERSION, iv.toBase64(BASE64URL), new Uint8Array(bytes).toBase64(BASE64URL)].join(".");
    },
    async decrypt(ciphertext, associatedData) {
      const [version, encodedIv, encodedBytes] = ciphertext?.split(".") ?? [];
      if (version !== FORMAT_VERSION) return;
      try {
        const iv = Uint8Array.fromBase64(encodedIv, BASE64URL);
        const algorithm = { name: "AES-GCM", iv, additionalData: encodeUtf8(associatedData) };
        return new TextDecoder().decode(
          await crypto.subtle.decrypt(algorithm, key, Uint8Array.fromBase64(encodedBytes, BASE64URL)),
        );
      } catch {
        return undefined;
      }
    },
  };
}

/**
 * Wraps `store` so that values are encrypted at rest. Keys and counters are not encrypted. A value that `cipher` cannot
 * decrypt is treated as absent.
 */
export function createEncryptedStore(store: Store, cipher: Cipher): Store {
  const serializeKey = (key: StoreKey): string => JSON.stringify(key);
  return {
    get: async (key) => await cipher.decrypt(await store.get(key), serializeKey(key)),
    async swap(key, { from, to, ttlMs }) {
      // The IV is random, so the underlying swap must compare against the ciphertext that was read.
      const currentCiphertext = await store.get(key);
      if (await cipher.decrypt(currentCiphertext, serializeKey(key)) !== from) return false;
      const nextCiphertext = to === undefined ? undefined : await cipher.encrypt(to, serializeKey(key));
      return await store.swap(key, { from: currentCiphertext, to: nextCiphertext, ttlMs });
    },
    increment: (key, ttlMs) => store.increment(key, ttlMs),
  };
}
