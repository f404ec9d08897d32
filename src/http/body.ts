import { tooLarge } from "../core/errors.ts";
import { parseFileName } from "./content_disposition.ts";

/** Larger than any document or upload that the tools handle, and well below a Worker's 128 MB memory limit. */
export const MAX_RESPONSE_BYTES = 32 * 1024 * 1024;

/** Wraps `response` so that reading more than `MAX_RESPONSE_BYTES` throws and cancels the transfer. */
export function limitResponseSize(response: Response): Response {
  const { headers, body } = response;
  const contentLength = headers.get("content-length");
  if (!body || (contentLength && Number(contentLength) <= MAX_RESPONSE_BYTES && !headers.has("content-encoding"))) {
    return response;
  }
  let byteCount = 0;
  const sizeLimiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      byteCount += chunk.length;
      if (Math.max(byteCount, Number(contentLength)) <= MAX_RESPONSE_BYTES) return controller.enqueue(chunk);
      throw tooLarge(
        `The response is larger than ${MAX_RESPONSE_BYTES / 2 ** 20} MiB.`,
        "Request a smaller range or fewer items.",
      );
    },
  });
  return new Response(body.pipeThrough(sizeLimiter), { headers });
}

/** Reads the body as a `File`, named by the Content-Disposition header or else by `fallbackName`. */
export async function readResponseFile(response: Response, fallbackName: string): Promise<File> {
  const name = parseFileName(response.headers.get("content-disposition") ?? "");
  const blob = await limitResponseSize(response).blob();
  return new File([blob], name ?? fallbackName, { type: blob.type });
}
