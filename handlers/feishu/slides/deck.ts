import { notFound } from "../../../src/core/errors.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context, Handler } from "../types.ts";
import { getInlineText, getSlideTitle, renderLines } from "./text.ts";
import { type Element, getChildElements, parseXml } from "./xml.ts";

export interface Slide {
  number: number;
  slide_id?: string;
  title?: string;
  element: Element;
}

export interface Deck {
  title?: string;
  slides: Slide[];
}

export const LATEST_REVISION = { revision_id: -1 };

export async function fetchDeck(token: string, context: Context<"slides_ai.v1.presentation.get">): Promise<Deck> {
  const request = { path: { xml_presentation_id: token }, query: LATEST_REVISION };
  const { xml_presentation } = await context.call("slides_ai.v1.presentation.get", request);
  const content = requireField(xml_presentation?.content, "xml_presentation.content", "Retry shortly.");
  const elementsByName = Object.groupBy(getChildElements(parseXml(content)), ({ name }) => name);
  return {
    title: elementsByName.title && getInlineText(elementsByName.title[0]),
    slides: (elementsByName.slide ?? []).map((element, index) => ({
      number: index + 1,
      slide_id: element.attributes.id,
      title: getSlideTitle(element),
      element,
    })),
  };
}

/** Finds a slide by id, or else by a number such as "3", "p3" or "第3页". */
export function findSlide({ slides }: Deck, input: string): Slide {
  const number = Number(/^(?:第|p|page|slide)?\s*(\d+)\s*页?$/i.exec(input.normalize("NFKC"))?.[1]);
  const slide = slides.find(({ slide_id }) => slide_id === input) ?? slides[number - 1];
  if (slide) return slide;
  throw notFound(
    `There is no slide "${truncateText(input)}". The slide count is ${slides.length}.`,
    "Use slides.list_slides.",
  );
}

export function getSlideId({ number, slide_id }: Slide): string {
  return requireField(slide_id, `id attribute on slide ${number}`, "Ask the user to edit the slide in Feishu.");
}

export const describeSlide = ({ number, title }: Slide): PreviewValue =>
  title ? { label: "titled_slide", values: { number, title } } : { label: "untitled_slide", values: { number } };

export const getPresentation: Handler<"slides.get_presentation"> = async ({ presentation }, context) => {
  const { title, slides } = await fetchDeck(presentation, context);
  const pages = slides.map(({ number, element }) => [`## Slide ${number}`, ...renderLines(element)].join("\n"));
  return { title, slides: slides.length, text: pages.join("\n\n") };
};

export const listSlides: Handler<"slides.list_slides"> = async ({ presentation }, context) =>
  (await fetchDeck(presentation, context)).slides.map(({ element: _, ...slide }) => slide);

export const getSlide: Handler<"slides.get_slide"> = async ({ presentation, slide }, context) => {
  const { number, slide_id, element } = findSlide(await fetchDeck(presentation, context), slide);
  return { number, slide_id, xml: element.source };
};
