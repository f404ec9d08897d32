import { createErrorFactory, type ToolError } from "../core/errors.ts";

/** Converts the error that Workers throws for a `fetch` beyond its subrequest limit. That request was not sent. */
export function toSubrequestLimitError(error: unknown): ToolError | undefined {
  if (!(error instanceof Error && /^Too many subrequests/i.test(error.message))) return;
  return createErrorFactory("api", "quota_spent")(
    "The call reached the host's limit on subrequests, so a request was not sent.",
    "Request or write less per call. The operator can raise the limit with the Workers paid plan.",
  );
}
