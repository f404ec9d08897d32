/**
 * The reference model, written from the tools' descriptions. It imports nothing from the product.
 *
 * A document is a list of lines, a table is a list of rows, and a sheet maps "row,column" to a non-empty value. A
 * transition is a function from a state to its possible next states, of which there are none if it cannot occur there.
 */

/** Returns a string that is equal for equal content. The order of a table's rows is not content. */
export function serializeState(domain, state) {
  if (domain === "docx") return JSON.stringify(state);
  return JSON.stringify((domain === "sheets" ? Object.entries(state) : state.map(Object.values)).map(String).sort());
}

/** Returns the index range of the lines under the heading `section`, or of all lines if it is undefined. */
export function findSection(lines, section) {
  if (section === undefined) return { start: 0, end: lines.length };
  const start = lines.indexOf(`# ${section}`) + 1;
  const end = lines.findIndex((line, index) => index >= start && line.startsWith("# "));
  return { start, end: end < 0 ? lines.length : end };
}

export const countRows = (cells) => Math.max(0, ...Object.keys(cells).map((address) => parseInt(address) + 1));

const listSubsets = (items, size) =>
  size === 0
    ? [[]]
    : items.flatMap((item, index) => listSubsets(items.slice(index + 1), size - 1).map((rest) => [item, ...rest]));

/** Inserts `newLines` together, at any index in `section`. */
export function insertLines(lines, section, newLines) {
  const { start, end } = findSection(lines, section);
  return Array.from({ length: end - start + 1 }, (_, offset) => lines.toSpliced(start + offset, 0, ...newLines));
}

/** A paragraph's first word never changes, and identifies it. */
export const getLineId = (line) => line.split(" ")[0];
export const deleteLines = (lines, ids) => lines.filter((line) => !ids.includes(getLineId(line)));

export const hasKey = (rows, key) => rows.some(({ Key }) => Key === key);
export const addRows = (
  rows,
  newRows,
) => [...rows, ...newRows.map((row) => ({ Key: null, First: null, Second: null, ...row }))];
export const deleteRows = (rows, keys) => rows.filter(({ Key }) => !keys.includes(Key));

export function updateRows(rows, updates) {
  if (!updates.every(({ Key }) => hasKey(rows, Key))) return [];
  return [rows.map((row) => ({ ...row, ...updates.find(({ Key }) => Key === row.Key) }))];
}

export function writeCells(cells, top, left, rows) {
  const entries = rows.flatMap((row, rowIndex) =>
    row.map((value, index) => [`${top + rowIndex},${left + index}`, value])
  );
  return Object.fromEntries(Object.entries({ ...cells, ...Object.fromEntries(entries) }).filter(([, value]) => value));
}

/**
 * For each tool, `apply(state, input, result)` is the transition of a write that was reported as done. `parts` has the
 * transition for each count in the result of an incomplete write. It is the count's name if the write has one request.
 */
const TOOL_MODELS = {
  "docx.append_content": {
    apply: (lines, { section, newLines }) => [lines.toSpliced(findSection(lines, section).end, 0, ...newLines)],
    parts: "blocks_added",
  },
  "docx.replace_section": {
    apply(lines, { section, linesAsRead, sectionLines }) {
      const { start, end } = findSection(lines, section);
      // `revision` requires that the section is as the caller read it.
      if (String(lines.slice(start, end)) !== String(linesAsRead)) return [];
      return [lines.toSpliced(start, end - start, ...sectionLines)];
    },
    parts: {
      blocks_updated: (lines, { editedLines }, count) =>
        count === editedLines.length
          ? [lines.map((line) => editedLines.find((edited) => getLineId(edited) === getLineId(line)) ?? line)]
          : [],
      blocks_added: (lines, { section, newLines }, count) =>
        count === newLines.length ? insertLines(lines, section, newLines) : [],
      blocks_removed: (lines, { ids }, count) => count === ids.length ? [deleteLines(lines, ids)] : [],
    },
  },
  "docx.replace_text": {
    apply(lines, { section, find, replace, all }, { replaced }) {
      const { start, end } = findSection(lines, section);
      const matchCount = lines.slice(start, end).join().split(find).length - 1;
      if (matchCount === 0 || (matchCount > 1 && !all) || matchCount !== (replaced ?? matchCount)) return [];
      return [lines.map((line, index) => index >= start && index < end ? line.replaceAll(find, replace) : line)];
    },
    parts: "blocks_updated",
  },
  "docx.delete_blocks": {
    apply: (lines, { ids }) => [deleteLines(lines, ids)],
    parts: {
      blocks_removed: (lines, { ids }, count) => listSubsets(ids, count).map((subset) => deleteLines(lines, subset)),
    },
  },
  "bitable.add_records": {
    apply: (rows, { newRows }, { added = newRows.length }) => added === newRows.length ? [addRows(rows, newRows)] : [],
    parts: "added",
  },
  "bitable.update_records": { apply: (rows, { updates }) => updateRows(rows, updates), parts: "updated" },
  "bitable.upsert_records": {
    apply(rows, { records }, { added }) {
      const { updates = [], newRows = [] } = Object.groupBy(
        records,
        ({ Key }) => hasKey(rows, Key) ? "updates" : "newRows",
      );
      return added === newRows.length ? updateRows(addRows(rows, newRows), updates) : [];
    },
    parts: {
      updated: (rows, { records }, count) => listSubsets(records, count).flatMap((subset) => updateRows(rows, subset)),
      added: (rows, { records }, count) =>
        listSubsets(records.filter(({ Key }) => !hasKey(rows, Key)), count).map((subset) => addRows(rows, subset)),
    },
  },
  "bitable.delete_records": { apply: (rows, { keys }) => [deleteRows(rows, keys)], parts: "deleted" },
  "sheets.write_range": {
    apply: (cells, { top, left, rows }) => [writeCells(cells, top, left, rows)],
    parts: "written",
  },
  "sheets.append_rows": {
    apply(cells, { rows }, { range }) {
      const top = countRows(cells);
      return range && !range.startsWith(`A${top + 1}:`) ? [] : [writeCells(cells, top, 0, rows)];
    },
    parts: "added",
  },
};

/** Returns the transitions that a write's reported `state` and `result` claim. A `possibly_` count is optional. */
export function listTransitions({ tool, input }, { state: reportedState, result = {} }) {
  const { apply, parts } = TOOL_MODELS[tool];
  if (reportedState === "done") return [(state) => apply(state, input, result)];
  const partEntries = typeof parts === "string" ? [[parts, (state) => apply(state, input, {})]] : Object.entries(parts);
  return partEntries.flatMap(([name, applyPart]) => {
    const count = result[name];
    const possibleCount = result[`possibly_${name}`];
    return [
      ...count ? [(state) => applyPart(state, input, count)] : [],
      ...possibleCount ? [(state) => [state, ...applyPart(state, input, possibleCount)]] : [],
    ];
  });
}

/** Whether some interleaving of `sequences`, each a list of transitions in order, leads from `initial` to `final`. */
export function hasSerialOrder(domain, initial, final, sequences) {
  const expected = serializeState(domain, final);
  const visited = new Set();
  function searchOrders(state, indexes) {
    const serialized = serializeState(domain, state);
    if (indexes.every((index, sequence) => index === sequences[sequence].length)) return serialized === expected;
    if (visited.has(indexes + serialized)) return false;
    visited.add(indexes + serialized);
    return indexes.some((index, sequence) =>
      sequences[sequence][index]?.(state).some((next) => searchOrders(next, indexes.with(sequence, index + 1)))
    );
  }
  return searchOrders(initial, sequences.map(() => 0));
}
