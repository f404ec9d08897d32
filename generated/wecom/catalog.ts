// Generated from the curation by gen.ts. Do not edit.
import type { Catalog } from "../../src/declaration/compiled.ts";

export const methods: Catalog["methods"] = {
  "approval.leave.getBalances": ["POST","/cgi-bin/oa/vacation/getuservacationquota","{ body: { userid: string } }","wecom_approval.list_leave_balances"],
  "approval.leave.listTypes": ["GET","/cgi-bin/oa/vacation/getcorpconf","Record<string, unknown>"],
  "approval.request.create": ["POST","/cgi-bin/oa/applyevent","{ body: { creator_userid: string; template_id: string; use_template_approver: 0 | 1; choose_department?: number; process?: { node_list: object[] }; apply_data: { contents: object[] }; summary_list: { summary_info: object[] }[] } }","wecom_approval.create_request"],
  "approval.request.get": ["POST","/cgi-bin/oa/getapprovaldetail","{ body: { sp_no: string } }","wecom_approval.get_request"],
  "approval.request.list": ["POST","/cgi-bin/oa/getapprovalinfo","{ body: { starttime: string; endtime: string; new_cursor?: string; size?: number; filters?: { key: string; value: string }[] } }","wecom_approval.list_requests"],
  "approval.template.get": ["POST","/cgi-bin/oa/gettemplatedetail","{ body: { template_id: string } }","wecom_approval.create_request","wecom_approval.get_template"],
  "checkin.record.list": ["POST","/cgi-bin/checkin/getcheckindata","{ body: { opencheckindatatype: 1 | 2 | 3; starttime: number; endtime: number; useridlist: string[] } }","wecom_checkin.list_records"],
  "contacts.department.get": ["GET","/cgi-bin/department/get","{ query: { id: number } }","wecom_contact.get_department"],
  "contacts.department.list": ["GET","/cgi-bin/department/list","{ query?: { id?: number } }","wecom_contact.list_departments"],
  "contacts.department.listIds": ["GET","/cgi-bin/department/simplelist","{ query?: { id?: number } }","wecom_contact.list_department_ids"],
  "contacts.tag.create": ["POST","/cgi-bin/tag/create","{ body: { tagname: string } }","wecom_contact.create_tag"],
  "contacts.tag.get": ["GET","/cgi-bin/tag/get","{ query: { tagid: number } }","wecom_contact.list_tag_members"],
  "contacts.tag.list": ["GET","/cgi-bin/tag/list","Record<string, unknown>","wecom_contact.list_tags"],
  "contacts.tag.update": ["POST","/cgi-bin/tag/update","{ body: { tagid: number; tagname: string } }","wecom_contact.rename_tag"],
  "contacts.user.findByEmail": ["POST","/cgi-bin/user/get_userid_by_email","{ body: { email: string; email_type: 1 | 2 } }"],
  "contacts.user.findByPhone": ["POST","/cgi-bin/user/getuserid","{ body: { mobile: string } }"],
  "contacts.user.get": ["GET","/cgi-bin/user/get","{ query: { userid: string } }","wecom_contact.get_user"],
  "contacts.user.list": ["GET","/cgi-bin/user/list","{ query: { department_id: number } }","wecom_contact.list_member_profiles"],
  "contacts.user.listIds": ["POST","/cgi-bin/user/list_id","{ body?: { cursor?: string; limit?: number } }","wecom_contact.list_user_ids"],
  "contacts.user.listNames": ["GET","/cgi-bin/user/simplelist","{ query: { department_id: number } }","wecom_contact.list_department_members"],
  "dial.record.list": ["POST","/cgi-bin/dial/get_dial_record","{ body: { start_time: number; end_time: number; offset?: number; limit?: number } }","wecom_dial.list_calls"],
  "externalcontact.broadcast.create": ["POST","/cgi-bin/externalcontact/add_msg_template","{ body: { chat_type: \"single\" | \"group\"; sender?: string; external_userid?: string[]; chat_id_list?: string[]; text: { content: string } } }","wecom_customer.create_broadcast"],
  "externalcontact.broadcast.list": ["POST","/cgi-bin/externalcontact/get_groupmsg_list_v2","{ body: { chat_type: \"single\" | \"group\"; start_time: number; end_time: number; creator?: string; filter_type?: 0 | 1 | 2; cursor?: string; limit?: number } }","wecom_customer.list_broadcasts"],
  "externalcontact.broadcast.listResults": ["POST","/cgi-bin/externalcontact/get_groupmsg_send_result","{ body: { msgid: string; userid: string; cursor?: string; limit?: number } }","wecom_customer.list_broadcast_results"],
  "externalcontact.broadcast.listTasks": ["POST","/cgi-bin/externalcontact/get_groupmsg_task","{ body: { msgid: string; cursor?: string; limit?: number } }","wecom_customer.list_broadcast_tasks"],
  "externalcontact.customer.get": ["GET","/cgi-bin/externalcontact/get","{ query: { external_userid: string; cursor?: string } }","wecom_customer.get_customer"],
  "externalcontact.customer.list": ["GET","/cgi-bin/externalcontact/list","{ query: { userid: string } }","wecom_customer.list_customers"],
  "externalcontact.customer.listUnassigned": ["POST","/cgi-bin/externalcontact/get_unassigned_list","{ body?: { cursor?: string; page_size?: number } }","wecom_customer.list_unassigned"],
  "externalcontact.group.get": ["POST","/cgi-bin/externalcontact/groupchat/get","{ body: { chat_id: string; need_name: 0 | 1 } }","wecom_customer.get_group"],
  "externalcontact.group.list": ["POST","/cgi-bin/externalcontact/groupchat/list","{ body?: { status_filter?: 0 | 1 | 2 | 3; owner_filter?: { userid_list: string[] }; cursor?: string; limit?: number } }","wecom_customer.list_groups"],
  "externalcontact.moment.list": ["POST","/cgi-bin/externalcontact/get_moment_list","{ body: { start_time: number; end_time: number; creator?: string; filter_type?: 0 | 1 | 2; cursor?: string; limit?: number } }","wecom_customer.list_moments"],
  "externalcontact.moment.listReactions": ["POST","/cgi-bin/externalcontact/get_moment_comments","{ body: { moment_id: string; userid: string } }","wecom_customer.get_moment_reactions"],
  "externalcontact.moment.listTasks": ["POST","/cgi-bin/externalcontact/get_moment_task","{ body: { moment_id: string; cursor?: string; limit?: number } }","wecom_customer.list_moment_tasks"],
  "externalcontact.product.get": ["POST","/cgi-bin/externalcontact/get_product_album","{ body: { product_id: string } }","wecom_customer.get_product"],
  "externalcontact.product.list": ["POST","/cgi-bin/externalcontact/get_product_album_list","{ body?: { cursor?: string; limit?: number } }","wecom_customer.list_products"],
  "externalcontact.staff.list": ["GET","/cgi-bin/externalcontact/get_follow_user_list","Record<string, unknown>","wecom_customer.list_staff"],
  "externalcontact.statistics.contacts": ["POST","/cgi-bin/externalcontact/get_user_behavior_data","{ body: { userid?: string[]; partyid?: number[]; start_time: number; end_time: number } }","wecom_customer.list_contact_stats"],
  "externalcontact.statistics.groupsByDay": ["POST","/cgi-bin/externalcontact/groupchat/statistic_group_by_day","{ body: { day_begin_time: number; day_end_time: number; owner_filter?: { userid_list: string[] } } }","wecom_customer.list_daily_group_stats"],
  "externalcontact.statistics.groupsByOwner": ["POST","/cgi-bin/externalcontact/groupchat/statistic","{ body: { day_begin_time: number; day_end_time: number; owner_filter?: { userid_list: string[] }; order_by?: 1 | 2 | 3 | 4; order_asc?: 0 | 1; offset?: number; limit?: number } }","wecom_customer.list_owner_group_stats"],
  "externalcontact.tag.list": ["POST","/cgi-bin/externalcontact/get_corp_tag_list","{ body?: { tag_id?: string[]; group_id?: string[] } }","wecom_customer.list_tags"],
  "journal.report.get": ["POST","/cgi-bin/oa/journal/get_record_detail","{ body: { journaluuid: string } }","wecom_journal.get_report"],
  "journal.report.list": ["POST","/cgi-bin/oa/journal/get_record_list","{ body: { starttime: number; endtime: number; cursor?: number; limit?: number; filters?: { key: string; value: string }[] } }","wecom_journal.list_reports"],
  "kf.account.list": ["POST","/cgi-bin/kf/account/list","{ body?: { offset?: number; limit?: number } }","wecom_kf.list_accounts"],
  "kf.message.send": ["POST","/cgi-bin/kf/send_msg","{ body: { touser: string; open_kfid: string; msgtype: \"text\"; text: { content: string } } }","wecom_kf.send_message"],
  "kf.servicer.list": ["GET","/cgi-bin/kf/servicer/list","{ query: { open_kfid: string } }","wecom_kf.list_servicers"],
  "kf.session.get": ["POST","/cgi-bin/kf/service_state/get","{ body: { open_kfid: string; external_userid: string } }","wecom_kf.get_session"],
  "kf.statistics.account": ["POST","/cgi-bin/kf/get_corp_statistic","{ body: { open_kfid: string; start_time: number; end_time: number } }","wecom_kf.list_account_stats"],
  "kf.statistics.servicer": ["POST","/cgi-bin/kf/get_servicer_statistic","{ body: { open_kfid: string; start_time: number; end_time: number; servicer_userid?: string } }","wecom_kf.list_servicer_stats"],
  "living.stream.get": ["GET","/cgi-bin/living/get_living_info","{ query: { livingid: string } }","wecom_live.get_stream"],
  "living.stream.list": ["POST","/cgi-bin/living/get_user_all_livingid","{ body: { userid: string; cursor?: string; limit?: number } }","wecom_live.list_streams"],
  "living.viewer.list": ["POST","/cgi-bin/living/get_watch_stat","{ body: { livingid: string; next_key?: string } }","wecom_live.list_viewers"],
  "meeting.attendee.list": ["POST","/cgi-bin/meeting/get_attendee_list","{ body: { meetingid: string; sub_meetingid?: string; start_time?: number; end_time?: number; cursor?: string; limit?: number } }","wecom_meeting.list_attendees"],
  "meeting.meeting.get": ["POST","/cgi-bin/meeting/get_info","{ body?: { meetingid?: string; meeting_code?: string } }","wecom_meeting.get_meeting"],
  "meeting.meeting.list": ["POST","/cgi-bin/meeting/get_user_meetingid","{ body: { userid: string; begin_time?: number; end_time?: number; cursor?: string; limit?: number } }","wecom_meeting.list_meetings"],
  "message.message.recall": ["POST","/cgi-bin/message/recall","{ body: { msgid: string } }","wecom_message.recall_message"],
  "message.message.send": ["POST","/cgi-bin/message/send","{ body: { agentid: number; touser?: string; toparty?: string; totag?: string; safe?: 1; msgtype: \"text\" | \"markdown\" | \"textcard\"; text?: { content: string }; markdown?: { content: string }; textcard?: { title: string; description: string; url: string; btntxt?: string } } }","wecom_message.send_message"],
  "schedule.event.cancel": ["POST","/cgi-bin/oa/schedule/del","{ body: { schedule_id: string; op_mode: 0 | 1 | 2; op_start_time?: number } }","wecom_schedule.cancel_event"],
  "schedule.event.create": ["POST","/cgi-bin/oa/schedule/add","{ body: { schedule: { start_time: number; end_time: number; summary?: string; description?: string; location?: string; is_whole_day?: 0 | 1; cal_id?: string; attendees?: object[]; admins?: string[]; reminders?: object } } }","wecom_schedule.create_event"],
  "schedule.event.get": ["POST","/cgi-bin/oa/schedule/get","{ body: { schedule_id_list: string[] } }","wecom_schedule.get_events"],
  "wedoc.document.create": ["POST","/cgi-bin/wedoc/create_doc","{ body: { doc_type: 3 | 4 | 10 | 11; doc_name: string; spaceid?: string; fatherid?: string; admin_users?: string[] } }","wecom_doc.create_document"],
  "wedoc.document.delete": ["POST","/cgi-bin/wedoc/del_doc","{ body?: { docid?: string; formid?: string } }","wecom_doc.delete_document"],
  "wedoc.document.get": ["POST","/cgi-bin/wedoc/get_doc_base_info","{ body: { docid: string } }","wecom_doc.get_document"],
  "wedoc.document.rename": ["POST","/cgi-bin/wedoc/rename_doc","{ body: { docid?: string; formid?: string; new_name: string } }","wecom_doc.rename_document"],
  "wedoc.document.share": ["POST","/cgi-bin/wedoc/doc_share","{ body?: { docid?: string; formid?: string } }","wecom_doc.share_document"],
};

export const index: string = `
account 165 45
approval 05 15 15 15 15 15
attende 1f5
balanc 05
broadcast l5 15 15 15
cancel 1k5
checkin 65
contact 75 15 15 15 15 15 15 15 15 15 15 15 15 h5
creat 25 85 b5 105 25
customer p5 15 15
day 115
delet 1o5
department 75 15 15
dial k5
document 1n5 15 15 15 15
email e5
event 1k5 15 15
externalcontact l5 15 15 15 15 15 15 15 15 15 15 15 15 15 15 15 15 15 15
find e5 15
get 05 35 25 25 45 55 95 35 55 75 55 35 46 65 35
group s5 15 85 15
ids 95 95
journal 145 15
kf 165 15 15 15 15 15
leav 05 15
list 15 35 25 25 15 35 55 15 15 15 25 15 15 25 15 25 15 15 15 25 15 45 25 15 25 55 15 15 26
liv 1c5 15 15
meet 1f5 16 16
messag 175 b6 16
moment u5 15 15
nam j5
owner 125
phon f5
product x5 15
reaction v5
recall 1i6
record 65 e5
renam 1q5
report 145 15
request 25 15 15
result n5
schedul 1k5 15 15
send 175 c6
servicer 185 35
session 195
shar 1r5
staff z5
statistic 105 15 15 85 15
stream 1c5 15
tag a5 15 15 15 q5
task o5 85
templat 55
typ 15
unassign r5
updat d5
user e5 15 15 15 15 15
viewer 1e5
wedoc 1n5 15 15 15 15
`;
