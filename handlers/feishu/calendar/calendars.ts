import { signInRequired } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import type { Codec, Context, Handler } from "../types.ts";

type PrimaryContext = Context<"calendar.v4.calendar.primary">;

const PRIMARY_CACHE_SECONDS = 3600;

/** Returns the primary calendar id of the call's identity. With the tenant token, that is the bot's calendar. */
export function getPrimaryCalendarId(context: PrimaryContext): Promise<string> {
  return context.cached("primary calendar", async () => {
    const id = (await context.call("calendar.v4.calendar.primary", {})).calendars?.[0]?.calendar?.calendar_id;
    return requireField(
      id,
      "calendars[0].calendar.calendar_id",
      "An app has a primary calendar only if its bot is enabled.",
    );
  }, PRIMARY_CACHE_SECONDS);
}

/** Returns the signed-in user's primary calendar id. Never falls back to the bot's calendar. */
export async function getUserCalendarId(context: PrimaryContext): Promise<string> {
  if (context.identity === "user") return await getPrimaryCalendarId(context);
  const hint = context.isSignedIn ? "The operator must put user first in FEISHU_IDENTITIES" : "Ask the user to sign in";
  throw signInRequired(
    "Only a signed-in user can read their own calendar, and this call acts as the app.",
    `${hint}. Otherwise, pass a shared calendar, or use calendar.find_free_slots.`,
  );
}

async function listCalendarNames(context: Context<"calendar.v4.calendar.list">): Promise<NamedEntity[]> {
  return (await context.all("calendar.v4.calendar.list", {})).filter(({ is_deleted }) => !is_deleted)
    .map(({ calendar_id, summary, summary_alias }) => ({ id: calendar_id, name: summary_alias || summary }));
}

export const calendarCodec: Codec<"calendar"> = async (input, context) => {
  if (/^(primary|me|我的?|主日历)$/i.test(input)) {
    return { value: await getUserCalendarId(context), shown: { label: "primary_calendar" } };
  }
  if (/@.*calendar\./.test(input)) {
    const calendars = await loadForPreview(() => listCalendarNames(context), context);
    return { value: input, shown: calendars?.find(({ id }) => id === input) };
  }
  const calendar = selectByName(input, await listCalendarNames(context), "calendar");
  return { value: calendar.id, shown: calendar };
};

export const listCalendars: Handler<"calendar.list_calendars"> = (_, context) => {
  if (context.identity === "tenant") context.tip("These are the app's calendars, not the user's.");
  return context.pages("calendar.v4.calendar.list", {}, (calendars) =>
    calendars.filter(({ is_deleted }) => !is_deleted)
      .map((calendar) => ({ ...calendar, summary: calendar.summary_alias || calendar.summary })));
};
