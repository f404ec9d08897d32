/**
 * The platform numbers adjacent list items from 1, and the API cannot set a number. To keep "2." from becoming "1.",
 * blocks that interrupt a list are nested under the preceding item, and an item that continues no list becomes text.
 * @module
 */
import { createNode, isHeading, type Node } from "./blocks.ts";
import { createTextRun } from "./markdown/parse_text.ts";

const convertToText = ({ number, data: { elements = [] }, children }: Node): Node =>
  createNode("text", { elements: [createTextRun(`${number}. `), ...elements] }, children);

/** If `mayContinue` is true, the first node may continue a list that is already in the document. */
export function preserveNumbering(nodes: readonly Node[], mayContinue = false, tip?: (text: string) => void): Node[] {
  const result: Node[] = [];
  let lastItemIndex: number | undefined;
  for (const inputNode of nodes) {
    const node = { ...inputNode, children: preserveNumbering(inputNode.children, false, tip) };
    const { number } = node;
    if (number === undefined) {
      if (isHeading(node)) lastItemIndex = undefined;
      result.push(node);
    } else if (lastItemIndex !== undefined && result[lastItemIndex].number === number - 1) {
      result[lastItemIndex].children.push(...result.splice(lastItemIndex + 1));
      lastItemIndex = result.push(node) - 1;
    } else if (number === 1 || (mayContinue && result.length === 0)) {
      lastItemIndex = result.push(node) - 1;
    } else {
      lastItemIndex = undefined;
      result.push(convertToText(node));
      tip?.("A list that does not start at 1 was converted to paragraphs that begin with their numbers.");
    }
  }
  return result;
}
