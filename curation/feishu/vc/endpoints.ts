import type { Endpoints } from "../../../src/declaration/mod.ts";

const ROOM_SCOPES = ["vc:room:readonly", "vc:room"];
const ARTIFACT_SCOPES = ["vc:meeting.artifact.note:read", "vc:meeting.artifact.verbatim:read"];
const CLI_SOURCE_NOTE = "The token kinds and scope are larksuite/cli's.";
const LIMITED_RELEASE_NOTE =
  "The scope and the user token are larksuite/cli's; the app token is known only from other projects. " +
  "The SDK says that only some tenants have this.";

export const endpoints: Endpoints = {
  "vc.v1.bot.join": { as: "both", scopes: ["vc:meeting.bot.join:write"], unconfirmed: LIMITED_RELEASE_NOTE },
  "vc.v1.bot.leave": { as: "both", scopes: ["vc:meeting.bot.join:write"], unconfirmed: LIMITED_RELEASE_NOTE },
  // No source says how long `uuid` deduplicates, so it is not declared as a key.
  "vc.v1.bot.message": { as: "both", scopes: ["vc:meeting.message:write"], unconfirmed: CLI_SOURCE_NOTE },
  "vc.v1.bot.userActiveMeeting": { as: "both", scopes: ["vc:meeting.meetingevent:read"], unconfirmed: CLI_SOURCE_NOTE },
  "vc.v1.meeting.end": { as: "user", scopes: ["vc:meeting"] },
  "vc.v1.meeting.get": {
    as: "both",
    scopes: ["vc:meeting.meetingevent:read", "vc:meeting:readonly"],
    extraScopes: { tenant: ARTIFACT_SCOPES, user: ARTIFACT_SCOPES },
  },
  "vc.v1.meeting.invite": { as: "user", scopes: ["vc:meeting"] },
  "vc.v1.meeting.listByNo": {
    as: "both",
    scopes: ["vc:meeting.meetingid:read", "vc:meeting:readonly"],
    pageSize: 50,
    paging: { items: "meeting_briefs" },
  },
  "vc.v1.meeting.search": { as: "user", scopes: ["vc:meeting.search:read"], reads: true, pageSize: 30 },
  "vc.v1.meeting.setHost": { as: "both", scopes: ["vc:meeting"] },
  "vc.v1.meetingRecording.get": { as: "both", scopes: ["vc:record:readonly"] },
  "vc.v1.reserve.apply": { as: "both", scopes: ["vc:reserve"] },
  "vc.v1.reserve.delete": { as: "both", scopes: ["vc:reserve"] },
  "vc.v1.reserve.get": { as: "both", scopes: ["vc:reserve:readonly"] },
  "vc.v1.room.list": { as: "tenant", scopes: ROOM_SCOPES, pageSize: 100, paging: { items: "rooms" } },
  "vc.v1.room.search": { as: "user", scopes: ROOM_SCOPES, reads: true, pageSize: 100, paging: { items: "rooms" } },
};
