/** The parts of Deno that the npm package uses, when it finds itself there. Only tsconfig.npm.json reads this. */
declare namespace Deno {
  const mainModule: string;
  function stat(path: string): Promise<unknown>;
  function serve(
    options: { hostname: string; port: number; onListen(): void },
    handler: (request: Request) => Response | Promise<Response>,
  ): { addr: { port: number }; shutdown(): Promise<void> };
  function execPath(): string;
  function readFile(path: string): Promise<Uint8Array>;
}
