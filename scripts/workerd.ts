import { createRequire } from "node:module";
import { bundleWorker } from "./bundle.ts";
import { type LoopbackServer, serveOnLoopback } from "./loopback.ts";

const WORKERD_PATH: string = createRequire(import.meta.url)("workerd").default;

type Variables = Record<string, string>;
type KvEntries = Map<string, { value?: FormDataEntryValue; metadata?: FormDataEntryValue }>;
/** Returns a response that replaces the KV namespace's, or undefined. */
type KvInterceptor = (request: Request) => Response | undefined;

export interface WorkerOptions {
  /** The number of instances, each with its own isolate and port. 1 by default. */
  instanceCount?: number;
  /** Whether to bind `OAUTH_KV` and `STORE`, which all instances share. */
  hasStorage?: boolean;
  /** The module to bundle. `deploy/worker.ts` by default. */
  entry?: string;
}

/** A running Worker. Use it with `await using`. */
export interface RunningWorker extends AsyncDisposable {
  /** The origin of the first instance. */
  readonly origin: string;
  /** The port of each instance. */
  readonly ports: number[];
  readonly pid: number;
  stateDirectory: string;
  kvEntries: KvEntries;
  interceptKv(interceptor: KvInterceptor): void;
  /** Restarts workerd with the same storage. `origin`, `ports` and `pid` change. */
  restart(): Promise<void>;
}

/** Serves the HTTP protocol behind a workerd KV binding. Unlike Workers KV, it is strongly consistent. */
function serveKvNamespace(entries: KvEntries, intercept: KvInterceptor): LoopbackServer {
  return serveOnLoopback(async (request) => {
    const interceptedResponse = intercept(request);
    if (interceptedResponse) return interceptedResponse;
    const { pathname, searchParams } = new URL(request.url);
    const name = decodeURIComponent(pathname.slice(1));
    if (request.method === "DELETE") entries.delete(name);
    else if (request.method === "PUT") {
      const hasMetadata = request.headers.get("content-type")?.startsWith("multipart");
      entries.set(name, hasMetadata ? Object.fromEntries(await request.formData()) : { value: await request.text() });
    } else if (name) return new Response(entries.get(name)?.value, { status: entries.has(name) ? 200 : 404 });
    else {
      const keys = [...entries].filter(([name]) => name.startsWith(searchParams.get("prefix") ?? ""));
      return Response.json({ keys: keys.map(([name, { metadata }]) => ({ name, metadata })), list_complete: true });
    }
    return new Response();
  });
}

function renderConfig(
  variables: Variables,
  { instanceNames, wasmFiles }: { instanceNames: string[]; wasmFiles: string[] },
  storage?: { kvOrigin: string; stateDirectory: string },
): string {
  const textBindings = Object.entries(variables).map(([name, text]) =>
    `(name = "${name}", text = ${JSON.stringify(text)})`
  );
  const storageBindings = [
    `(name = "OAUTH_KV", kvNamespace = "kv")`,
    `(name = "STORE", durableObjectNamespace = (className = "StoreShard", serviceName = "shards"))`,
  ];
  const modules = [
    `(name = "worker.js", esModule = embed "worker.js")`,
    ...wasmFiles.map((name) => `(name = "${name}", wasm = embed "${name}")`),
  ];
  const script = `modules = [${modules}], compatibilityDate = "2026-12-01"`;
  const bindings = `bindings = [${[...textBindings, ...storage ? storageBindings : []]}]`;
  const services = [
    `(name = "internet", network = (allow = ["local"]))`,
    ...instanceNames.map((name) => `(name = "${name}", worker = (${script}, ${bindings}))`),
    ...storage
      ? [
        `(name = "kv", external = (address = "${new URL(storage.kvOrigin).host}", http = ()))`,
        `(name = "disk", disk = (path = ${JSON.stringify(storage.stateDirectory)}, writable = true))`,
        `(name = "shards", worker = (${script}, durableObjectStorage = (localDisk = "disk"),
          durableObjectNamespaces = [(className = "StoreShard", uniqueKey = "shards", enableSql = true)]))`,
      ]
      : [],
  ];
  const sockets = instanceNames.map((name) =>
    `(name = "${name}", address = "127.0.0.1:0", http = (), service = "${name}")`
  );
  return `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [${services}], sockets = [${sockets}]);`;
}

/** Reads workerd's control messages, one JSON object per line, until each of `socketNames` has reported its port. */
async function readPorts(control: ReadableStream<Uint8Array>, socketNames: string[]): Promise<number[]> {
  const decoder = new TextDecoder();
  let output = "";
  for await (const chunk of control.values({ preventCancel: true })) {
    output += decoder.decode(chunk, { stream: true });
    const messages = output.split("\n").slice(0, -1)
      .map((line) => JSON.parse(line) as { event: string; socket: string; port: number });
    const ports = socketNames.flatMap((name) =>
      messages.find(({ event, socket }) => event === "listen" && socket === name)?.port ?? []
    );
    if (ports.length === socketNames.length) return ports;
  }
  throw new Error(`workerd exited before it listened on ${socketNames.join(", ")}. See its standard error.`);
}

/**
 * Runs the bundled Worker in workerd, with no compatibility flag and with network access to loopback only. The operating
 * system assigns the ports, so concurrent tests cannot collide.
 */
export async function startWorker(
  variables: Variables,
  { instanceCount = 1, hasStorage = false, entry }: WorkerOptions = {},
): Promise<RunningWorker> {
  const directory = await Deno.makeTempDir();
  const stateDirectory = `${directory}/state`;
  const configPath = `${directory}/config.capnp`;
  const instanceNames = Array.from({ length: instanceCount }, (_, index) => `instance${index}`);
  const kvEntries: KvEntries = new Map();
  let kvInterceptor: KvInterceptor | undefined;
  const kv = hasStorage ? serveKvNamespace(kvEntries, (request) => kvInterceptor?.(request)) : undefined;
  await bundleWorker(`${directory}/worker.js`, entry);
  await Deno.mkdir(stateDirectory);
  const storage = kv && { kvOrigin: kv.origin, stateDirectory };
  const wasmFiles = [...Deno.readDirSync(directory)].map(({ name }) => name).filter((name) => name.endsWith(".wasm"));
  await Deno.writeTextFile(configPath, renderConfig(variables, { instanceNames, wasmFiles }, storage));

  let child: Deno.ChildProcess;
  let ports: number[];
  async function startProcess(): Promise<void> {
    child = new Deno.Command(WORKERD_PATH, { args: ["serve", configPath, "--control-fd=1"], stdout: "piped" }).spawn();
    ports = await readPorts(child.stdout, instanceNames);
  }
  async function stopProcess(): Promise<void> {
    child.kill("SIGKILL");
    await Promise.all([child.status, child.stdout.cancel()]);
  }
  await startProcess();
  return {
    get origin() {
      return `http://127.0.0.1:${ports[0]}`;
    },
    get ports() {
      return ports;
    },
    get pid() {
      return child.pid;
    },
    stateDirectory,
    kvEntries,
    interceptKv: (interceptor) => kvInterceptor = interceptor,
    restart: () => stopProcess().then(startProcess),
    async [Symbol.asyncDispose]() {
      await stopProcess();
      await Promise.all([kv?.[Symbol.asyncDispose](), Deno.remove(directory, { recursive: true })]);
    },
  };
}
