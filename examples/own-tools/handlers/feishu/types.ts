import type { HandlerOf } from "@mud/feishu-tools/handler";
import type { Api, Handlers } from "../../generated/feishu/api.ts";

/** The generator finds each handler by this annotation. */
export type Handler<Name extends keyof Handlers> = HandlerOf<Api, Handlers[Name]>;
