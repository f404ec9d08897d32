import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Writes a self-signed certificate for `subjectAltName`, such as `DNS:a.test`, to `directory`. Requires openssl. */
export function createCertificate(directory, subjectAltName) {
  const [keyPath, certPath] = ["key.pem", "cert.pem"].map((name) => join(directory, name));
  const options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test".split(" ");
  const outputs = ["-keyout", keyPath, "-out", certPath];
  execFileSync("openssl", ["req", ...options, "-addext", `subjectAltName=${subjectAltName}`, ...outputs], {
    stdio: "pipe",
  });
  return { key: readFileSync(keyPath, "utf8"), cert: readFileSync(certPath, "utf8"), certPath };
}
