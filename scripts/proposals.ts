import { toSnakeCase } from "../src/codegen/reports/envelope.ts";
import type { Catalog, SdkRoute, ToolDocumentation } from "../src/declaration/mod.ts";

const TOOL_VERB_BY_ACTION: Record<string, string> = {
  patch: "update",
  query: "list",
  filter: "list",
  del: "delete",
  mget: "list",
};

const isResourceWord = (resource: string, word: string): boolean =>
  toSnakeCase(resource).split("_").includes(word.replace(/s$/, ""));

/** Derives a tool name from a method id: `im.v1.chatTab.patch` becomes `im.update_chat_tab`. */
function proposeToolName(method: string): string {
  const [area, , resource, action] = method.split(".");
  const words = toSnakeCase(action).split("_").filter((word) => word !== "batch" && !isResourceWord(resource, word));
  const verb = TOOL_VERB_BY_ACTION[words[0]] ?? words[0] ?? "get";
  const isPlural = /^batch/.test(action) || verb === "list" || verb === "search";
  const noun = toSnakeCase(resource).replace(`${area}_`, "");
  return `${area}.${
    [verb, isPlural ? noun.replace(/y$/, "ie").replace(/s?$/, "s") : noun, ...words.slice(1)].join("_")
  }`;
}

/**
 * Lists the differences between `installed` and `catalog`, then a proposed tool name for each method that starts with
 * `prefix`, has no tool and is not in a forbidden area.
 */
export function listProposals(
  { installed, catalog, manual }: {
    installed: Record<string, SdkRoute>;
    catalog: Catalog["methods"];
    manual: ToolDocumentation;
  },
  prefix: string,
): string[] {
  const catalogSdkIds = Object.keys(catalog).filter((id) => manual.endpoints[id]?.origin !== "manual");
  const changes = [...new Set([...catalogSdkIds, ...Object.keys(installed)])].sort().flatMap((id) => {
    const [http, route, , ...tools] = catalog[id] ?? [];
    const installedRoute = installed[id];
    const breakageNote = tools.length > 0 ? `, which breaks ${tools.join(", ")}` : "";
    if (!installedRoute) return `removed ${id}${breakageNote}`;
    if (!route) return `added ${id}`;
    return installedRoute.http === http && installedRoute.route === route
      ? []
      : `moved ${id} to ${installedRoute.http} ${installedRoute.route}`;
  });
  const uncuratedIds = Object.keys(installed).sort().filter((id) =>
    id.startsWith(prefix) && !manual.endpoints[id] && manual.decisions[id.split(".")[0]]?.state !== "forbidden"
  );
  return [
    ...changes.length > 0 ? changes : ["The installed SDK matches the catalog."],
    ...uncuratedIds.map((id) => `${proposeToolName(id)} <- ${id} (${installed[id].http})`),
  ];
}
