/** Causes that an endpoint's page gives for an error code, and that its message omits. Each precedes the kind's hint. */
export const ERROR_CAUSES: Readonly<Record<number, string>> = {
  121004: "Meetings over 90 days old are not available.",
  121005: "Only a meeting's owner can read it.",
  124002: "The recording is still being generated, which can take minutes.",
  191004: "Google and Exchange calendars are not supported.",
  194001: "The organizer may have hidden the attendee list.",
  194002: "The organizer may not allow attendees to invite others.",
  194003: "Only the organizer can remove attendees.",
  1001002: "As the app, OKR also requires the permission 以应用身份访问OKR信息.",
  1470500: "If it recurs, a member may be invalid or external, or the content rejected.",
  2091003: "The transcript is still being generated, which can take minutes.",
  2091005: "Exporting a transcript or recording is a permission separate from viewing it.",
};
