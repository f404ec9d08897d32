import { App, extend, type FeishuOptions, feishuPlatform } from "@mud/feishu-tools";
import { registry } from "./generated/feishu/registry.ts";

const platform = extend(feishuPlatform, registry);

/** Creates a Feishu app with the stand-up tools in addition to the package's tools. */
export const createStandupApp = (options: FeishuOptions): App => new App(platform, options);
