/** Helpers for document tests that use a session from `connectTestClient`. */
import assert from "node:assert/strict";

export const IMAGE_TOKEN = "boxcnAtlasSketch";
export const LARGE_BUDGET = { app: { maxResultChars: 5_000_000 } };
export const addDocument = ({ sandbox }, ...content) => sandbox.documents.add({ title: "T" }, content);
export const getBlockIds = (document) => document.listChildren().map(({ block_id }) => block_id);
export const createArray = (length, createItem) => Array.from({ length }, (_, index) => createItem(index));
export const readDocument = ({ ok }, document) => ok("docx.read_document", { document });
export const getLines = ({ sandbox }, token) => sandbox.documents.getText(token).trim().split("\n").slice(1);
export const getWriteRequests = ({ sandbox }) =>
  sandbox.requests.filter(({ method, path }) => method !== "GET" && /^\/docx/.test(path));

export async function assertRejectedWithoutWrites(session, tool, args, pattern) {
  const { error } = await session.call(tool, args);
  assert.match(error?.message ?? "no error", pattern);
  assert.deepEqual(getWriteRequests(session), []);
  return error;
}
