import type { CompileContext, CompiledTool } from "./tools.ts";

/** One platform's compiled API surface, which is the input of the emitters. */
export interface Surface extends CompileContext {
  /** Sorted by name. */
  tools: CompiledTool[];
  declarationModule?: string;
}
