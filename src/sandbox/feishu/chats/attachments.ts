import { type Api, throwApiError } from "../api.ts";
import type { ChatStore } from "./store.ts";

/** The magic bytes of PNG, JPEG, GIF, WebP, BMP, ICO, TIFF and HEIC files. */
// deno-lint-ignore no-control-regex
const IMAGE_SIGNATURE = /^(.PNG|\xff\xd8|GIF8|RIFF|BM|\0\0\x01\0|II\*\0|MM\0\*|.{4}ftyp)/s;

export function serveAttachments(api: Api, store: ChatStore): void {
  async function storeUpload(
    file: File,
    { prefix, name, megabytes }: { prefix: string; name: string; megabytes: number },
  ): Promise<string> {
    if (file.size === 0) throwApiError(234010, "File's size can't be 0.");
    if (file.size > megabytes * 2 ** 20) throwApiError(234006, "The file size exceed the max value.");
    const key = api.generateId(prefix);
    store.uploads.set(key, { name, bytes: new Uint8Array(await file.arrayBuffer()) });
    return key;
  }

  api.addRoute<{ file_name: string; file: File }>("POST /im/v1/files", async ({ body }) => ({
    file_key: await storeUpload(body.file, { prefix: "file_v3_", name: body.file_name, megabytes: 30 }),
  }), "tenant");
  api.addRoute<{ image: File }>("POST /im/v1/images", async ({ body: { image } }) => {
    const signature = String.fromCharCode(...new Uint8Array(await image.slice(0, 8).arrayBuffer()));
    if (!IMAGE_SIGNATURE.test(signature)) throwApiError(234011, "Can't recognize the image format.");
    return { image_key: await storeUpload(image, { prefix: "img_v3_", name: "image", megabytes: 10 }) };
  }, "tenant");
  api.addRoute("GET /im/v1/messages/:id/resources/:key", ({ path, actor, query }) => {
    const { msg_type: type, content, deleted } = store.getVisibleMessage(path.id, actor, 234004);
    if (type === "interactive" || type === "merge_forward") throwApiError(234043, "Unsupported message type.");
    if (query.get("type") !== (path.key.startsWith("img_") ? "image" : "file")) {
      throwApiError(234001, "Invalid request param.");
    }
    const upload = !deleted && content.includes(`"${path.key}"`) && store.uploads.get(path.key);
    if (!upload) throwApiError(234003, "File not in message.");
    const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(upload.name)}`;
    return new Response(upload.bytes, { headers: { "content-disposition": disposition } });
  });
}
