const board = "Wb1";
const BOARD_PATH = "/board/v1/whiteboards/Wb1";
const LIST_NODES = [`GET ${BOARD_PATH}/nodes`, {
  nodes: [
    { id: "o1:1", type: "composite_shape", composite_shape: { type: "diamond" }, text: { text: "OK?" }, x: 1.4, y: 2 },
    {
      id: "c1:1",
      type: "connector",
      x: 5,
      connector: { start_object: { id: "o1:1" }, captions: { data: [{ text: "no" }] } },
    },
  ],
}];
const GET_THEME = [`GET ${BOARD_PATH}/theme`, { theme: "retro" }];
const MISSING_BOARD = [{ board: "" }, /board is required/];

export const cases = [{
  tool: "board.list_nodes",
  args: { board },
  expectedRequests: [LIST_NODES],
  expectedResult: {
    items: [
      { node_id: "o1:1", type: "diamond", text: "OK?", x: 1, y: 2 },
      { node_id: "c1:1", type: "connector", text: "no", from: "o1:1" },
    ],
    has_more: false,
  },
  invalidInput: MISSING_BOARD,
}, {
  tool: "board.get_theme",
  args: { board },
  expectedRequests: [GET_THEME],
  expectedResult: { theme: "retro" },
  invalidInput: MISSING_BOARD,
}, {
  tool: "board.set_theme",
  args: { board, theme: "Vibrant color" },
  expectedRequests: [GET_THEME, GET_THEME, [`POST ${BOARD_PATH}/update_theme`, { theme: "vibrant_color" }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ theme: "dark" }, /one of default/],
}, {
  tool: "board.add_diagram",
  args: { board, source: "graph LR; A --> B" },
  expectedRequests: [[`POST ${BOARD_PATH}/nodes/plantuml`, {
    plant_uml_code: "graph LR; A --> B",
    syntax_type: 2,
    style_type: 1,
  }, {
    node_id: "t1:1",
  }]],
  expectedResult: { node_id: "t1:1" },
  invalidInput: [{ syntax: "dot" }, /one of mermaid, plantuml/],
}, {
  tool: "board.add_nodes",
  args: {
    board,
    shapes: [{ id: "a", text: "A", x: 0, y: 0 }, { id: "b", shape: "note", x: 300, y: 0, height: 160 }],
    arrows: [{ from: "a", to: "b", text: "then" }],
  },
  expectedRequests: [[`POST ${BOARD_PATH}/nodes?client_token=<key>`, {
    nodes: [
      {
        id: "a",
        type: "composite_shape",
        composite_shape: { type: "round_rect" },
        text: { text: "A" },
        x: 0,
        y: 0,
        width: 160,
        height: 80,
      },
      { id: "b", type: "sticky_note", x: 300, y: 0, width: 160, height: 160 },
      {
        type: "connector",
        connector: {
          start: { attached_object: { id: "a", snap_to: "auto" } },
          end: { attached_object: { id: "b", snap_to: "auto" }, arrow_style: "line_arrow" },
          captions: { data: [{ text: "then" }] },
        },
      },
    ],
  }, { ids: ["o2:1", "s2:1", "c2:1"] }]],
  expectedResult: { node_ids: ["o2:1", "s2:1", "c2:1"] },
  invalidInput: [{ shapes: [{ id: "a", x: 0, y: 0 }, { id: "a", x: 1, y: 1 }] }, /same id/],
}, {
  tool: "board.delete_nodes",
  args: { board, nodes: ["o1:1"] },
  expectedRequests: [LIST_NODES, LIST_NODES, [`DELETE ${BOARD_PATH}/nodes/batch_delete?client_token=<key>`, {
    ids: ["o1:1"],
  }, {}]],
  expectedResult: { deleted: 1 },
  invalidInput: [{ nodes: [] }, /nodes is required/],
}];
