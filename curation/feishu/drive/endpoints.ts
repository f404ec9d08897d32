import type { Endpoints } from "../../../src/declaration/mod.ts";

const EXPORT = ["docs:document:export", "drive:export:readonly"];
const METADATA = ["drive:drive.metadata:readonly", "drive:drive"];
const COMMENT_READ = ["docs:document.comment:read", "drive:drive:readonly", "drive:drive"];
const COMMENT_CREATE = ["docs:document.comment:create", "drive:drive"];

export const endpoints: Endpoints = {
  "drive.explorer.rootFolder.meta": {
    manual: "GET /open-apis/drive/explorer/v2/root_folder/meta",
    as: "both",
    scopes: METADATA,
    reply: "{ token?: string }",
  },
  // An export counts as a read: its only effect is a file that expires in ten minutes.
  "drive.v1.exportTask.create": { as: "both", scopes: EXPORT, reads: true },
  "drive.v1.exportTask.get": { as: "both", scopes: EXPORT },
  "drive.v1.file.copy": { as: "both", scopes: ["docs:document:copy", "drive:drive"] },
  "drive.v1.file.createFolder": { as: "both", scopes: ["space:folder:create", "drive:drive"] },
  "drive.v1.file.delete": { as: "both", scopes: ["space:document:delete", "drive:drive"] },
  "drive.v1.file.list": {
    as: "both",
    scopes: ["space:document:retrieve", "drive:drive:readonly", "drive:drive"],
    pageSize: 200,
  },
  "drive.v1.file.move": { as: "both", scopes: ["space:document:move", "drive:drive"] },
  "drive.v1.file.taskCheck": { as: "both", scopes: METADATA },
  "drive.v1.file.uploadAll": { as: "both", scopes: ["drive:file:upload", "drive:drive"] },
  "drive.v1.file.uploadFinish": { as: "both", scopes: ["drive:file:upload", "drive:drive"] },
  "drive.v1.file.uploadPart": { as: "both", scopes: ["drive:file:upload", "drive:drive"] },
  "drive.v1.file.uploadPrepare": { as: "both", scopes: ["drive:file:upload", "drive:drive"] },
  "drive.v1.fileComment.batchQuery": { as: "both", scopes: COMMENT_READ, reads: true },
  "drive.v1.fileComment.create": { as: "both", scopes: COMMENT_CREATE },
  "drive.v1.fileComment.list": { as: "both", scopes: COMMENT_READ, pageSize: 100 },
  "drive.v1.fileComment.patch": { as: "both", scopes: ["docs:document.comment:update", "drive:drive"] },
  "drive.v1.fileCommentReply.create": { as: "both", scopes: COMMENT_CREATE },
  "drive.v1.fileCommentReply.delete": { as: "both", scopes: ["docs:document.comment:delete", "drive:drive"] },
  "drive.v1.fileCommentReply.list": { as: "both", scopes: COMMENT_READ, pageSize: 100 },
  "drive.v1.permissionMember.delete": { as: "both", scopes: ["docs:permission.member:delete", "drive:drive"] },
  "drive.v1.permissionMember.list": {
    as: "both",
    scopes: ["docs:permission.member:retrieve", "drive:drive"],
    extraScopes: { tenant: ["contact:user.base:readonly"], user: ["contact:user.base:readonly"] },
  },
  "drive.v1.permissionMember.transferOwner": { as: "both", scopes: ["docs:permission.member:transfer", "drive:drive"] },
  "drive.v1.permissionMember.update": { as: "both", scopes: ["docs:permission.member:update", "drive:drive"] },
  "drive.v2.permissionPublic.get": {
    as: "both",
    scopes: ["docs:permission.setting:read", "drive:drive:readonly", "drive:drive"],
  },
  "drive.v2.permissionPublic.patch": { as: "both", scopes: ["docs:permission.setting:write_only", "drive:drive"] },
};
