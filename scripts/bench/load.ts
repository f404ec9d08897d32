/**
 * A minimal HTTP/1.1 load generator. It shares two cores with the server, so it must use little CPU.
 * @module
 */

const CONNECTIONS = 16;

/** A JSON-RPC request. Only a correct response contains `expectedText`. */
export interface BenchmarkRequest {
  headers: Record<string, string>;
  body: string;
  expectedText: string;
}

function isResponseComplete(response: string): boolean {
  const headerEnd = response.indexOf("\r\n\r\n");
  const length = /content-length: (\d+)/i.exec(response)?.[1];
  return headerEnd >= 0 &&
    (length ? response.length >= headerEnd + 4 + Number(length) : response.endsWith("\r\n0\r\n\r\n"));
}

/** Measures responses per second from a loopback port, over keep-alive connections. Throws on an incorrect one. */
export async function measureThroughput(
  port: number,
  { headers, body, expectedText }: BenchmarkRequest,
  seconds: number,
): Promise<number> {
  const length = new TextEncoder().encode(body).length;
  const headerEntries = Object.entries({ ...headers, host: `127.0.0.1:${port}`, "content-length": length });
  const request = new TextEncoder().encode(
    `POST /mcp HTTP/1.1\r\n${headerEntries.map((entry) => entry.join(": ")).join("\r\n")}\r\n\r\n${body}`,
  );
  // Latin-1 decodes each byte to one character, so string lengths are comparable to `Content-Length`.
  const decoder = new TextDecoder("latin1");
  const start = performance.now();
  let responseCount = 0;
  await Promise.all(Array.from({ length: CONNECTIONS }, async () => {
    using socket = await Deno.connect({ hostname: "127.0.0.1", port });
    socket.setNoDelay(true);
    const buffer = new Uint8Array(1 << 16);
    while (performance.now() - start < seconds * 1000) {
      await socket.write(request);
      let response = "";
      while (!isResponseComplete(response)) {
        const byteCount = await socket.read(buffer);
        if (byteCount === null) throw new Error(`The server closed the connection. Partial response: ${response}`);
        response += decoder.decode(buffer.subarray(0, byteCount));
      }
      if (!response.includes(expectedText)) {
        throw new Error(`The response does not contain "${expectedText}": ${response}`);
      }
      responseCount++;
    }
  }));
  return responseCount / ((performance.now() - start) / 1000);
}
