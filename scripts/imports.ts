import { traverseFast } from "@babel/types";
import { parseModule } from "../src/codegen/parse_types.ts";

/** The dependencies of one module. */
export interface ModuleDependencies {
  /** Every static, dynamic and type-only import. */
  specifiers: string[];
  /** Whether it uses the `Deno` namespace, as a value or as a type. */
  usesDeno: boolean;
}

/** Finds the dependencies of a TypeScript module. Comments and strings do not count. */
export function scanModule(source: string): ModuleDependencies {
  const dependencies: ModuleDependencies = { specifiers: [], usesDeno: false };
  for (const statement of parseModule(source)) {
    traverseFast(statement, (node) => {
      if ("source" in node && node.source?.type === "StringLiteral") dependencies.specifiers.push(node.source.value);
      if (node.type === "Identifier" && node.name === "Deno") dependencies.usesDeno = true;
    });
  }
  return dependencies;
}
