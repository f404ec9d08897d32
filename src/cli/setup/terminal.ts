import process from "node:process";
import { styleText } from "node:util";
import type { Language } from "../../declaration/tools.ts";
import { launchBrowser } from "../browser.ts";
import { sanitizeForTerminal } from "../invocation.ts";
import { type LocalizedText, selectText } from "../language.ts";
import { SetupError } from "./errors.ts";
import { confirm, isCancel, multiselect, password, renderUnicodeCompact, select, text } from "./libraries.ts";
import { serveQrPage } from "./qr_page.ts";

const INTERRUPTED_EXIT_CODE = 130;

/** The labels of a prompt's options, by value. */
type Choices<Value extends string> = Record<Value, LocalizedText>;

async function awaitAnswer<Answer>(prompt: Promise<Answer>): Promise<Exclude<Answer, symbol>> {
  const answer = await prompt;
  if (!isCancel(answer)) return answer as Exclude<Answer, symbol>;
  throw new SetupError(
    { en: "Cancelled. Run init again to continue.", zh: "已取消。重新运行 init 即可继续。" },
    INTERRUPTED_EXIT_CODE,
  );
}

/** The output and prompts of `init`, in one language. If it is not interactive, each prompt returns its default. */
export class Terminal {
  language: Language = "zh";
  readonly isInteractive: boolean;
  readonly #browserCommand?: string[];
  #linkController?: AbortController;

  constructor(isInteractive: boolean, browserCommand?: string[]) {
    this.isInteractive = isInteractive;
    this.#browserCommand = browserCommand;
  }

  #translate(message: LocalizedText): string {
    return sanitizeForTerminal(selectText(message, this.language));
  }

  #listOptions(choices: Choices<string>): { value: string; label: string }[] {
    return Object.entries(choices).map(([value, label]) => ({ value, label: this.#translate(label) }));
  }

  printMessage(message: LocalizedText): void {
    console.log(this.#translate(message));
  }

  printError(message: LocalizedText): void {
    console.error(this.#translate(message));
  }

  /**
   * Prints `url` as a QR code and as text to standard error, and opens it. A QR code that is wrapped or partly scrolled
   * out cannot be scanned, so then the browser shows the code, and it is printed once the window is large enough.
   */
  showLink(instruction: LocalizedText, url: string): void {
    this.dismissLink();
    const { stderr } = process;
    const { signal } = this.#linkController = new AbortController();
    const rows = renderUnicodeCompact(url, { ecc: "L", border: 2 }).split("\n");
    const [width, height] = [rows[0].length, rows.length + 1];
    const fitsWindow = (): boolean => width <= (stderr.columns || Infinity) && height <= (stderr.rows || Infinity);
    const styleRow = (row: string): string => styleText(["bgBlack", "whiteBright"], row, { stream: stderr });
    const printQrCode = (): void => console.error(rows.map(styleRow).join("\n"));

    // The QR code is last, so that a long link does not scroll it out of the window.
    console.error(`\n${this.#translate(instruction)}\n\n  ${sanitizeForTerminal(url)}\n`);
    const command = this.#browserCommand;
    if (fitsWindow()) {
      printQrCode();
      if (command) launchBrowser(command, url);
      return;
    }
    this.printError({
      en: `${command ? "The QR code opens in your browser. " : ""}To show it here, enlarge the window or reduce ` +
        `its font, to ${width} columns and ${height} rows.`,
      zh: `${
        command ? "二维码将在浏览器中打开。" : ""
      }如需在此显示二维码，请放大窗口或缩小字体，至 ${width} 列、${height} 行。`,
    });
    const handleResize = (): void => {
      if (!fitsWindow()) return;
      stderr.off("resize", handleResize);
      printQrCode();
    };
    stderr.on("resize", handleResize);
    signal.addEventListener("abort", () => stderr.off("resize", handleResize));
    if (!command) return;
    serveQrPage({ url, instruction: this.#translate(instruction), language: this.language }, signal)
      .catch(() => url).then((pageUrl) => launchBrowser(command, pageUrl));
  }

  /** Stops offering the QR code of the latest link. */
  dismissLink(): void {
    this.#linkController?.abort();
  }

  async askChoice<Value extends string>(
    question: LocalizedText,
    choices: Choices<Value>,
    initialValue: NoInfer<Value>,
  ): Promise<Value> {
    if (!this.isInteractive) return initialValue;
    const options = this.#listOptions(choices);
    const message = this.#translate(question);
    return await awaitAnswer(select<string>({ message, options, initialValue, showInstructions: false })) as Value;
  }

  async askChoices(question: LocalizedText, choices: Choices<string>, initialValues: string[]): Promise<string[]> {
    if (!this.isInteractive) return initialValues;
    const keys = this.#translate({ en: " (space selects, enter confirms)", zh: "（空格选择，回车确认）" });
    const message = this.#translate(question) + keys;
    const options = this.#listOptions(choices);
    return await awaitAnswer(
      multiselect({ message, options, initialValues, required: false, showInstructions: false }),
    );
  }

  async askConfirmation(question: LocalizedText, initialValue: boolean): Promise<boolean> {
    if (!this.isInteractive) return initialValue;
    const active = this.#translate({ en: "Yes", zh: "是" });
    const inactive = this.#translate({ en: "No", zh: "否" });
    return await awaitAnswer(confirm({ message: this.#translate(question), active, inactive, initialValue }));
  }

  /** Returns undefined if it is not interactive. */
  async askText(question: LocalizedText, { isSecret = false } = {}): Promise<string | undefined> {
    if (!this.isInteractive) return;
    const validate = (value?: string): string | undefined =>
      value?.trim() ? undefined : this.#translate({ en: "A value is required.", zh: "此项必填。" });
    return (await awaitAnswer((isSecret ? password : text)({ message: this.#translate(question), validate }))).trim();
  }
}
