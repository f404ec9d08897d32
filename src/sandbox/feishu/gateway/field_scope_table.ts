// Written by scripts/sandbox_facts.ts from Feishu's API reference. Do not edit.

/** Route, response fields, and scopes of which any one is sufficient to receive them. */
export const FIELD_SCOPES = `
GET /authen/v1/user_info | email | contact:user.email:readonly
GET /authen/v1/user_info | enterprise_email | contact:user.employee:readonly
GET /authen/v1/user_info | user_id | contact:user.employee_id:readonly
GET /authen/v1/user_info | mobile | contact:user.phone:readonly
GET /authen/v1/user_info | employee_no | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.employee:readonly
POST /bitable/v1/apps/:/tables/:/records/batch_create | records.created_by.avatar_url records.last_modified_by.avatar_url | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.base:readonly
POST /bitable/v1/apps/:/tables/:/records/batch_get | records.created_by.avatar_url records.last_modified_by.avatar_url | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.base:readonly
POST /bitable/v1/apps/:/tables/:/records/batch_update | records.created_by.avatar_url records.last_modified_by.avatar_url | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.base:readonly
POST /bitable/v1/apps/:/tables/:/records/search | items.created_by.avatar_url items.last_modified_by.avatar_url | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.base:readonly
GET /contact/v3/departments/: | department.name department.i18n_name department.department_id department.chat_id department.status | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.base:readonly
GET /contact/v3/departments/: | department.parent_department_id department.leader_user_id department.order department.unit_ids department.member_count department.leaders.leaderID department.primary_member_count | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.organize:readonly
GET /contact/v3/departments/: | department.department_hrbps | contact:department.hrbp:readonly
GET /contact/v3/departments/:/children | items.name items.i18n_name items.department_id items.chat_id items.status | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.base:readonly
GET /contact/v3/departments/:/children | items.parent_department_id items.leader_user_id items.order items.unit_ids items.member_count items.leaders.leaderID items.primary_member_count | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.organize:readonly
GET /contact/v3/departments/:/children | items.department_hrbps | contact:department.hrbp:readonly
GET /contact/v3/departments/batch | items.name items.i18n_name items.department_id items.chat_id items.status | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.base:readonly
GET /contact/v3/departments/batch | items.parent_department_id items.leader_user_id items.order items.unit_ids items.member_count items.leaders.leaderID items.primary_member_count | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.organize:readonly
GET /contact/v3/departments/batch | items.department_hrbps | contact:department.hrbp:readonly
GET /contact/v3/departments/parent | items.name items.i18n_name items.department_id items.chat_id items.status | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.base:readonly
GET /contact/v3/departments/parent | items.parent_department_id items.leader_user_id items.order items.unit_ids items.member_count items.leaders.leaderID items.primary_member_count | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.organize:readonly
GET /contact/v3/departments/parent | items.department_hrbps | contact:department.hrbp:readonly
POST /contact/v3/departments/search | items.name items.i18n_name items.department_id items.chat_id items.status | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.base:readonly
POST /contact/v3/departments/search | items.parent_department_id items.leader_user_id items.order items.unit_ids items.member_count items.leaders.leaderID items.primary_member_count | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:department.organize:readonly
POST /contact/v3/departments/search | items.department_hrbps | contact:department.hrbp:readonly
GET /contact/v3/users/: | user.user_id | contact:user.employee_id:readonly
GET /contact/v3/users/: | user.name user.en_name user.nickname user.avatar | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.base:readonly
GET /contact/v3/users/: | user.email | contact:user.email:readonly
GET /contact/v3/users/: | user.mobile | contact:user.phone:readonly
GET /contact/v3/users/: | user.gender | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.gender:readonly
GET /contact/v3/users/: | user.status user.city user.country user.work_station user.join_time user.is_tenant_manager user.employee_type user.custom_attrs user.enterprise_email user.job_title | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.employee:readonly
GET /contact/v3/users/: | user.department_ids user.leader_user_id user.orders | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.department:readonly
GET /contact/v3/users/: | user.employee_no | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.employee:readonly contact:user.employee_number:read
GET /contact/v3/users/: | user.geo | contact:user.user_geo
GET /contact/v3/users/: | user.job_level_id | contact:user.job_level:readonly
GET /contact/v3/users/: | user.job_family_id | contact:user.job_family:readonly
GET /contact/v3/users/: | user.assign_info | contact:user.assign_info:read
GET /contact/v3/users/: | user.department_path | contact:user.department_path:readonly
GET /contact/v3/users/: | user.dotted_line_leader_user_ids | contact:user.dotted_line_leader_info.read
GET /contact/v3/users/batch | items.user_id | contact:user.employee_id:readonly
GET /contact/v3/users/batch | items.name items.en_name items.nickname items.avatar | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.base:readonly
GET /contact/v3/users/batch | items.email | contact:user.email:readonly
GET /contact/v3/users/batch | items.mobile | contact:user.phone:readonly
GET /contact/v3/users/batch | items.gender | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.gender:readonly
GET /contact/v3/users/batch | items.status items.city items.country items.work_station items.join_time items.is_tenant_manager items.employee_type items.custom_attrs items.enterprise_email items.job_title | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.employee:readonly
GET /contact/v3/users/batch | items.department_ids items.leader_user_id items.orders | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.department:readonly
GET /contact/v3/users/batch | items.employee_no | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.employee:readonly contact:user.employee_number:read
GET /contact/v3/users/batch | items.geo | contact:user.user_geo
GET /contact/v3/users/batch | items.job_level_id | contact:user.job_level:readonly
GET /contact/v3/users/batch | items.job_family_id | contact:user.job_family:readonly
GET /contact/v3/users/batch | items.subscription_ids | contact:user.subscription_ids:write
GET /contact/v3/users/batch | items.assign_info | contact:user.assign_info:read
GET /contact/v3/users/batch | items.department_path | contact:user.department_path:readonly
GET /contact/v3/users/batch | items.dotted_line_leader_user_ids | contact:user.dotted_line_leader_info.read
POST /contact/v3/users/batch_get_id | user_list.status | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.employee:readonly
GET /contact/v3/users/find_by_department | items.user_id | contact:user.employee_id:readonly
GET /contact/v3/users/find_by_department | items.name items.en_name items.nickname items.avatar | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.base:readonly
GET /contact/v3/users/find_by_department | items.email | contact:user.email:readonly
GET /contact/v3/users/find_by_department | items.mobile | contact:user.phone:readonly
GET /contact/v3/users/find_by_department | items.gender | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.gender:readonly
GET /contact/v3/users/find_by_department | items.status items.city items.country items.work_station items.join_time items.is_tenant_manager items.employee_type items.custom_attrs items.enterprise_email items.job_title | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.employee:readonly
GET /contact/v3/users/find_by_department | items.department_ids items.leader_user_id items.orders | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.department:readonly
GET /contact/v3/users/find_by_department | items.employee_no | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.employee:readonly contact:user.employee_number:read
GET /contact/v3/users/find_by_department | items.geo | contact:user.user_geo
GET /contact/v3/users/find_by_department | items.job_level_id | contact:user.job_level:readonly
GET /contact/v3/users/find_by_department | items.job_family_id | contact:user.job_family:readonly
GET /contact/v3/users/find_by_department | items.department_path | contact:user.department_path:readonly
GET /contact/v3/users/find_by_department | items.dotted_line_leader_user_ids | contact:user.dotted_line_leader_info.read
POST /directory/v1/departments/search | departments.department_id | directory:department.base:read directory:department.external_id:read
POST /directory/v1/departments/search | departments.department_count | directory:department.count:read directory:department.organization:read
POST /directory/v1/departments/search | departments.has_child | directory:department.has_child:read directory:department.organization:read
POST /directory/v1/departments/search | departments.leaders | directory:department.leader:read
POST /directory/v1/departments/search | departments.parent_department_id | directory:department.organization:read directory:department.parent_id:read
POST /directory/v1/departments/search | departments.name | directory:department.base:read directory:department.name:read
POST /directory/v1/departments/search | departments.enabled_status | directory:department.status:read
POST /directory/v1/departments/search | departments.order_weight | directory:department.order_weight:read directory:department.organization:read
POST /directory/v1/departments/search | departments.custom_field_values | directory:department.custom_field:read
POST /directory/v1/departments/search | departments.department_path_infos | directory:department.department_path:read
POST /directory/v1/departments/search | departments.data_source | directory:department.base:read directory:department.data_source:read
POST /directory/v1/employees/search | employees.base_info.name.name | directory:employee.base.base:read directory:employee.base.name.name:read
POST /directory/v1/employees/search | employees.base_info.name.another_name | directory:employee.base.base:read directory:employee.base.name.another_name:read
POST /directory/v1/employees/search | employees.base_info.mobile | directory:employee.base.mobile:read
POST /directory/v1/employees/search | employees.base_info.email | directory:employee.base.email:read
POST /directory/v1/employees/search | employees.base_info.enterprise_email | directory:employee.base.enterprise_email:read
POST /directory/v1/employees/search | employees.base_info.gender | directory:employee.base.gender:read
POST /directory/v1/employees/search | employees.base_info.departments | directory:employee.base.department:read
POST /directory/v1/employees/search | employees.base_info.departments.department_id | directory:department.base:read directory:department.external_id:read
POST /directory/v1/employees/search | employees.base_info.departments.department_count | directory:department.count:read directory:department.organization:read
POST /directory/v1/employees/search | employees.base_info.departments.has_child | directory:department.has_child:read directory:department.organization:read
POST /directory/v1/employees/search | employees.base_info.departments.leaders | directory:department.leader:read
POST /directory/v1/employees/search | employees.base_info.departments.parent_department_id | directory:department.organization:read directory:department.parent_id:read
POST /directory/v1/employees/search | employees.base_info.departments.name | directory:department.base:read directory:department.name:read
POST /directory/v1/employees/search | employees.base_info.departments.enabled_status | directory:department.status:read
POST /directory/v1/employees/search | employees.base_info.departments.order_weight | directory:department.order_weight:read directory:department.organization:read
POST /directory/v1/employees/search | employees.base_info.departments.custom_field_values | directory:department.custom_field:read
POST /directory/v1/employees/search | employees.base_info.departments.department_path_infos | directory:department.department_path:read
POST /directory/v1/employees/search | employees.base_info.departments.data_source | directory:department.base:read directory:department.data_source:read
POST /directory/v1/employees/search | employees.base_info.employee_order_in_departments | directory:employee.base.department:read directory:employee.base.dept_order:read
POST /directory/v1/employees/search | employees.base_info.description | directory:employee.base.base:read directory:employee.base.description:read
POST /directory/v1/employees/search | employees.base_info.active_status | directory:employee.base.active_status:read directory:employee.base.status:read
POST /directory/v1/employees/search | employees.base_info.is_resigned | directory:employee.base.is_resigned:read directory:employee.base.status:read
POST /directory/v1/employees/search | employees.base_info.leader_id | directory:employee.base.leader:read directory:employee.base.leader_id:read
POST /directory/v1/employees/search | employees.base_info.dotted_line_leader_ids | directory:employee.base.dotted_line_leaders:read directory:employee.base.leader:read
POST /directory/v1/employees/search | employees.base_info.is_primary_admin | directory:employee.base.is_primary_admin:read directory:employee.base.role:read
POST /directory/v1/employees/search | employees.base_info.enterprise_email_aliases | directory:employee.base.enterprise_email:read directory:employee.base.enterprise_email_alias:read
POST /directory/v1/employees/search | employees.base_info.custom_field_values | directory:employee.base.custom_field:read
POST /directory/v1/employees/search | employees.base_info.department_path_infos | directory:employee.base.department_path:read
POST /directory/v1/employees/search | employees.base_info.resign_time | directory:employee.base.resign_time:read
POST /directory/v1/employees/search | employees.base_info.avatar | directory:employee.base.avatar:read directory:employee.base.base:read
POST /directory/v1/employees/search | employees.base_info.background_image | directory:employee.base.background_image:read directory:employee.base.base:read
POST /directory/v1/employees/search | employees.base_info.is_admin | directory:employee.base.is_admin:read directory:employee.base.role:read
POST /directory/v1/employees/search | employees.base_info.data_source | directory:employee.base.base:read directory:employee.base.data_source:read
POST /directory/v1/employees/search | employees.base_info.geo_name | directory:employee.base.base:read directory:employee.base.geo:read
POST /directory/v1/employees/search | employees.base_info.subscription_ids | directory:employee.base.base:read directory:employee.base.subscription_ids:read
POST /directory/v1/employees/search | employees.work_info.work_country_or_region | directory:employee.work.base_work:read directory:employee.work.work_country_or_region:read
POST /directory/v1/employees/search | employees.work_info.work_place | directory:employee.work.base_work:read directory:employee.work.work_place:read
POST /directory/v1/employees/search | employees.work_info.work_place.place_name employees.work_info.work_place.description | directory:place.base:read
POST /directory/v1/employees/search | employees.work_info.work_place.is_enabled | directory:place.status:read
POST /directory/v1/employees/search | employees.work_info.work_station | directory:employee.work.base_work:read directory:employee.work.work_station:read
POST /directory/v1/employees/search | employees.work_info.job_number | directory:employee.work.base_work:read directory:employee.work.job_number:read
POST /directory/v1/employees/search | employees.work_info.extension_number | directory:employee.work.base_work:read directory:employee.work.extension_number:read
POST /directory/v1/employees/search | employees.work_info.join_date | directory:employee.work.employment:read directory:employee.work.join_date:read
POST /directory/v1/employees/search | employees.work_info.employment_type | directory:employee.work.employment:read directory:employee.work.employment_type:read
POST /directory/v1/employees/search | employees.work_info.staff_status | directory:employee.work.employment:read directory:employee.work.staff_status:read
POST /directory/v1/employees/search | employees.work_info.job_title | directory:employee.work.job_title:read
POST /directory/v1/employees/search | employees.work_info.job_title.job_title_name employees.work_info.job_title.description | directory:job_title.base:read
POST /directory/v1/employees/search | employees.work_info.job_title.is_enabled | directory:job_title.status:read
POST /directory/v1/employees/search | employees.work_info.job_level | directory:employee.work.job_level:read
POST /directory/v1/employees/search | employees.work_info.job_level.job_level_name employees.work_info.job_level.description | directory:job_level.base:read
POST /directory/v1/employees/search | employees.work_info.job_level.is_enabled employees.work_info.job_level.is_deleted | directory:job_level.status:read
POST /directory/v1/employees/search | employees.work_info.job_level.order | directory:job_level.order:read
POST /directory/v1/employees/search | employees.work_info.job_family | directory:employee.work.job_family:read
POST /directory/v1/employees/search | employees.work_info.job_family.job_family_name employees.work_info.job_family.description | directory:job_family.base:read
POST /directory/v1/employees/search | employees.work_info.job_family.is_enabled | directory:job_family.status:read
POST /directory/v1/employees/search | employees.work_info.job_family.parent_job_family_id | directory:job_family.path:read
POST /directory/v1/employees/search | employees.work_info.resign_date | directory:employee.work.employment:read directory:employee.work.resign_date:read
POST /directory/v1/employees/search | employees.work_info.resign_reason | directory:employee.work.employment:read directory:employee.work.resign_reason:read
POST /directory/v1/employees/search | employees.work_info.resign_remark | directory:employee.work.employment:read directory:employee.work.resign_remark:read
POST /directory/v1/employees/search | employees.work_info.resign_type | directory:employee.work.employment:read directory:employee.work.resign_type:read
POST /drive/v1/metas/batch_query | metas.sec_label_name | drive:file.meta.sec_label.read_only
GET /drive/v1/permissions/:/members | items.name items.avatar | contact:contact:access_as_app contact:contact:readonly contact:contact:readonly_as_app contact:user.base:readonly
GET /mail/v1/user_mailboxes/:/messages/: | message.subject | mail:user_mailbox.message.subject:read
GET /mail/v1/user_mailboxes/:/messages/: | message.to message.cc message.bcc message.head_from | mail:user_mailbox.message.address:read
GET /mail/v1/user_mailboxes/:/messages/: | message.body_html message.attachments message.body_plain_text | mail:user_mailbox.message.body:read
POST /mail/v1/user_mailboxes/:/messages/batch_get | messages.subject | mail:user_mailbox.message.subject:read
POST /mail/v1/user_mailboxes/:/messages/batch_get | messages.to messages.cc messages.bcc messages.head_from | mail:user_mailbox.message.address:read
POST /mail/v1/user_mailboxes/:/messages/batch_get | messages.body_html messages.attachments messages.body_plain_text | mail:user_mailbox.message.body:read
GET /mail/v1/user_mailboxes/:/threads/: | thread.messages.subject | mail:user_mailbox.message.subject:read
GET /mail/v1/user_mailboxes/:/threads/: | thread.messages.to thread.messages.cc thread.messages.bcc thread.messages.head_from | mail:user_mailbox.message.address:read
GET /mail/v1/user_mailboxes/:/threads/: | thread.messages.body_html thread.messages.attachments thread.messages.body_plain_text | mail:user_mailbox.message.body:read
GET /tenant/v2/tenant/query | tenant.domain | tenant:tenant.domain:read
GET /vc/v1/meetings/: | related_artifacts.note_doc_token | vc:meeting.artifact.note:read
GET /vc/v1/meetings/: | related_artifacts.verbatim_doc_token | vc:meeting.artifact.verbatim:read
`;
