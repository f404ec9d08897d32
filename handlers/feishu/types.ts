/**
 * The types that Feishu's code is held to. The generator finds each implementation by its annotation, as in
 * `export const sendMessage: Handler<"im.send_message">`, so nothing is registered by hand.
 * @module
 */
import type { Api, Codecs, Handlers, Views } from "../../generated/feishu/api.ts";
import type { CodecOf, HandlerContext, HandlerOf, ViewOf } from "../../src/handler/context.ts";

export type { Api };
/** For a function that several handlers share: a context that may call at least these endpoints. */
export type Context<Endpoint extends keyof Api> = HandlerContext<Api, Endpoint>;
export type Handler<Name extends keyof Handlers> = HandlerOf<Api, Handlers[Name]>;
export type Codec<Name extends keyof Codecs> = CodecOf<Api, Codecs[Name]>;
export type BatchCodec<Name extends keyof Codecs> = CodecOf<Api, Codecs[Name], true>;
export type View<Name extends keyof Views> = ViewOf<Api, Views[Name]>;
/** The context of a codec, for code that is shared with it. */
export type CodecContext<Name extends keyof Codecs> = Context<Codecs[Name]["calls"]>;
