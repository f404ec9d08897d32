import process from "node:process";

/** Also the delay before the first line, so that a short call shows none. */
const REFRESH_INTERVAL_MS = 1000;
const ERASE_LINE = "\r\x1b[K";

export interface Progress extends Disposable {
  update(itemCount: number, total?: unknown): void;
  /** Erases the line until the next refresh. */
  clear(): void;
  stop(): void;
}

/** Shows `label`, the item count and the elapsed time on standard error, if that is a terminal. */
export function startProgress(label: string): Progress {
  const isEnabled = process.stderr.isTTY && process.env.TERM !== "dumb";
  const startedAt = performance.now();
  let countText = "";
  let isVisible = false;

  function renderLine(): void {
    if (!isEnabled) return;
    process.stderr.write(`${ERASE_LINE}${label}  ${countText}${Math.round((performance.now() - startedAt) / 1000)}s`);
    isVisible = true;
  }
  function clear(): void {
    if (isVisible) process.stderr.write(ERASE_LINE);
    isVisible = false;
  }
  function stop(): void {
    clearInterval(timer);
    clear();
  }
  function update(itemCount: number, total?: unknown): void {
    countText = `${itemCount}${typeof total === "number" ? `/${total}` : ""}  `;
    renderLine();
  }

  const timer = isEnabled ? setInterval(renderLine, REFRESH_INTERVAL_MS) : undefined;
  return { update, clear, stop, [Symbol.dispose]: stop };
}
