/**
 * The API returns slide images as bytes. They are saved to the drive, because binary data never goes to the model.
 * @module
 */
import { requireField } from "../../../src/handler/required_field.ts";
import { grantRequesterAccess, type RequesterAccessContext } from "../shared/requester_access.ts";
import type { Api, Context, Handler } from "../types.ts";
import { normalizeXml, parseSlide } from "./compose.ts";
import { describeSlide, fetchDeck, findSlide, getSlideId } from "./deck.ts";

type SlideImage = Api["slides_ai.v1.image.render"]["reply"]["slide_image"];
type SavedImage = { slide?: number; url: string };

const JPEG = 2;

function decodeImage(image: SlideImage, fieldName: string, name: string): File {
  const data = requireField(image?.data, `${fieldName}.data for "${name}"`, "Nothing was saved. Retry shortly.");
  const bytes = Uint8Array.fromBase64(data);
  return new File([bytes], `${name}.${image?.format === JPEG ? "jpg" : "png"}`);
}

async function saveImages(
  slideFiles: { slide?: number; file: File }[],
  folder: string,
  context: RequesterAccessContext & Context<"drive.v1.file.uploadAll">,
): Promise<{ images: SavedImage[] }> {
  const images: SavedImage[] = [];
  context.target(folder);
  const { plan } = context;
  for (const { slide, file } of slideFiles) {
    const { file_token } = plan.add("drive.v1.file.uploadAll", {
      body: { file_name: file.name, parent_type: "explorer", parent_node: folder, size: file.size, file },
    }, { count: { saved: 1 }, interruptible: true });
    const token = plan.requireField(file_token, "Check the folder for the image before retrying.");
    images.push({ slide, url: (await grantRequesterAccess({ type: "file", token }, context)).url });
    plan.reportProgress({ images });
  }
  return { images };
}

export const exportImages: Handler<"slides.export_images"> = async ({ presentation, slides, folder }, context) => {
  const deck = await fetchDeck(presentation, context);
  const selectedSlides = [...new Set(slides.map((input) => findSlide(deck, input)))];
  const { slide_images: slideImages = [] } = await context.call("slides_ai.v1.image.list", {
    path: { xml_presentation_id: presentation },
    body: { slide_ids: selectedSlides.map(getSlideId) },
  });
  context.plan.show("slides", selectedSlides.map(describeSlide));
  const baseName = (deck.title || "Slide").slice(0, 200).toWellFormed();
  const slideFiles = selectedSlides.map(({ number, slide_id }) => ({
    slide: number,
    file: decodeImage(
      slideImages.find((image) => image.slide_id === slide_id),
      "slide_images[]",
      `${baseName} ${number}`,
    ),
  }));
  return await saveImages(slideFiles, folder, context);
};

export const renderSlide: Handler<"slides.render_slide"> = async ({ xml, folder }, context) => {
  const body = { content: normalizeXml(parseSlide(xml)) };
  const { slide_image } = await context.call("slides_ai.v1.image.render", { body });
  return await saveImages([{ file: decodeImage(slide_image, "slide_image", "Draft slide") }], folder, context);
};
