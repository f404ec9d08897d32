import { invalid, upstream } from "../../../src/core/errors.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { findCompanyMailbox, type PeopleContext } from "../shared/people.ts";
import type { BatchCodec, Codec } from "../types.ts";

export interface Address {
  mail_address: string;
  name?: string;
}

/** Excludes every character that has a special meaning in a header. */
const BARE_ADDRESS = /^[\w.!#$%&'*+/=^`{|}~-]+@[a-z\d-]+(\.[a-z\d-]+)+$/i;
const LINE_BREAK = /[\n\v\f\r\u0085\u2028\u2029]/;
/** Excludes a mistyped address and a list of names, which must not be searched for as one name. */
const PERSON_NAME = /^[@＠]?[^@＠<>,;，；、\p{Cc}\u2028\u2029]+$/u;

export const isAddress = (text: string): boolean => BARE_ADDRESS.test(text);

/** Formats an address as `Name <address>`. Quotes a name that could be mistaken for an address or a delimiter. */
export function formatAddress({ mail_address: address, name }: Address): string {
  if (!name || name === address) return address;
  return `${/[<>@,"]/.test(name) ? JSON.stringify(name) : name} <${address}>`;
}

/** Parses `address` or `Name <address>`. Returns undefined if `input` is neither. */
export function parseAddress(input: string): Address | undefined {
  const [, name = "", address = input] = /^([^<>]*)<([^<>]*)>$/.exec(input) ?? [];
  if (!isAddress(address) || LINE_BREAK.test(name)) return;
  return { mail_address: address, name: name.trim().replace(/^"(.*)"$/, "$1") || undefined };
}

async function resolveColleague(input: string, context: PeopleContext): Promise<Address> {
  const { name, email } = await findCompanyMailbox(input, context);
  // Directory values go into a header, so they are validated like the caller's input.
  if (isAddress(email)) return { mail_address: email, name: LINE_BREAK.test(name) ? undefined : name };
  throw upstream(`The company mailbox of "${truncateText(input)}" is not a valid address.`, "Pass an address.");
}

export const addressCodec: BatchCodec<"mailAddress"> = (inputs, context, { name }) => {
  const malformed = inputs.find((input) => !parseAddress(input) && !PERSON_NAME.test(input));
  if (malformed !== undefined) {
    throw invalid(
      `${name}: "${truncateText(malformed)}" is not a single e-mail address or name.`,
      "Pass each recipient as a separate list item.",
    );
  }
  return mapConcurrently(inputs, async (input) => {
    const address = parseAddress(input) ?? await resolveColleague(input, context);
    return { value: address, shown: formatAddress(address) };
  });
};

export const subjectCodec: Codec<"mailSubject"> = (input) => {
  if (LINE_BREAK.test(input)) throw invalid("subject must be one line.", "Move the other lines into text.");
  return { value: input };
};
