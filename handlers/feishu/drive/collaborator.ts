import { signInRequired } from "../../../src/core/errors.ts";
import { recipientCodec } from "../shared/chats.ts";
import { lookUpDepartmentNames } from "../shared/departments.ts";
import { findPeople, type PeopleContext } from "../shared/people.ts";
import type { Codec } from "../types.ts";

const MEMBER_TYPES = { open_id: "openid", email: "email", chat_id: "openchat" } as const;

export type Collaborator = Awaited<ReturnType<Codec<"collaborator">>>["value"];

export const collaboratorCodec: Codec<"collaborator"> = async (input, context, param) => {
  if (/^od-\w+$/.test(input)) {
    if (context.identity !== "user") {
      throw signInRequired(
        `Only a signed-in user can change the access of department ${input}.`,
        "Ask the user to sign in, or pass a person or a chat.",
      );
    }
    const names = context.isPreviewed ? await lookUpDepartmentNames([input], context) : undefined;
    const shown = { label: "named_department", values: { name: { id: input, name: names?.get(input) } } };
    return { value: { id: input, type: "opendepartmentid" }, shown };
  }
  const { value: { id, type }, shown } = await recipientCodec(input, context, param);
  return { value: { id, type: MEMBER_TYPES[type] }, shown };
};

/** Returns the id under which a member list contains `member`. Those lists identify a person by open_id. */
export async function resolveListedId({ id, type }: Collaborator, context: PeopleContext): Promise<string> {
  return type === "email" ? (await findPeople([id], context))[0].id : id;
}
