import process from "node:process";
import { EXIT_CODES } from "../invocation.ts";

/** The reader has closed its pipe, as `head` does, so the command stops without a message. */
class OutputClosedError extends Error {}

/** A failed write is reported through its callback. Without a listener, it would also be an uncaught exception. */
const ignoreError = (): void => {};

/** Resolves when the operating system has accepted `text`, which gives the caller backpressure. */
export async function writeOutput(text: string): Promise<void> {
  if (!process.stdout.listeners("error").includes(ignoreError)) process.stdout.on("error", ignoreError);
  const error = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) =>
    process.stdout.write(text, resolve)
  );
  if (error) throw error.code === "EPIPE" || error.code === "EOF" ? new OutputClosedError() : error;
}

/** Runs `print` and returns its exit code, or `closedExitCode` if the reader closes the pipe. */
export async function handleOutputErrors(
  print: () => Promise<number>,
  closedExitCode: number = EXIT_CODES.done,
): Promise<number> {
  try {
    return await print();
  } catch (error) {
    if (error instanceof OutputClosedError) return closedExitCode;
    if (!(error as NodeJS.ErrnoException).code) throw error;
    console.error(`Cannot write the output, so it is incomplete: ${(error as Error).message}`);
    return EXIT_CODES.failed;
  }
}
