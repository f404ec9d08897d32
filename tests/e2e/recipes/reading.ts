export const recipes = [{
  request: "总结一下群里刚发的 PDF / Summarise the PDF that was just posted",
  calls: [
    ["im.list_messages", { chat: "项目群", max_items: 5 }],
    ["drive.read_text_file", ({ items }) => ({ file: /\.pdf (message:[^\]]+)/.exec(JSON.stringify(items))[1] })],
  ],
}];
