import { choice, id, list, number, object, text, type Tools } from "../../../src/declaration/mod.ts";

const board = id("The whiteboard's id, as docx.read_document shows it.");
const BOARD = "Wb1a2b3c4d5e6f7g8h9i0jklmno";
const MAX_PIXELS = 132_070;
const coordinate = number().range(-MAX_PIXELS, MAX_PIXELS);
const length = number().range(0, MAX_PIXELS);
const SHAPES = {
  box: "round_rect",
  rectangle: "rect",
  ellipse: "ellipse",
  diamond: "diamond",
  text: "text_shape",
  note: "sticky_note",
};

export const tools: Tools = {
  "board.list_nodes": {
    description: "Read a whiteboard: its shapes with their text and place, and which of them each connector joins.",
    keywords: ["读画板", "白板内容", "画板节点", "看流程图", "思维导图", "canvas", "flowchart"],
    effect: "read",
    calls: ["board.v1.whiteboardNode.list"],
    handler: true,
    params: { board },
    list: true,
    returns: `{
      node_id?: string; type: string; text?: string; parent_id?: string; from?: string; to?: string; image?: string;
      x?: number; y?: number; width?: number; height?: number;
    }`,
    example: { board: BOARD },
  },
  "board.get_theme": {
    description: "Get a whiteboard's colour theme.",
    keywords: ["画板主题", "白板配色", "画板风格", "palette"],
    effect: "read",
    calls: ["board.v1.whiteboard.theme"],
    params: { board: board.to("whiteboard_id") },
    returns: ["theme"],
    example: { board: BOARD },
  },
  "board.set_theme": {
    description: "Change a whiteboard's colour theme.",
    keywords: ["换画板主题", "修改白板配色", "画板换风格", "palette", "restyle"],
    effect: "write",
    undo: "The earlier theme can be set again.",
    undoCalls: [],
    calls: ["board.v1.whiteboard.theme", "board.v1.whiteboard.updateTheme"],
    handler: true,
    params: {
      board,
      theme: choice(["default", "classic", "minimalist_gray", "retro", "vibrant_color"]),
    },
    example: { board: BOARD, theme: "classic" },
  },
  "board.add_diagram": {
    description: "Draw a diagram on a whiteboard from Mermaid or PlantUML source. Feishu lays it out.",
    keywords: ["画流程图", "时序图", "架构图", "画思维导图", "flowchart", "UML", "render"],
    effect: "write",
    undo: "Its nodes can be deleted.",
    calls: ["board.v1.whiteboardNode.createPlantuml"],
    params: {
      board: board.to("whiteboard_id"),
      source: text().range(1, 1_000_000).to("plant_uml_code"),
      syntax: choice({ mermaid: 2, plantuml: 1 }).default("mermaid").to("syntax_type"),
    },
    // The default `style_type`, an image, is not available for Mermaid.
    fixed: { style_type: 1 },
    returns: ["node_id"],
    example: { board: BOARD, source: "graph LR; Draft --> Review" },
  },
  "board.add_nodes": {
    description: "Put shapes, text and sticky notes on a whiteboard at given places, and join them with arrows.",
    keywords: ["画板添加图形", "白板便签", "画板连线", "创建节点", "connector", "post-it"],
    effect: "write",
    undo: "The nodes can be deleted.",
    calls: ["board.v1.whiteboardNode.create"],
    lookups: ["board.v1.whiteboardNode.list"],
    handler: true,
    params: {
      board,
      shapes: list(object({
        id: id("Your own name for it, for arrows.").max(100).optional(),
        shape: choice(SHAPES).optional(),
        text: text().max(1024).optional(),
        x: coordinate,
        y: coordinate,
        width: length.optional(),
        height: length.optional(),
      })).max(1500).optional(),
      arrows: list(object({ from: id(), to: id(), text: text().max(1024).optional() })).max(1500).optional(),
    },
    someOf: [["shapes", "arrows"]],
    returns: "{ node_ids: string[] }",
    example: {
      board: BOARD,
      shapes: [{ id: "a", text: "Draft", x: 0, y: 0 }, { id: "b", text: "Review", x: 300, y: 0 }],
      arrows: [{ from: "a", to: "b" }],
    },
  },
  "board.delete_nodes": {
    description: "Delete nodes from a whiteboard, with all that is inside them. Ids come from board.list_nodes.",
    keywords: ["删除画板节点", "擦掉图形", "清理白板", "erase", "remove shape"],
    effect: "high-risk-write",
    undo: false,
    calls: ["board.v1.whiteboardNode.list", "board.v1.whiteboardNode.batchDelete"],
    handler: true,
    params: { board, nodes: list(id()).max(100) },
    returns: "{ deleted: number }",
    example: { board: BOARD, nodes: ["o1:1"] },
  },
};
