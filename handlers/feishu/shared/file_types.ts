/** Each file type's display name, URL paths (canonical first), legacy token prefix, and the tool that reads it. */
export const FILE_TYPES = {
  docx: { title: "a document", paths: ["docx"], prefix: "dox", reader: "docx.read_document" },
  doc: { title: "an old-style document", paths: ["docs", "doc"], prefix: "doc", reader: "drive.export_file" },
  sheet: { title: "a spreadsheet", paths: ["sheets"], prefix: "sht", reader: "sheets.read_range" },
  bitable: { title: "a Base", paths: ["base"], prefix: "bas", reader: "bitable.query_records" },
  slides: { title: "a presentation", paths: ["slides"], prefix: undefined, reader: "slides.get_presentation" },
  mindnote: { title: "a mind map", paths: ["mindnotes", "mindnote"], prefix: "bmn", reader: "drive.get_file_info" },
  file: { title: "an uploaded file", paths: ["file"], prefix: "box", reader: "drive.get_file_info" },
  folder: { title: "a folder", paths: ["drive/folder", "folder"], prefix: "fld", reader: "drive.list_files" },
  wiki: { title: "a wiki page", paths: ["wiki"], prefix: "wik", reader: "wiki.get_node" },
  minutes: { title: "a meeting's minutes", paths: ["minutes"], prefix: "obc", reader: "minutes.read_transcript" },
} as const;

export type FileType = keyof typeof FILE_TYPES;

export const ALL_TYPES = Object.keys(FILE_TYPES) as FileType[];
