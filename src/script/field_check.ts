/**
 * Detects misspelled field names. An empty cell is absent from its row, so `row.fields.Amuont ?? 0` raises no error.
 * @module
 */
import { truncateText } from "../utils/text.ts";

/** Matches `.fields.Name` and `fields["Name"]`, unless it is called or assigned. */
const FIELD_READ =
  /\bfields(?:\??\.([\p{ID_Start}_$][\p{ID_Continue}$]*)(?![\p{ID_Continue}$])|(?:\?\.)?\[(["'])([^"'\\\n]+)\2\])(?!\s*(?:\(|(?:\?\?|\|\|)?=(?!=)))/gu;
const MAX_FIELD_COUNT = 100;

/** Tracks which of the field names in a script's source occur in none of its calls' results. */
export class FieldCheck {
  readonly #absentNames: Set<string>;
  #hasRows = false;

  constructor(source: string) {
    const names = source.matchAll(FIELD_READ).map((match) => match[1] ?? match[3]);
    // A variable named `fields` can also be an array.
    this.#absentNames = new Set([...new Set(names.filter((name) => !(name in [])))].slice(0, MAX_FIELD_COUNT));
  }

  addResult(dataJson: string): void {
    this.#hasRows ||= dataJson.includes('"fields":{');
    for (const name of this.#absentNames) {
      if (dataJson.includes(`${JSON.stringify(name)}:`)) this.#absentNames.delete(name);
    }
  }

  /** Returns undefined if every name occurred, or if no rows were read. */
  getWarning(): string | undefined {
    if (!this.#hasRows || this.#absentNames.size === 0) return;
    const names = truncateText([...this.#absentNames].map((name) => `"${name}"`).join(", "), 200);
    return `No row that the script read has ${names}: it is misspelled, not in \`fields\`, or empty in every row.`;
  }
}
