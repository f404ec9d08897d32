import { invalid, upstream } from "../../../src/core/errors.ts";
import { pollUntil } from "../../../src/handler/polling.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { loadForPreview, tryOptional } from "../../../src/handler/error_capture.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Api, Context, Handler } from "../types.ts";
import { fetchDeck } from "./deck.ts";

type Progress = Api["slides_ai.v1.history.status"]["reply"];

const DEFAULT_POLL_DELAY_MS = 10_000;

function* repeatDelay(delayMs: number): Generator<number> {
  while (true) yield delayMs;
}

function reportProgress(
  { status, failed_block_tokens: failed_blocks }: Progress,
  ticket: string | undefined,
  context: BaseHandlerContext,
): { status: string; ticket?: string } {
  if (status === "done") return { status };
  const hint = "Read the presentation, and ask the user before reverting again.";
  if (status === "failed") throw upstream("The revert failed.", hint, { failed_blocks });
  if (status === "partial_failed") {
    context.partial(upstream("Part of the presentation was not reverted.", hint, { failed_blocks }));
    return { status: "partly_done" };
  }
  context.pending();
  context.tip("Do not revert again. Poll with slides.get_revert_status.");
  return { status: "running", ticket };
}

export const listVersions: Handler<"slides.list_versions"> = ({ presentation }, context) =>
  context.pages(
    "slides_ai.v1.history.list",
    { path: { xml_presentation_id: presentation } },
    (entries) =>
      entries.map(({ history_version_id, edit_time = "", name, description, editor_ids }) => ({
        version_id: history_version_id,
        edited: Date.parse(edit_time) || edit_time,
        name,
        description,
        editors: editor_ids,
      })),
  );

const readSlideXml = defineOperation(
  "slides.read_slide_xml",
  async (presentation: string, context: Context<"slides_ai.v1.presentation.get">) =>
    (await fetchDeck(presentation, context)).slides.map(({ element }) => element.source),
);

const waitForRevert = defineOperation("slides.wait_for_revert", async (
  { presentation, progress }: { presentation: string; progress: Progress },
  context: Context<"slides_ai.v1.history.status">,
) => {
  const path = { xml_presentation_id: presentation };
  const { task_id, poll_after_ms } = progress;
  const delayMs = poll_after_ms || DEFAULT_POLL_DELAY_MS;
  if (!task_id || progress.status !== "running" || !await context.wait(delayMs)) {
    return reportProgress(progress, task_id, context);
  }
  const fetchFinalProgress = async (): Promise<Progress | undefined> => {
    const reply = await context.call("slides_ai.v1.history.status", { path, query: { task_id } });
    return reply.status === "running" ? undefined : reply;
  };
  // The revert continues if polling fails, so a polling error leaves the result pending.
  const finalProgress = await tryOptional(pollUntil(fetchFinalProgress, repeatDelay(delayMs), context));
  return reportProgress(finalProgress ?? progress, task_id, context);
});

/** Returns the time of the version in epoch ms, or undefined if the history does not list it. */
async function findVersionTime(
  { presentation, version }: { presentation: string; version: string },
  context: Context<"slides_ai.v1.history.list">,
): Promise<number | undefined> {
  for await (
    const entries of context.each("slides_ai.v1.history.list", { path: { xml_presentation_id: presentation } })
  ) {
    const entry = entries.find(({ history_version_id }) => history_version_id === version);
    if (entry) return Date.parse(entry.edit_time ?? "") || undefined;
  }
}

export const revertVersion: Handler<"slides.revert_version"> = async ({ presentation, version }, context) => {
  const { plan } = context;
  if (!/^[1-9]\d*$/.test(version)) {
    throw invalid(`version must be a version_id, but is "${truncateText(version)}".`, "Use slides.list_versions.");
  }
  context.target(presentation);
  plan.lock(presentation);
  const slides = await plan.watch(readSlideXml, presentation);
  plan.note("replaces_all_slides", { count: slides.length });
  const time = await loadForPreview(() => findVersionTime({ presentation, version }, context), context);
  if (time) plan.show("version", { time });
  const progress = plan.add("slides_ai.v1.history.revert", {
    path: { xml_presentation_id: presentation },
    body: { history_version_id: version },
  });
  return plan.compute(waitForRevert, { presentation, progress });
};

export const getRevertStatus: Handler<"slides.get_revert_status"> = async ({ presentation, ticket }, context) => {
  const request = { path: { xml_presentation_id: presentation }, query: { task_id: ticket } };
  return reportProgress(await context.call("slides_ai.v1.history.status", request), ticket, context);
};
