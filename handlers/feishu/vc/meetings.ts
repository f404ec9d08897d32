import { conflict, invalid, upstream } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { lookUpUserNames } from "../shared/names.ts";
import { DAY_MS } from "../shared/spans.ts";
import { buildFileUrl } from "../shared/urls.ts";
import type { Context, Handler } from "../types.ts";

const USER_TYPE_FEISHU = 1;
const STATUS_INVITED = 1;
const QUERY_MODE_ARTIFACTS = 1;
const MAX_RESERVED_DAYS = 30;

export async function fetchNoteUrls(
  meeting_id: string,
  context: Context<"vc.v1.meeting.get" | "tenant.v2.tenant.query">,
): Promise<{ notes_url?: string; transcript_url?: string }> {
  const reply = await context.call("vc.v1.meeting.get", {
    path: { meeting_id },
    query: { query_mode: QUERY_MODE_ARTIFACTS },
  });
  const { note_doc_token: notes, verbatim_doc_token: transcript } = reply.related_artifacts ?? {};
  // The token is an empty string if the document does not exist, and is omitted if the scope is missing.
  if (notes === undefined) context.tip("Notes require the scope vc:meeting.artifact.note:read.");
  if (transcript === undefined) context.tip("Transcripts require the scope vc:meeting.artifact.verbatim:read.");
  const buildDocumentUrl = async (token?: string): Promise<string | undefined> =>
    token && await buildFileUrl({ type: "docx", token }, context);
  return { notes_url: await buildDocumentUrl(notes), transcript_url: await buildDocumentUrl(transcript) };
}

export const getNotes: Handler<"vc.get_notes"> = async ({ meeting }, context) => {
  const links = await fetchNoteUrls(meeting, context);
  if (links.notes_url === "") context.tip("This meeting has no AI notes. Try vc.get_recording.");
  return { meeting_id: meeting, ...links };
};

export const createReservation: Handler<"vc.create_reservation"> = ({ topic, until }, context) => {
  const remainingMs = until * 1000 - context.now;
  if (remainingMs <= 0 || remainingMs > MAX_RESERVED_DAYS * DAY_MS) {
    throw invalid(`until must be within the next ${MAX_RESERVED_DAYS} days.`, "For a later meeting, create an event.");
  }
  return context.plan.add("vc.v1.reserve.apply", { body: { end_time: String(until), meeting_settings: { topic } } });
};

const checkInvited = defineOperation(
  "vc.check_invited",
  ({ ids, results }: { ids: string[]; results?: { id?: string; status?: number }[] }, context: Context<never>) => {
    const invitedIds = new Set(results?.filter(({ status }) => status === STATUS_INVITED).map(({ id }) => id));
    const { invited = [], not_invited } = Object.groupBy(ids, (id) => invitedIds.has(id) ? "invited" : "not_invited");
    if (not_invited) {
      context.partial(
        upstream(`Feishu did not invite ${not_invited.join(", ")}.`, "The meeting may be locked or full."),
      );
    }
    return { invited, not_invited };
  },
);

export const inviteParticipants: Handler<"vc.invite_participants"> = ({ meeting, users }, { plan }) => {
  const ids = [...new Set(users)];
  const invitees = ids.map((id) => ({ id, user_type: USER_TYPE_FEISHU }));
  const response = plan.add("vc.v1.meeting.invite", { path: { meeting_id: meeting }, body: { invitees } });
  return plan.compute(checkInvited, { ids, results: response.invite_results });
};

const checkHost = defineOperation(
  "vc.check_host",
  ({ expected, actual }: { expected: string; actual?: string }, context: Context<never>) => {
    if (actual === expected) return;
    context.partial(conflict(`The host was not changed to ${expected}.`, "Check the current host, and retry."));
  },
);

export const setHost: Handler<"vc.set_host"> = async ({ meeting, host }, context) => {
  const { plan } = context;
  const path = { meeting_id: meeting };
  const currentHost = (await context.call("vc.v1.meeting.get", { path })).meeting?.host_user;
  const before = currentHost?.id ?? "";
  if (before === host) return { host };
  const names = await loadForPreview(() => lookUpUserNames([before, host], context), context);
  plan.change([{ label: "host" }], { id: before, name: names?.get(before) }, { id: host, name: names?.get(host) });
  plan.lock(meeting, ["host"]);
  // `old_host_user` is the precondition. If it is stale, the request still succeeds, and `host_user` is the actual host.
  const body = { host_user: { id: host, user_type: USER_TYPE_FEISHU }, old_host_user: currentHost };
  const { host_user: newHost } = plan.add("vc.v1.meeting.setHost", { path, body });
  plan.compute(checkHost, { expected: host, actual: newHost.id });
  return { host: newHost.id };
};
