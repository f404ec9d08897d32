/**
 * The API for writing handlers, codecs and views, in this package or in another project.
 * @module
 */
export {
  ambiguous,
  conflict,
  createErrorFactory,
  type ErrorFactory,
  forbidden,
  invalid,
  notFound,
  partiallyRejected,
  signInRequired,
  tooLarge,
  ToolError,
  upstream,
} from "../core/errors.ts";
export { truncateText } from "../utils/text.ts";
export { mapBatches, splitIntoBatches } from "./batching.ts";
export { mapConcurrently, readEach, tryEach } from "./concurrency.ts";
export type {
  BaseHandlerContext,
  Cache,
  CodecOf,
  CodecParameter,
  EventConverter,
  HandlerContext,
  HandlerOf,
  ListResult,
  Page,
  PageSource,
  Resolved,
  ViewOf,
} from "./context.ts";
export { type Capability, lookUpCapability } from "./capability.ts";
export { type FoundTool, readGuidance, readSchema, searchTools } from "./discovery.ts";
export { isAccessDenied, loadForPreview, prefixError, tryCall, tryOptional } from "./error_capture.ts";
export { type FileSource, type LoadedFile, readWholeFile, requireFileSystem, toPathSegment } from "./local_files.ts";
export { type BatchLookup, lookUpInBatches } from "./lookup.ts";
export {
  collectSearchResults,
  findByName,
  formatLabel,
  type NamedEntity,
  normalizeName,
  type SearchResults,
  selectByName,
  selectSearchResult,
} from "./matching.ts";
export { defineOperation, type Operation } from "./operations.ts";
export type * from "./plan.ts";
export { pollJob, pollUntil } from "./polling.ts";
export { requireField } from "./required_field.ts";
