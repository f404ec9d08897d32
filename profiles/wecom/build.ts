import type { BuildProfile } from "../../src/declaration/mod.ts";
import { profile } from "./profile.ts";

/** The generator's profile for WeCom. It has no SDK, so every endpoint is `manual`. */
export const buildProfile: BuildProfile = {
  name: profile.name,
  title: profile.title,
  otherTitles: profile.otherTitles,
  dangerWords: ["delete", "remove", "cancel", "recall", "share", "transfer", "clear", "revoke", "dismiss"],
  paging: { items: [], size: ["limit"], cursor: ["cursor"], next: ["next_cursor"], more: ["has_more"] },
};
