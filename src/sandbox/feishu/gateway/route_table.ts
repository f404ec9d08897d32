// Written by scripts/sandbox_facts.ts from Feishu's API reference. Do not edit.

/** Route, token kinds, rate limits, and scopes of which any one is sufficient. */
export const DOCUMENTED_ROUTES = `
GET /application/v6/scopes | tenant |  |
GET /approval/v4/approvals/: | tenant | 100/min | approval:approval approval:approval:readonly approval:definition
POST /approval/v4/instances | tenant | 100/min | approval:approval approval:instance
GET /approval/v4/instances/: | tenant | 1000/min 50/s | approval:approval approval:approval:readonly approval:instance
POST /approval/v4/instances/cancel | tenant | 100/min | approval:approval approval:approval:readonly approval:instance
POST /approval/v4/instances/cc | tenant | 100/min | approval:approval approval:approval:readonly approval:instance
POST /approval/v4/tasks/approve | tenant | 100/min | approval:approval approval:approval:readonly approval:task
GET /approval/v4/tasks/query | tenant user |  | approval:approval:readonly
POST /approval/v4/tasks/reject | tenant | 100/min | approval:approval approval:approval:readonly approval:task
POST /approval/v4/tasks/transfer | tenant | 100/min | approval:approval approval:approval:readonly approval:task
GET /authen/v1/user_info | user |  |
POST /bitable/v1/apps | tenant user | 20/min | base:app:create bitable:app
GET /bitable/v1/apps/: | tenant user | 20/s | base:app:read bitable:app bitable:app:readonly
PUT /bitable/v1/apps/: | tenant user | 10/s | base:app:update bitable:app
GET /bitable/v1/apps/:/tables | tenant user | 20/s | base:table:read bitable:app bitable:app:readonly
POST /bitable/v1/apps/:/tables | tenant user | 10/s | base:table:create bitable:app
DELETE /bitable/v1/apps/:/tables/: | tenant user | 10/s | base:table:delete bitable:app
PATCH /bitable/v1/apps/:/tables/: | tenant user | 10/s | base:table:update bitable:app
GET /bitable/v1/apps/:/tables/:/fields | tenant user | 20/s | base:field:read bitable:app bitable:app:readonly
POST /bitable/v1/apps/:/tables/:/fields | tenant user | 10/s | base:field:create bitable:app
DELETE /bitable/v1/apps/:/tables/:/fields/: | tenant user | 10/s | base:field:delete bitable:app
PUT /bitable/v1/apps/:/tables/:/fields/: | tenant user | 10/s | base:field:update bitable:app
POST /bitable/v1/apps/:/tables/:/records/batch_create | tenant user | 50/s | base:record:create bitable:app
POST /bitable/v1/apps/:/tables/:/records/batch_delete | tenant user | 50/s | base:record:delete bitable:app
POST /bitable/v1/apps/:/tables/:/records/batch_get | tenant user | 20/s | base:record:read bitable:app bitable:app:readonly
POST /bitable/v1/apps/:/tables/:/records/batch_update | tenant user | 50/s | base:record:update bitable:app
POST /bitable/v1/apps/:/tables/:/records/search | tenant user | 20/s | base:record:retrieve bitable:app bitable:app:readonly
GET /bitable/v1/apps/:/tables/:/views | tenant user | 20/s | base:view:read bitable:app bitable:app:readonly
GET /bitable/v1/apps/:/tables/:/views/: | tenant user | 20/s | base:view:read bitable:app bitable:app:readonly
PATCH /bitable/v1/apps/:/tables/:/views/: | tenant user | 10/s | base:view:write_only bitable:app
GET /board/v1/whiteboards/:/nodes | tenant user | 10/s | board:whiteboard:node:read
GET /bot/v3/info | tenant |  |
GET /calendar/v4/calendars | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar:read calendar:calendar:readonly
POST /calendar/v4/calendars/:/events | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:create
DELETE /calendar/v4/calendars/:/events/: | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:delete
GET /calendar/v4/calendars/:/events/: | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:read calendar:calendar:readonly
PATCH /calendar/v4/calendars/:/events/: | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:update
GET /calendar/v4/calendars/:/events/:/attendees | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:read calendar:calendar:readonly
POST /calendar/v4/calendars/:/events/:/attendees | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:update
POST /calendar/v4/calendars/:/events/:/attendees/batch_delete | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:update
POST /calendar/v4/calendars/:/events/:/reply | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:reply calendar:calendar.event:writeonly
GET /calendar/v4/calendars/:/events/instance_view | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:read calendar:calendar:readonly
POST /calendar/v4/calendars/:/events/search | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.event:read calendar:calendar:readonly
POST /calendar/v4/calendars/primary | tenant user | 1000/min 50/s | calendar:calendar:read calendar:calendar:readonly
POST /calendar/v4/freebusy/batch | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.free_busy:read calendar:calendar:readonly
POST /calendar/v4/freebusy/list | tenant user | 1000/min 50/s | calendar:calendar calendar:calendar.free_busy:read calendar:calendar:readonly
GET /contact/v3/departments/: | tenant user |  | contact:contact.base:readonly contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app
GET /contact/v3/departments/:/children | tenant user | 1000/min 50/s | contact:contact.base:readonly contact:department.organize:readonly contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app
GET /contact/v3/departments/batch | tenant user | 1000/min 50/s | contact:contact.base:readonly
GET /contact/v3/departments/parent | tenant user |  | contact:contact.base:readonly contact:department.organize:readonly contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app
POST /contact/v3/departments/search | user |  | contact:contact.base:readonly search:department:read contact:contact:access_as_app contact:contact:readonly_as_app
GET /contact/v3/scopes | tenant | 1000/min 50/s | contact:contact.base:readonly contact:contact:access_as_app contact:contact:readonly_as_app
GET /contact/v3/users/: | tenant user | 1000/min 50/s | contact:contact.base:readonly contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app
POST /contact/v3/users/basic_batch | tenant user | 5/s | contact:user.basic_profile:readonly
GET /contact/v3/users/batch | tenant user | 1000/min 50/s | contact:contact.base:readonly
POST /contact/v3/users/batch_get_id | tenant | 1000/min 50/s | contact:user.id:readonly
GET /contact/v3/users/find_by_department | tenant user | 1000/min 50/s | contact:contact.base:readonly contact:department.organize:readonly contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app
POST /directory/v1/departments/search | tenant user | 1000/min 50/s | directory:department:search
POST /directory/v1/employees/search | tenant user | 1000/min 50/s | directory:employee:search
POST /docx/v1/documents | tenant user |  | docx:document docx:document:create
GET /docx/v1/documents/: | tenant user |  | docx:document docx:document:readonly
GET /docx/v1/documents/:/blocks | tenant user |  | docx:document docx:document:readonly
GET /docx/v1/documents/:/blocks/: | tenant user |  | docx:document docx:document:readonly
GET /docx/v1/documents/:/blocks/:/children | tenant user |  | docx:document docx:document:readonly
POST /docx/v1/documents/:/blocks/:/children | tenant user |  | docx:document docx:document:write_only
DELETE /docx/v1/documents/:/blocks/:/children/batch_delete | tenant user |  | docx:document
POST /docx/v1/documents/:/blocks/:/descendant | tenant user |  | docx:document docx:document:write_only
PATCH /docx/v1/documents/:/blocks/batch_update | tenant user |  | docx:document docx:document:write_only
GET /docx/v1/documents/:/raw_content | tenant user |  | docx:document docx:document:readonly
GET /drive/explorer/v2/root_folder/meta | tenant user |  | drive:drive drive:drive.metadata:readonly
POST /drive/v1/export_tasks | tenant user | 100/min | docs:document:export drive:export:readonly
GET /drive/v1/export_tasks/: | tenant user | 100/min | docs:document:export drive:export:readonly
GET /drive/v1/export_tasks/file/:/download | tenant user | 100/min | docs:document:export drive:export:readonly
GET /drive/v1/files | tenant user | 20/s | drive:drive drive:drive:readonly space:document:retrieve
DELETE /drive/v1/files/: | tenant user |  | drive:drive space:document:delete
GET /drive/v1/files/:/comments | tenant user | 1000/min 50/s | docs:doc docs:doc:readonly docs:document.comment:read drive:drive drive:drive:readonly sheets:spreadsheet sheets:spreadsheet:readonly
POST /drive/v1/files/:/comments | tenant user | 1000/min 50/s | docs:doc docs:doc:readonly docs:document.comment:create docs:document.comment:write_only drive:drive drive:drive:readonly sheets:spreadsheet sheets:spreadsheet:readonly
PATCH /drive/v1/files/:/comments/: | tenant user | 1000/min 50/s | docs:doc docs:doc:readonly docs:document.comment:update docs:document.comment:write_only drive:drive drive:drive:readonly sheets:spreadsheet sheets:spreadsheet:readonly
GET /drive/v1/files/:/comments/:/replies | tenant user | 100/min | docs:document.comment:read drive:drive drive:drive:readonly
POST /drive/v1/files/:/comments/:/replies | tenant user | 1000/min 50/s | docs:doc docs:doc:readonly docs:document.comment:create drive:drive drive:drive:readonly sheets:spreadsheet sheets:spreadsheet:readonly
DELETE /drive/v1/files/:/comments/:/replies/: | tenant user | 1000/min 50/s | docs:doc docs:doc:readonly docs:document.comment:delete docs:document.comment:write_only drive:drive drive:drive:readonly sheets:spreadsheet sheets:spreadsheet:readonly
POST /drive/v1/files/:/comments/batch_query | tenant user | 100/min | docs:document.comment:read drive:drive drive:drive:readonly
POST /drive/v1/files/:/copy | tenant user |  | docs:document:copy drive:drive
GET /drive/v1/files/:/download | tenant user |  | drive:drive drive:drive:readonly drive:file drive:file:download drive:file:readonly
POST /drive/v1/files/:/move | tenant user | 20/min | drive:drive space:document:move
POST /drive/v1/files/create_folder | tenant user | 5/s | drive:drive space:folder:create
GET /drive/v1/files/task_check | tenant user |  | drive:drive drive:drive.metadata:readonly drive:drive:readonly
POST /drive/v1/files/upload_all | tenant user |  | drive:drive drive:file drive:file:upload
POST /drive/v1/files/upload_finish | tenant user |  | drive:drive drive:file drive:file:upload
POST /drive/v1/files/upload_part | tenant user |  | drive:drive drive:file drive:file:upload
POST /drive/v1/files/upload_prepare | tenant user | 5/s | drive:drive drive:file drive:file:upload
POST /drive/v1/import_tasks | tenant user | 100/min | docs:document:import drive:drive
GET /drive/v1/import_tasks/: | tenant user | 1000/min 50/s | docs:document:import drive:drive drive:drive:readonly
GET /drive/v1/medias/:/download | tenant user |  | bitable:app bitable:app:readonly docs:doc docs:doc:readonly docs:document.media:download drive:drive drive:drive:readonly sheets:spreadsheet sheets:spreadsheet:readonly
POST /drive/v1/medias/upload_all | tenant user |  | bitable:app docs:doc docs:document.media:upload drive:drive sheets:spreadsheet
POST /drive/v1/medias/upload_finish | tenant user |  | bitable:app docs:doc docs:document.media:upload drive:drive sheets:spreadsheet
POST /drive/v1/medias/upload_part | tenant user |  | bitable:app docs:doc docs:document.media:upload drive:drive sheets:spreadsheet
POST /drive/v1/medias/upload_prepare | tenant user |  | bitable:app docs:doc docs:document.media:upload drive:drive sheets:spreadsheet
POST /drive/v1/metas/batch_query | tenant user | 1000/min 50/s | drive:drive drive:drive.metadata:readonly
GET /drive/v1/permissions/:/members | tenant user | 1000/min 50/s | bitable:app wiki:wiki docs:doc docs:permission.member:retrieve drive:drive sheets:spreadsheet bitable:bitable
POST /drive/v1/permissions/:/members | tenant user | 100/min | bitable:app wiki:wiki docs:doc docs:permission.member:create drive:drive drive:file sheets:spreadsheet bitable:bitable
DELETE /drive/v1/permissions/:/members/: | tenant user | 100/min | bitable:app wiki:wiki docs:doc docs:permission.member:delete drive:drive drive:file sheets:spreadsheet bitable:bitable
PUT /drive/v1/permissions/:/members/: | tenant user | 100/min | bitable:app wiki:wiki docs:doc docs:permission.member:update drive:drive drive:file sheets:spreadsheet bitable:bitable
GET /drive/v2/permissions/:/public | tenant user | 1000/min 50/s | wiki:wiki docs:doc docs:permission.setting:read docx:document drive:drive drive:drive:readonly drive:file sheets:spreadsheet bitable:bitable
PATCH /drive/v2/permissions/:/public | tenant user | 100/min | wiki:wiki docs:doc docs:permission.setting:write_only docx:document drive:drive drive:file sheets:spreadsheet bitable:bitable
GET /im/v1/chats | tenant user | 1000/min 50/s | im:chat im:chat:readonly im:chat:read im:chat.group_info:readonly
POST /im/v1/chats | tenant | 1000/min 50/s | im:chat im:chat:create
DELETE /im/v1/chats/: | tenant user | 1000/min 50/s | im:chat im:chat:delete
GET /im/v1/chats/: | tenant user | 1000/min 50/s | im:chat im:chat:read im:chat:readonly
PUT /im/v1/chats/: | tenant user | 1000/min 50/s | im:chat im:chat:update
DELETE /im/v1/chats/:/members | tenant user | 1000/min 50/s | im:chat im:chat.members:write_only
GET /im/v1/chats/:/members | tenant user | 1000/min 50/s | im:chat im:chat:readonly im:chat.members:read im:chat.group_info:readonly
POST /im/v1/chats/:/members | tenant user | 1000/min 50/s | im:chat im:chat.members:write_only
GET /im/v1/chats/:/members/is_in_chat | tenant user | 1000/min 50/s | im:chat im:chat:readonly im:chat.members:read im:chat.group_info:readonly
GET /im/v1/chats/search | tenant user | 1000/min 50/s | im:chat im:chat:readonly im:chat:read im:chat.group_info:readonly
POST /im/v1/files | tenant | 1000/min 50/s | im:resource im:resource:upload
POST /im/v1/images | tenant | 1000/min 50/s | im:resource im:resource:upload
GET /im/v1/messages | tenant user | 1000/min 50/s | im:message im:message:readonly im:message.history:readonly
POST /im/v1/messages | tenant user | 1000/min 50/s | im:message im:message:send_as_bot im:message:send
DELETE /im/v1/messages/: | tenant user | 1000/min 50/s | im:message im:message:recall im:message:send_as_bot
GET /im/v1/messages/: | tenant user | 1000/min 50/s | im:message im:message:readonly
PATCH /im/v1/messages/: | tenant user | 1000/min 50/s | im:message im:message:send_as_bot im:message:update
PUT /im/v1/messages/: | tenant | 1000/min 50/s | im:message im:message:send_as_bot im:message:update
POST /im/v1/messages/:/forward | tenant | 1000/min 50/s | im:message im:message:send_as_bot
GET /im/v1/messages/:/reactions | tenant user | 1000/min 50/s | im:message.reactions:read im:message:readonly
POST /im/v1/messages/:/reactions | tenant user | 1000/min 50/s | im:message im:message.reactions:write_only
DELETE /im/v1/messages/:/reactions/: | tenant user | 1000/min 50/s | im:message im:message.reactions:write_only
POST /im/v1/messages/:/reply | tenant user | 1000/min 50/s | im:message im:message:send_as_bot im:message:send
GET /im/v1/messages/:/resources/: | tenant | 1000/min 50/s | im:message im:message:readonly im:message.history:readonly
POST /im/v1/messages/merge_forward | tenant | 1000/min 50/s | im:message im:message:send_as_bot
GET /im/v1/pins | tenant user | 1000/min 50/s | im:message im:message.pins:read im:message:readonly
POST /im/v1/pins | tenant user | 1000/min 50/s | im:message im:message.pins:write_only im:message:send_as_bot
DELETE /im/v1/pins/: | tenant user | 1000/min 50/s | im:message im:message.pins:write_only im:message:send_as_bot
POST /im/v1/threads/:/forward | tenant | 1000/min 50/s | im:message im:message:send_as_bot
GET /mail/v1/user_mailboxes/:/drafts | user | 10/s | mail:user_mailbox.message:readonly
POST /mail/v1/user_mailboxes/:/drafts | user | 5/s | mail:user_mailbox.message:modify
DELETE /mail/v1/user_mailboxes/:/drafts/: | user | 5/s | mail:user_mailbox.message:modify
GET /mail/v1/user_mailboxes/:/drafts/: | user | 10/s | mail:user_mailbox.message:readonly
PUT /mail/v1/user_mailboxes/:/drafts/: | user | 5/s | mail:user_mailbox.message:modify
POST /mail/v1/user_mailboxes/:/drafts/:/send | user | 20/min | mail:user_mailbox.message:send
GET /mail/v1/user_mailboxes/:/folders | tenant user | 5/s | mail:user_mailbox.folder:read mail:user_mailbox.folder:write
GET /mail/v1/user_mailboxes/:/labels | tenant user | 10/s | mail:user_mailbox.message:modify mail:user_mailbox.message:readonly
GET /mail/v1/user_mailboxes/:/messages | tenant user | 10/s | mail:user_mailbox.message:readonly
GET /mail/v1/user_mailboxes/:/messages/: | tenant user | 100/min | mail:user_mailbox.message:readonly
POST /mail/v1/user_mailboxes/:/messages/batch_get | tenant user | 10/s | mail:user_mailbox.message:readonly
POST /mail/v1/user_mailboxes/:/messages/batch_modify | tenant user | 5/s | mail:user_mailbox.message:modify
POST /mail/v1/user_mailboxes/:/messages/batch_trash | tenant user | 5/s | mail:user_mailbox.message:modify
POST /mail/v1/user_mailboxes/:/messages/send | user | 100/min | mail:user_mailbox.message:send
GET /mail/v1/user_mailboxes/:/settings/send_as | tenant user | 10/s | mail:user_mailbox mail:user_mailbox:readonly
GET /mail/v1/user_mailboxes/:/threads/: | tenant user | 10/s | mail:user_mailbox.message:readonly
GET /meeting_room/freebusy/batch_get | tenant user |  | calendar:room:readonly
GET /minutes/v1/minutes/: | tenant user | 5/s | minutes:minutes minutes:minutes.basic:read minutes:minutes:readonly
GET /minutes/v1/minutes/:/artifacts | tenant user | 5/s | minutes:minutes.artifacts:read
GET /minutes/v1/minutes/:/transcript | tenant user | 5/s | minutes:minute:download minutes:minutes.transcript:export
POST /minutes/v1/minutes/search | user | 100/min | minutes:minutes.search:read
GET /search/v1/user | user |  | contact:user:search
POST /search/v2/doc_wiki/search | user | 100/min | search:docs:read
POST /search/v2/message | user | 1000/min 50/s | search:message
DELETE /sheets/v2/spreadsheets/:/dimension_range | tenant user | 100/s | drive:drive sheets:spreadsheet
POST /sheets/v2/spreadsheets/:/dimension_range | tenant user | 100/s | drive:drive sheets:spreadsheet
POST /sheets/v2/spreadsheets/:/insert_dimension_range | tenant user | 100/s | drive:drive sheets:spreadsheet
POST /sheets/v2/spreadsheets/:/sheets_batch_update | tenant user | 100/s | drive:drive sheets:spreadsheet
PUT /sheets/v2/spreadsheets/:/styles_batch_update | tenant user | 100/s | drive:drive sheets:spreadsheet
PUT /sheets/v2/spreadsheets/:/values | tenant user | 100/s | drive:drive sheets:spreadsheet
GET /sheets/v2/spreadsheets/:/values/: | tenant user | 100/s | drive:drive drive:drive:readonly sheets:spreadsheet sheets:spreadsheet:readonly
POST /sheets/v2/spreadsheets/:/values_append | tenant user | 100/s | drive:drive sheets:spreadsheet
POST /sheets/v2/spreadsheets/:/values_batch_update | tenant user | 100/s | drive:drive sheets:spreadsheet
POST /sheets/v3/spreadsheets | tenant user | 20/min | drive:drive sheets:spreadsheet sheets:spreadsheet:create
POST /sheets/v3/spreadsheets/:/sheets/:/find | tenant user | 100/min | drive:drive drive:drive:readonly sheets:spreadsheet sheets:spreadsheet:readonly
GET /sheets/v3/spreadsheets/:/sheets/query | tenant user | 100/min | drive:drive drive:drive:readonly sheets:spreadsheet sheets:spreadsheet:readonly
GET /task/v2/comments | tenant user | 1000/min 50/s | task:comment:read task:comment:write
POST /task/v2/comments | tenant user | 1000/min 50/s | task:comment:write
DELETE /task/v2/comments/: | tenant user | 1000/min 50/s | task:comment:write
GET /task/v2/tasklists | tenant user | 1000/min 50/s | task:tasklist:read task:tasklist:write
GET /task/v2/tasklists/: | tenant user | 1000/min 50/s | task:tasklist:read task:tasklist:write
GET /task/v2/tasklists/:/tasks | tenant user | 1000/min 50/s | task:tasklist:read task:tasklist:write
GET /task/v2/tasks | user | 1000/min 50/s | task:task:read task:task:write
POST /task/v2/tasks | tenant user | 10/s | task:task:write task:task:writeonly
DELETE /task/v2/tasks/: | tenant user | 10/s | task:task:write
GET /task/v2/tasks/: | tenant user | 10/s | task:task:read task:task:write
PATCH /task/v2/tasks/: | tenant user | 10/s | task:task:write task:task:writeonly
POST /task/v2/tasks/:/add_members | tenant user | 100/min | task:personnel:writeonly task:task:write
POST /task/v2/tasks/:/remove_members | tenant user | 100/min | task:task:write
GET /task/v2/tasks/:/subtasks | tenant user | 1000/min 50/s | task:task:read task:task:write
POST /task/v2/tasks/:/subtasks | tenant user | 10/s | task:task:write
GET /tenant/v2/tenant/query | tenant | 1000/min 50/s | tenant:tenant:readonly
GET /vc/v1/meetings/: | tenant user | 1000/min 50/s | vc:meeting.meetingevent:read vc:meeting:readonly
POST /vc/v1/meetings/search | user | 100/min | vc:meeting.search:read
GET /vc/v1/rooms | tenant | 1000/min 50/s | vc:room vc:room:readonly
POST /vc/v1/rooms/search | user | 1000/min 50/s | vc:room vc:room:readonly
GET /wiki/v2/spaces | tenant user | 100/min | wiki:space:retrieve wiki:wiki wiki:wiki:readonly
GET /wiki/v2/spaces/: | tenant user | 100/min | wiki:space:read wiki:wiki wiki:wiki:readonly
GET /wiki/v2/spaces/:/nodes | tenant user | 100/min | wiki:node:retrieve wiki:wiki wiki:wiki:readonly
POST /wiki/v2/spaces/:/nodes | tenant user | 100/min | wiki:node:create wiki:wiki
POST /wiki/v2/spaces/:/nodes/:/copy | tenant user | 100/min | wiki:node:copy wiki:wiki
POST /wiki/v2/spaces/:/nodes/:/move | tenant user | 100/min | wiki:node:move wiki:wiki wiki:wiki:readonly
POST /wiki/v2/spaces/:/nodes/:/update_title | tenant user | 100/min | wiki:node:update wiki:wiki
GET /wiki/v2/spaces/get_node | tenant user | 100/min | wiki:node:read wiki:wiki wiki:wiki:readonly
GET /wiki/v2/tasks/: | tenant user | 100/min | wiki:space:read wiki:wiki wiki:wiki:readonly
`;
