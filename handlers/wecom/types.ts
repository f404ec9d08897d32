/**
 * Types for WeCom's handlers, codecs and views. The generator finds each implementation by its type annotation.
 * @module
 */
import type { Api, Codecs, Handlers, Views } from "../../generated/wecom/api.ts";
import type { CodecOf, HandlerContext, HandlerOf, ViewOf } from "../../src/handler/context.ts";

export type { Api };
/** A context that can call at least `Endpoint`, for functions that several handlers share. */
export type Context<Endpoint extends keyof Api> = HandlerContext<Api, Endpoint>;
export type Handler<Name extends keyof Handlers> = HandlerOf<Api, Handlers[Name]>;
export type Codec<Name extends keyof Codecs> = CodecOf<Api, Codecs[Name]>;
export type BatchCodec<Name extends keyof Codecs> = CodecOf<Api, Codecs[Name], true>;
export type View<Name extends keyof Views> = ViewOf<Api, Views[Name]>;
/** A context that can find a member. */
export type MemberContext = Context<Codecs["member"]["calls"]>;
