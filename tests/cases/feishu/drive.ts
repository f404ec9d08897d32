const DOC = "https://example.feishu.cn/docx/dox1";
const FOLDER = "https://example.feishu.cn/drive/folder/fld1";
const PAGE = "https://example.feishu.cn/wiki/wik1";
const SETTINGS = {
  permission_public: {
    external_access_entity: "closed",
    security_entity: "only_full_access",
    comment_entity: "anyone_can_view",
    manage_collaborator_entity: "collaborator_can_edit",
    link_share_entity: "tenant_readable",
    copy_entity: "anyone_can_edit",
  },
};
const EXPECTED_SETTINGS = {
  link: "company_view",
  outsiders: "forbidden",
  comment_needs: "view",
  copy_needs: "edit",
  download_needs: "manage",
  share_needs: "edit",
};
const createTextRun = (text) => ({ type: "text_run", text_run: { text } });
const createMention = (user_id) => ({ type: "person", person: { user_id } });
/** A precondition is read while planning, and again before the write. */
const expectWatch = (...request) => [request, request];
const expectMembers = (token, type, ...items) =>
  expectWatch(`GET /drive/v1/permissions/${token}/members?type=${type}`, { items });
const GET_COMMENT = ["POST /drive/v1/files/dox1/comments/batch_query?file_type=docx", { comment_ids: ["1"] }, {
  items: [{ comment_id: "1", is_solved: false }],
}];

export const cases = [{
  tool: "drive.share_file",
  args: { file: "https://example.feishu.cn/base/Zk9", with: "ou_a", role: "Manage" },
  expectedRequests: [...expectMembers("Zk9", "bitable"), ["POST /drive/v1/permissions/Zk9/members?type=bitable", {
    member_type: "openid",
    member_id: "ou_a",
    perm: "full_access",
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ role: "owner" }, /one of view, edit, manage/],
}, {
  tool: "drive.upload_file",
  as: "user",
  args: { file: "export:box1", folder: "fldcn1", name: "plan.pdf" },
  expectedRequests: [
    ["GET /drive/v1/export_tasks/file/box1/download", new Response("%PDF")],
    ["POST /drive/v1/files/upload_all", {
      file_name: "plan.pdf",
      parent_type: "explorer",
      parent_node: "fldcn1",
      size: "4",
      file: "<file: 4 bytes>",
    }, { file_token: "box2" }],
  ],
  expectedResult: { token: "box2", url: "https://example.feishu.cn/file/box2" },
  invalidInput: [{ file: "https://files.example.com/a.pdf" }, /may not be fetched from files.example.com/],
}, {
  tool: "drive.download_file",
  args: { file: "export:box1", path: "plan.pdf" },
  fileSystem: {
    getStatus: (path) => Promise.resolve({ path: `/files/${path.replace("/files/", "")}` }),
    writeFile: async (_, content) => (await new Response(content).bytes()).length,
  },
  expectedRequests: Array(2).fill(["GET /drive/v1/export_tasks/file/box1/download", new Response("%PDF")]),
  expectedResult: { path: "/files/plan.pdf", bytes: 4 },
  invalidInput: [{ file: "./a.pdf" }, /is a local path/],
}, {
  tool: "drive.share_file",
  when: "with a chat",
  args: { file: DOC, with: "oc_1" },
  expectedRequests: [...expectMembers("dox1", "docx"), ["POST /drive/v1/permissions/dox1/members?type=docx", {
    member_type: "openchat",
    member_id: "oc_1",
    perm: "view",
  }, {}]],
  expectedResult: { done: true },
}, {
  tool: "drive.update_collaborator",
  as: "user",
  args: { file: DOC, collaborator: "od-7", role: "edit" },
  expectedRequests: [
    ["GET /contact/v3/departments/batch?department_ids=od-7", {}],
    ...expectMembers("dox1", "docx", { member_id: "od-7", perm: "view" }),
    [
      "PUT /drive/v1/permissions/dox1/members/od-7?type=docx",
      { member_type: "opendepartmentid", perm: "edit" },
      {},
    ],
  ],
  expectedResult: { done: true },
  invalidInput: [{ role: undefined }, /role is required/],
}, {
  tool: "drive.remove_collaborator",
  args: { file: FOLDER, collaborator: "ann@example.com" },
  expectedRequests: [
    ["POST /contact/v3/users/batch_get_id", { emails: ["ann@example.com"] }, {
      user_list: [{ user_id: "ou_a", email: "ann@example.com" }],
    }],
    ...expectMembers("fld1", "folder", { member_id: "ou_a", perm: "view" }),
    ["DELETE /drive/v1/permissions/fld1/members/ann@example.com?type=folder&member_type=email", {}],
  ],
  expectedResult: { done: true },
  invalidInput: [{ collaborator: " " }, /collaborator is required/],
}, {
  tool: "drive.list_collaborators",
  args: { file: DOC },
  expectedRequests: [["GET /drive/v1/permissions/dox1/members?type=docx&fields=name,type,external_label", {
    items: [{
      member_type: "openid",
      member_id: "ou_a",
      perm: "full_access",
      type: "user",
      name: "Ann",
      external_label: true,
    }],
  }]],
  expectedResult: {
    items: [{ id: "ou_a", name: "Ann", type: "user", role: "manage", external: true }],
    has_more: false,
  },
  invalidInput: [{ file: "https://example.com/about" }, /not a link to a Feishu file/],
}, {
  tool: "drive.transfer_owner",
  args: { file: DOC, to: "ou_b", stay_in_place: true },
  expectedRequests: [["POST /drive/v1/permissions/dox1/members/transfer_owner?type=docx&stay_put=true", {
    member_type: "openid",
    member_id: "ou_b",
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ to: "oc_1" }, /not a person's id/],
}, {
  tool: "drive.get_sharing",
  args: { file: DOC },
  expectedRequests: [["GET /drive/v2/permissions/dox1/public?type=docx", SETTINGS]],
  expectedResult: EXPECTED_SETTINGS,
  invalidInput: [{ file: FOLDER }, /That is a folder/],
}, {
  tool: "drive.update_sharing",
  args: { file: DOC, link: "company_view", download_needs: "manage" },
  expectedRequests: [...expectWatch("GET /drive/v2/permissions/dox1/public?type=docx", SETTINGS), [
    "PATCH /drive/v2/permissions/dox1/public?type=docx",
    {
      link_share_entity: "tenant_readable",
      security_entity: "only_full_access",
    },
    SETTINGS,
  ]],
  expectedResult: EXPECTED_SETTINGS,
  invalidInput: [{ link: undefined, download_needs: undefined }, /at least one of link/],
}, {
  tool: "drive.list_files",
  args: { folder: FOLDER },
  expectedRequests: [["GET /drive/v1/files?folder_token=fld1&page_size=50", {
    files: [{ token: "dox1", name: "Plan", type: "docx", url: DOC, modified_time: "1772413200", owner_id: "ou_a" }],
    has_more: false,
  }]],
  expectedResult: {
    items: [{ name: "Plan", type: "docx", url: DOC, edited_at: "2026-03-02T09:00:00+08:00" }],
    has_more: false,
  },
  invalidInput: [{ folder: DOC }, /a document, not a folder/],
}, {
  tool: "drive.get_file_info",
  args: { file: DOC },
  expectedRequests: [["POST /drive/v1/metas/batch_query", {
    request_docs: [{ doc_token: "dox1", doc_type: "docx" }],
    with_url: true,
  }, {
    metas: [{
      doc_token: "dox1",
      doc_type: "docx",
      title: "Plan",
      url: DOC,
      owner_id: "ou_a",
      latest_modify_user: "ou_b",
      latest_modify_time: "1772413200",
    }],
  }]],
  expectedResult: {
    title: "Plan",
    type: "docx",
    token: "dox1",
    url: DOC,
    owner: { id: "ou_a", name: "Ann" },
    edited_by: { id: "ou_b", name: "Bo" },
    edited_at: "2026-03-02T09:00:00+08:00",
  },
  invalidInput: [{ file: "https://example.feishu.cn/minutes/obc1" }, /a meeting's minutes/],
}, {
  tool: "drive.read_text_file",
  args: { file: "https://example.feishu.cn/file/box1" },
  expectedRequests: [[
    "GET /drive/v1/files/box1/download",
    new Response("a,b\n1,2", { headers: { "content-disposition": 'attachment; filename="a.csv"' } }),
  ]],
  expectedResult: { name: "a.csv", text: "| a | b |\n| --- | --- |\n| 1 | 2 |" },
  invalidInput: [{ file: DOC }, /a document, not an uploaded file/],
}, {
  tool: "drive.view_image",
  args: { file: "https://example.feishu.cn/file/box1" },
  expectedRequests: [[
    "GET /drive/v1/files/box1/download",
    new Response("GIF89a\x02\0\x01\0", { headers: { "content-disposition": 'attachment; filename="a.gif"' } }),
  ]],
  expectedResult: { name: "a.gif", type: "image/gif", width: 2, height: 1, bytes: 10 },
  invalidInput: [{ file: DOC }, /a document, not an uploaded file/],
}, {
  tool: "drive.export_file",
  args: { file: "https://example.feishu.cn/base/bas1?table=tblA", format: "csv" },
  expectedRequests: [
    ["POST /drive/v1/export_tasks", { token: "bas1", type: "bitable", file_extension: "csv", sub_id: "tblA" }, {
      ticket: "71",
    }],
    ["GET /drive/v1/export_tasks/71?token=bas1", {
      result: { job_status: 0, file_extension: "csv", file_name: "Orders", file_token: "box9", file_size: 12 },
    }],
  ],
  expectedResult: { file: "export:box9", name: "Orders.csv", bytes: 12 },
  invalidInput: [{ format: "pdf" }, /a Base, which has no pdf export/],
}, {
  tool: "drive.create_folder",
  as: "user",
  args: { name: "Contracts" },
  expectedRequests: [["POST /drive/v1/files/create_folder", { name: "Contracts", folder_token: "" }, {
    token: "fld1",
  }]],
  expectedResult: { token: "fld1", url: FOLDER },
  invalidInput: [{ parent: DOC }, /not a folder/],
}, {
  tool: "drive.copy_file",
  app: { requester: "ou_a" },
  args: { file: "https://example.feishu.cn/docx/dox0", name: "Plan 2" },
  expectedRequests: [
    ["GET /drive/explorer/v2/root_folder/meta", { token: "nod1" }],
    ["POST /drive/v1/files/dox0/copy", { name: "Plan 2", type: "docx", folder_token: "nod1" }, {
      file: { token: "dox1" },
    }],
    ["POST /drive/v1/permissions/dox1/members?type=docx", {
      member_type: "openid",
      member_id: "ou_a",
      perm: "full_access",
    }, {}],
  ],
  expectedResult: { token: "dox1", url: DOC, shared_with: "ou_a" },
  invalidInput: [{ file: FOLDER }, /That is a folder/],
}, {
  tool: "drive.move_file",
  args: { file: DOC, folder: FOLDER },
  expectedRequests: [
    ["GET /drive/v1/files?page_size=200", { files: [{ token: "fld0", type: "folder" }] }],
    ...expectWatch("GET /drive/v1/files?folder_token=fld0&page_size=200", { files: [{ token: "dox1" }] }),
    ["POST /drive/v1/files/dox1/move", { type: "docx", folder_token: "fld1" }, {}],
  ],
  expectedResult: { done: true },
  invalidInput: [{ file: PAGE }, /a wiki page/],
}, {
  tool: "drive.delete_file",
  args: { file: FOLDER },
  expectedRequests: [
    ["DELETE /drive/v1/files/fld1?type=folder", { task_id: "72" }],
    ["GET /drive/v1/files/task_check?task_id=72", { status: "success" }],
  ],
  expectedResult: { done: true },
  invalidInput: [{ file: PAGE }, /a wiki page/],
}, {
  tool: "drive.get_job_status",
  app: { timeoutSeconds: 5 },
  args: { ticket: "72" },
  expectedRequests: [["GET /drive/v1/files/task_check?task_id=72", { status: "process" }]],
  expectedResult: { state: "pending", done: false, ticket: "72" },
  invalidInput: [{ ticket: "" }, /ticket is required/],
}, {
  tool: "drive.list_comments",
  args: { file: DOC },
  expectedRequests: [
    ["GET /drive/v1/files/dox1/comments?file_type=docx&is_solved=false&page_size=50", {
      has_more: false,
      items: [
        {
          comment_id: "1",
          quote: "Q3",
          is_solved: false,
          reply_list: {
            replies: [{
              user_id: "ou_a",
              create_time: 1772413200,
              content: { elements: [createMention("ou_b"), createTextRun("a &lt; b?")] },
            }],
          },
        },
        {
          comment_id: "2",
          has_more: true,
          reply_list: { replies: [{ content: { elements: [createTextRun("See")] } }] },
        },
      ],
    }],
    ["GET /drive/v1/files/dox1/comments/2/replies?file_type=docx&page_size=100", {
      has_more: false,
      items: [
        { content: { elements: [createTextRun("See")] }, extra: { image_list: ["img1"] } },
        { content: { elements: [{ type: "docs_link", docs_link: { url: PAGE } }] } },
      ],
    }],
  ],
  expectedResult: {
    items: [
      {
        comment_id: "1",
        quote: "Q3",
        replies: [{ author: { id: "ou_a", name: "Ann" }, at: "2026-03-02T09:00:00+08:00", text: "@Bo a < b?" }],
      },
      { comment_id: "2", replies: [{ text: "See [image]" }, { text: PAGE }] },
    ],
    has_more: false,
  },
  invalidInput: [{ status: "mine" }, /one of open, resolved, all/],
}, {
  tool: "drive.add_comment",
  args: { file: DOC, text: "<b>why</b>", mentions: ["ou_a"] },
  expectedRequests: [["POST /drive/v1/files/dox1/comments?file_type=docx", {
    reply_list: {
      replies: [{ content: { elements: [createMention("ou_a"), createTextRun("&lt;b&gt;why&lt;/b&gt;")] } }],
    },
  }, { comment_id: "1", user_id: "ou_me" }]],
  expectedResult: { comment_id: "1" },
  invalidInput: [{ file: "https://example.feishu.cn/sheets/sht1" }, /That is a spreadsheet/],
}, {
  tool: "drive.reply_comment",
  args: { file: DOC, comment: "1", text: "Done" },
  expectedRequests: [GET_COMMENT, ["POST /drive/v1/files/dox1/comments/1/replies?file_type=docx", {
    content: { elements: [createTextRun("Done")] },
  }, {
    reply_id: "5",
  }]],
  expectedResult: { reply_id: "5" },
  invalidInput: [{ text: "x".repeat(10_001) }, /at most 10000/],
}, {
  tool: "drive.resolve_comment",
  args: { file: DOC, comment: "1" },
  expectedRequests: [GET_COMMENT, GET_COMMENT, ["PATCH /drive/v1/files/dox1/comments/1?file_type=docx", {
    is_solved: true,
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ resolved: "maybe" }, /true or false/],
}];
