import type { ProviderProfile } from "../src/declaration/profile.ts";

/** The regional defaults that Feishu and WeCom share. */
export const MAINLAND_CHINA: Pick<ProviderProfile, "timeZone" | "phonePattern"> = {
  timeZone: "Asia/Shanghai",
  phonePattern: /(?<!\w)((?:\+?86[ -]?)?1[3-9]\d)[ -]?\d{4}[ -]?(\d{4})(?!\w)/g,
};
