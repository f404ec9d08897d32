import { getMentionedUserIds, type Node } from "./blocks.ts";

/** The quantities that the API limits in a request that creates blocks. */
export interface Cost {
  blocks: number;
  images: number;
  mentions: number;
}

export const REQUEST_LIMITS: Cost = { blocks: 1000, images: 20, mentions: 200 };
/** The most blocks that one request can update. */
export const UPDATE_BATCH_SIZE = 200;
/** The most inline elements of each kind in one update. The reference does not say whether per block or per request. */
export const ELEMENT_LIMITS = [["mention_user", 100], ["mention_doc", 50], ["reminder", 30]] as const;

/** Returns the cost of `nodes`, excluding their children. */
export function computeCost(nodes: Iterable<Node>): Cost {
  const allNodes = [...nodes];
  return {
    blocks: allNodes.length,
    images: allNodes.filter(({ source }) => source).length,
    mentions: getMentionedUserIds(allNodes).length,
  };
}

export const addCosts = (a: Cost, b: Cost): Cost => ({
  blocks: a.blocks + b.blocks,
  images: a.images + b.images,
  mentions: a.mentions + b.mentions,
});

export const isWithinLimits = (cost: Cost, limits: Cost): boolean =>
  cost.blocks <= limits.blocks && cost.images <= limits.images && cost.mentions <= limits.mentions;
