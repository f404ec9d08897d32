import { invalid } from "../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";
import { searchInWindows } from "../vc/windows.ts";
import { formatOffset } from "./offsets.ts";

type TitleContext = Context<"minutes.v1.minute.get" | "minutes.v1.minute.patch">;

const MIN_PASSAGE_MS = 1000;

export const readTranscript: Handler<"minutes.read_transcript"> = async ({ minutes, timestamps = false }, { call }) => {
  const query = { need_speaker: true, need_timestamp: timestamps, file_format: "txt" };
  const file = await call("minutes.v1.minuteTranscript.get", { path: { minute_token: minutes }, query });
  return { text: await file.text() };
};

export const searchMinutes: Handler<"minutes.search_minutes"> = ({ query, owner, participants, ...bounds }, context) =>
  searchInWindows(bounds, (create_time) => {
    const filter = { owner_ids: owner ? [owner] : undefined, participant_ids: participants, create_time };
    return context.pages("minutes.v1.minute.search", { body: { query, filter } });
  }, context);

const markPending = defineOperation("minutes.mark_pending", (_: null, context: BaseHandlerContext) => {
  context.pending();
  context.tip("Feishu is still transcribing. Pass url to minutes.read_transcript in a few minutes.");
});

/** Marks the result as pending. New Minutes get a URL immediately and content later, so the URL is the ticket. */
function reportPendingMinutes({ minute_url }: { minute_url: string }, { plan }: Context<never>): { url: string } {
  const url = plan.requireField(minute_url, "Check minutes.search_minutes before retrying.");
  plan.compute(markPending, null);
  return { url };
}

export const createMinutes: Handler<"minutes.create_minutes"> = ({ file }, context) =>
  reportPendingMinutes(context.plan.add("minutes.v1.minute.upload", { body: { file_token: file } }), context);

export const createClip: Handler<"minutes.create_clip"> = ({ minutes, passages, title }, context) => {
  const shortPassage = passages.find(({ start, end }) => end - start <= MIN_PASSAGE_MS);
  if (shortPassage) {
    throw invalid(
      `The passage at ${formatOffset(shortPassage.start)} must end more than 1 second after it starts.`,
      "Correct its end.",
    );
  }
  context.target(minutes);
  const time_ranges = passages.map(({ start, end }) => ({ start_time: String(start), end_time: String(end) }));
  const request = { path: { minute_token: minutes }, body: { time_ranges, title } };
  return reportPendingMinutes(context.plan.add("minutes.v1.minute.clip", request), context);
};

const readTitle = defineOperation(
  "minutes.read_title",
  async (minute_token: string, context: TitleContext) =>
    (await context.call("minutes.v1.minute.get", { path: { minute_token } })).minute?.title,
);

/** With `expectedTitle`, skips Minutes that have another title. */
const planRename = defineOperation(
  "minutes.plan_rename",
  async (
    input: { minute_token: string; title: string; expectedTitle?: string },
    context: TitleContext,
  ): Promise<void> => {
    const { plan } = context;
    const { minute_token, title, expectedTitle } = input;
    const before = await plan.watch(readTitle, minute_token);
    if (before !== (expectedTitle ?? before)) return plan.skipUndo({ id: minute_token, name: before });
    plan.lock(minute_token);
    plan.hide("title");
    plan.change([{ label: "title" }], before, title);
    plan.add("minutes.v1.minute.patch", { path: { minute_token }, body: { topic: title } });
    if (before) plan.undo(planRename, { minute_token, title: before, expectedTitle: title });
  },
);

export const updateTitle: Handler<"minutes.update_title"> = async ({ minutes, title }, context) => {
  await planRename.run({ minute_token: minutes, title }, context);
  return { done: true };
};
