import { conflict, invalid, notFound, upstream } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { grantRequesterAccess } from "../shared/requester_access.ts";
import type { Api, Context, Handler } from "../types.ts";
import { buildPresentationXml, buildSlideXml, normalizeXml, parseSlide } from "./compose.ts";
import { describeSlide, fetchDeck, findSlide, getSlideId, LATEST_REVISION, type Slide } from "./deck.ts";
import { renderLines } from "./text.ts";
import { type Element, getDescendants, parseXml } from "./xml.ts";

type DeckContext = Context<"slides_ai.v1.presentation.get">;

/** A slide, or with `element` one element of it. */
interface BlockId {
  presentation: string;
  slide_id: string;
  element?: string;
}

const formatSlideLabel = ({ number, title }: Slide): string => `slide ${number}${title ? ` "${title}"` : ""}`;

const describeContent = (element: Element): PreviewValue => renderLines(element).join("\n") || { label: "no_text" };

const findBlock = (slide: Slide, elementId?: string): Element | undefined =>
  elementId ? getDescendants(slide.element).find(({ attributes }) => attributes.id === elementId) : slide.element;

const readBlockXml = defineOperation(
  "slides.read_block_xml",
  async ({ presentation, slide_id, element }: BlockId, context: DeckContext) => {
    const slide = (await fetchDeck(presentation, context)).slides.find((one) => one.slide_id === slide_id);
    return slide && findBlock(slide, element)?.source;
  },
);

/** Makes the next step depend on `block` being unchanged. The keys include the ids of its descendants. */
function expectBlock(id: BlockId, block: Element, { plan }: DeckContext): void {
  plan.lock(id.presentation, [block, ...getDescendants(block)].flatMap(({ attributes }) => attributes.id ?? []));
  plan.expect(readBlockXml, id, block.source);
}

function planSlide(
  xml_presentation_id: string,
  body: Api["slides_ai.v1.slide.create"]["request"]["body"],
  { plan }: Context<"slides_ai.v1.slide.create">,
): string {
  const request = { path: { xml_presentation_id }, query: LATEST_REVISION, body };
  const { slide_id } = plan.add("slides_ai.v1.slide.create", request, { count: { added: 1 }, interruptible: true });
  return plan.requireField(slide_id, "Check for the slide with slides.list_slides before retrying.");
}

export const createPresentation: Handler<"slides.create_presentation"> = async ({ title, slides = [] }, context) => {
  const { plan } = context;
  const contents = slides.map(buildSlideXml);
  const body = { xml_presentation: { content: buildPresentationXml(title) } };
  const reply = plan.add("slides_ai.v1.presentation.create", { body });
  const token = plan.requireField(reply.xml_presentation_id, "Check the drive for the presentation before retrying.");
  const access = await grantRequesterAccess({ type: "slides", token }, context);
  const slide_ids: string[] = [];
  for (const content of contents) {
    slide_ids.push(planSlide(token, { slide: { content } }, context));
    plan.reportProgress({ slide_ids });
  }
  return { presentation_id: token, ...access, slide_ids };
};

export const addSlide: Handler<"slides.add_slide"> = async ({ presentation, before, ...slideInput }, context) => {
  const content = buildSlideXml(slideInput);
  const nextSlide = before ? findSlide(await fetchDeck(presentation, context), before) : undefined;
  context.target(presentation);
  context.plan.lock(presentation, []);
  if (nextSlide) context.plan.show("before", describeSlide(nextSlide));
  const body = { slide: { content }, before_slide_id: nextSlide && getSlideId(nextSlide) };
  return { slide_id: planSlide(presentation, body, context) };
};

/** The API reports a rejected replacement inside a successful response. */
const checkReplacement = defineOperation("slides.check_replacement", (failure: { index?: number; reason?: string }) => {
  const { index, reason } = failure;
  if (!reason && (index ?? -1) < 0) return;
  throw upstream(
    `The slide is unchanged: ${truncateText(reason || "Feishu rejected the replacement.", 500)}`,
    "Correct the XML. The page is 960 by 540.",
  );
});

export const replaceSlide: Handler<"slides.replace_slide"> = async ({ presentation, element, ...args }, context) => {
  const root = element ? parseXml(args.xml) : parseSlide(args.xml);
  const slide = findSlide(await fetchDeck(presentation, context), args.slide);
  const slide_id = getSlideId(slide);
  const block_id = element ?? slide_id;
  const { id = block_id } = root.attributes;
  const oldElement = findBlock(slide, element);
  if (!oldElement) {
    throw notFound(
      `There is no element "${truncateText(block_id)}" on ${formatSlideLabel(slide)}.`,
      "Use slides.get_slide.",
    );
  }
  if (id !== block_id) {
    throw conflict(
      `xml has the id "${truncateText(id)}", but would replace "${block_id}".`,
      "Check the target, or remove the id attribute.",
    );
  }
  context.target(presentation);
  const { plan } = context;
  plan.show("slide", describeSlide(slide));
  plan.change([{ label: element ? "element" : "whole_slide" }], describeContent(oldElement), describeContent(root));
  expectBlock({ presentation, slide_id, element }, oldElement, context);
  const { failed_part_index: index, failed_reason: reason } = plan.add("slides_ai.v1.slide.replace", {
    path: { xml_presentation_id: presentation },
    query: { slide_id, ...LATEST_REVISION },
    body: { parts: [{ action: "block_replace", block_id, replacement: normalizeXml(root, block_id) }] },
  });
  plan.compute(checkReplacement, { index, reason });
  return { slide_id };
};

export const deleteSlide: Handler<"slides.delete_slide"> = async ({ presentation, slide: input }, context) => {
  const deck = await fetchDeck(presentation, context);
  const slide = findSlide(deck, input);
  const slide_id = getSlideId(slide);
  if (deck.slides.length === 1) throw invalid("A presentation's only slide cannot be deleted.", "Replace it instead.");
  context.target(presentation);
  const { plan } = context;
  plan.show("slide", describeSlide(slide));
  plan.change([{ label: "whole_slide" }], describeContent(slide.element));
  expectBlock({ presentation, slide_id }, slide.element, context);
  plan.add("slides_ai.v1.slide.delete", {
    path: { xml_presentation_id: presentation },
    query: { slide_id, ...LATEST_REVISION },
  });
  return { slide_id, title: slide.title };
};
