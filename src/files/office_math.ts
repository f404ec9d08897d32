import { findChild, type XmlElement } from "./xml.ts";

/** Returns an Office equation as linear text. Plain concatenation would turn the fraction 1/2 into 12. */
export function formatEquation(element: XmlElement | undefined): string {
  if (!element || element.name === "del" || element.name.endsWith("Pr")) return "";
  const formatChildren = (separator: string): string =>
    element.children.map(formatEquation).filter(Boolean).join(separator);
  const getSymbol = (name: string): string | undefined => findChild(element, `${element.name}Pr`, name)?.attributes.val;
  switch (element.name) {
    case "t":
      return element.text;
    case "num":
      return `(${formatChildren("")})/`;
    case "den":
      return `(${formatChildren("")})`;
    case "sup":
    case "sub":
    case "lim":
      return `${element.name === "sup" ? "^" : "_"}(${formatChildren("")})`.replace(/^.\(\)$/, "");
    case "rad":
      return `${formatEquation(findChild(element, "deg"))}√(${formatEquation(findChild(element, "e"))})`;
    case "nary":
      return (getSymbol("chr") ?? "∫") + formatChildren("");
    case "d":
      return (getSymbol("begChr") ?? "(") + formatChildren(getSymbol("sepChr") ?? "|") + (getSymbol("endChr") ?? ")");
    case "m":
    case "eqArr":
      return formatChildren("; ");
    default:
      return formatChildren(element.name === "mr" ? ", " : "");
  }
}
