import npmManifest from "../../package.json" with { type: "json" };
import { profile as feishu } from "../../profiles/feishu/profile.ts";
import { profile as wecom } from "../../profiles/wecom/profile.ts";
import { COMMAND_NAME } from "../../src/utils/version.ts";

export const PLATFORM_TITLES: string[] = [feishu, wecom].flatMap((
  { title, otherTitles = [] },
) => [title, ...otherTitles]);

/** The fields that the bundle's manifest and both plugin manifests share. */
export const PACKAGE_METADATA = {
  name: COMMAND_NAME,
  version: npmManifest.version,
  description: npmManifest.description,
  author: { name: npmManifest.name.slice(1, npmManifest.name.indexOf("/")) },
  license: npmManifest.license,
  keywords: PLATFORM_TITLES,
};
