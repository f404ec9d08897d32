import { getByPath, isSameJson, parseJson, type UnknownRecord } from "../../../utils/json.ts";
import type { Assumption, CheckContext } from "../../suite.ts";
import {
  catchRejection,
  checkSamples,
  createDocument,
  listRecords,
  listReplyRecords,
  listValues,
} from "../fixtures.ts";

const TEXT_BLOCK_TYPE = 2;
const MERMAID_SOURCE = /\b(graph|flowchart) +(TB|TD|BT|LR|RL)\b|\b(sequence|class|state|er)Diagram\b/;

async function listBlocks({ sendRequest }: CheckContext, document_id: string): Promise<UnknownRecord[]> {
  return listRecords(await sendRequest("docx.v1.documentBlock.list", { path: { document_id } }), "items");
}

/** Creates a document with a 2 × 2 table, and applies `updates` to it in turn. Returns the resulting blocks. */
async function updateNewTable(
  context: CheckContext,
  updates: UnknownRecord[],
): Promise<{ table?: UnknownRecord; blocks: UnknownRecord[] }> {
  const document_id = await createDocument(context, "| a | b |\n| --- | --- |\n| c | d |");
  const block_id = (await listBlocks(context, document_id)).find(({ table }) => table)?.block_id;
  for (const update of updates) {
    const body = { requests: [{ block_id, ...update }] };
    await context.sendRequest("docx.v1.documentBlock.batchUpdate", { path: { document_id }, body });
  }
  const blocks = await listBlocks(context, document_id);
  return { blocks, table: blocks.find(({ table }) => table) };
}

export const DOCUMENT_ASSUMPTIONS: readonly Assumption[] = [{
  name: "new_cell_has_blank_paragraph",
  statement: "Each cell of an inserted table row has exactly one blank paragraph.",
  method: "Inserts a row in a table, and reads its cells.",
  creates: ["document"],
  async run(context) {
    const { table, blocks } = await updateNewTable(context, [{ insert_table_row: { row_index: -1 } }]);
    const listChildren = (parent: unknown): UnknownRecord[] =>
      listValues(parent, "children").flatMap((id) => blocks.filter(({ block_id }) => block_id === id));
    return checkSamples(listChildren(table).slice(4), (cell) => {
      const children = listChildren(cell);
      return isSameJson(listValues(children, "block_type"), [TEXT_BLOCK_TYPE]) &&
        listValues(children, "text.elements.text_run.content").join("") === "";
    });
  },
}, {
  name: "merges_shift_with_rows",
  statement: "A table's merged cells move down when a row is inserted above them.",
  method: "Merges the second row of a table, inserts a first row, and reads `merge_info`.",
  creates: ["document"],
  async run(context) {
    const { table } = await updateNewTable(context, [
      { merge_table_cells: { row_start_index: 1, row_end_index: 2, column_start_index: 0, column_end_index: 2 } },
      { insert_table_row: { row_index: 0 } },
    ]);
    const index = listRecords(table, "table.property.merge_info").findIndex(({ col_span }) => col_span === 2);
    return index === 4;
  },
}, {
  name: "mermaid_source_in_record_data",
  statement: "A text diagram has its Mermaid source at `data` in the JSON of `add_ons.record`.",
  method: "Inspects the widgets of the discovered document that contain Mermaid syntax.",
  run(context) {
    const records = listValues(listReplyRecords(context, "docx.v1.documentBlock.list", "items"), "add_ons.record");
    return checkSamples(
      records.map(String).filter((record) => MERMAID_SOURCE.test(record)),
      (record) => MERMAID_SOURCE.test(String(getByPath(parseJson(record), ["data"]))),
    );
  },
}, {
  name: "block_key_replays",
  statement: "A repeated `client_token` succeeds, and inserts no second block.",
  method: "Inserts one paragraph twice, and counts the blocks.",
  creates: ["document"],
  async run(context) {
    const document_id = await createDocument(context, "First");
    const text = { elements: [{ text_run: { content: "Second" } }] };
    const insertBlock = context.sendRequest.bind(undefined, "docx.v1.documentBlockDescendant.create", {
      path: { document_id, block_id: document_id },
      query: { client_token: crypto.randomUUID() },
      body: { children_id: ["new"], descendants: [{ block_id: "new", block_type: TEXT_BLOCK_TYPE, text }] },
    });
    await insertBlock();
    if (!await catchRejection(insertBlock())) return false;
    const texts = listValues(await listBlocks(context, document_id), "text.elements.text_run.content");
    return texts.filter((content) => content === "Second").length === 1;
  },
}, {
  name: "folder_collaborator_update",
  statement: "A collaborator's role on a folder can be changed.",
  method: "It needs a grant to a second person.",
}, {
  name: "whole_comment_accepts_no_reply",
  statement: "A comment on a whole document accepts no reply.",
  method: "Adds such a comment, and replies to it.",
  isInformational: true,
  creates: ["document"],
  async run(context) {
    const { callTool, sendRequest } = context;
    const file = await createDocument(context, "Draft");
    const { comment_id } = await callTool("drive.add_comment", { file, text: "Reviewed" });
    const body = { content: { elements: [{ type: "text_run", text_run: { text: "Agreed" } }] } };
    const request = { path: { file_token: file, comment_id }, query: { file_type: "docx" }, body };
    return !await catchRejection(sendRequest("drive.v1.fileCommentReply.create", request));
  },
}, {
  name: "comment_list_has_whole_comments",
  statement: "Without `is_whole`, a list of comments includes those on the whole document.",
  method: "Adds such a comment, and lists the comments. A local one can be made only in the client.",
  creates: ["document"],
  async run(context) {
    const file = await createDocument(context, "Draft");
    const { comment_id } = await context.callTool("drive.add_comment", { file, text: "Reviewed" });
    return listValues(await context.callTool("drive.list_comments", { file }), "items.comment_id").includes(comment_id);
  },
}, {
  name: "base_comments_are_listed",
  statement: "The comments of a Base can be listed.",
  method: "Lists those of the discovered Base.",
  run: async ({ callTool, getValue }) =>
    await catchRejection(callTool("drive.list_comments", { file: await getValue("base") })) !== undefined,
}, {
  name: "folder_collaborators_are_listed",
  statement: "The collaborators of a folder can be listed.",
  method: "Lists those of a discovered folder.",
  run: async ({ callTool, getValue }) =>
    await catchRejection(callTool("drive.list_collaborators", { file: await getValue("folder") })) !== undefined,
}, {
  name: "task_block_has_task_guid",
  statement: "The `task_id` of a task block is the guid of a task.",
  method: "Reads the task of such a block in the discovered document.",
  async run(context) {
    const [task_guid] = listValues(listReplyRecords(context, "docx.v1.documentBlock.list", "items"), "task.task_id");
    if (!task_guid) return;
    return await catchRejection(context.sendRequest("task.v2.task.get", { path: { task_guid } })) !== undefined;
  },
}, {
  name: "copy_is_not_modified",
  statement: "A new copy of a file has a modification time that is not after its creation time.",
  method: "It needs a copy in a folder, and write mode names no folder.",
}, {
  name: "slides_export_and_replace",
  statement: "Slides export as PDF and PPTX, and a rejected replacement has `failed_reason`.",
  method: "It needs a presentation, which write mode does not create.",
}, {
  name: "slides_have_ids",
  statement: "Each slide in a presentation's XML has an `id`.",
  method: "Inspects the XML of the discovered presentation.",
  run: (context) =>
    checkSamples(
      listReplyRecords(context, "slides_ai.v1.presentation.get", "xml_presentation")
        .flatMap(({ content }) => String(content).match(/<slide[\s>][^>]*/g) ?? []),
      (startTag) => /^<slide(\s[^<>]*)?\sid=/.test(startTag),
    ),
}, {
  name: "board_nodes_can_be_deleted",
  statement: "The undocumented endpoint that deletes a board's nodes accepts the declared request.",
  method: "It needs a board, which write mode does not create.",
}];
