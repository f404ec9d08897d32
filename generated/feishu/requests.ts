// Generated from the curation by gen.ts. Do not edit.
/** A JSON type. An array holds its item type, and the name of a required field ends with "!". */
export type FieldType = "string" | "number" | "boolean" | "object" | "unknown" | [FieldType] | { [name: string]: FieldType };

const t0: FieldType = {"user_id_type":"string","latest":"number","oldest":"number","event_name":"string","operator_type":"string","operator_value":"string","event_module":"number","page_token":"string","page_size":"number","user_type":"number","object_type":"number","object_value":"string","ext_filter_object_by_ccm_token":"string"};
const t1: FieldType = {"with_data_asset_item":"boolean","with_connect_status":"boolean","with_import_setting":"boolean","tenant_type":"string"};
const t2: FieldType = {"page_size":"number","page_token":"string","keyword":"string","data_asset_ids":["string"],"data_asset_tag_ids":["string"],"with_data_asset_item":"boolean","with_connect_status":"boolean","with_import_setting":"boolean"};
const t3: FieldType = {"page_size":"number","page_token":"string","keyword":"string","data_asset_tag_ids":["string"]};
const t4: FieldType = {"lang!":"string","user_id_type":"string"};
const t5: FieldType = {"page_size":"number","page_token":"string","user_id_type":"string","lang!":"string","status":"number","payment_type":"number","owner_type":"number"};
const t6: FieldType = {"lang!":"string","page_size":"number","page_token":"string","order":"number","user_id_type":"string"};
const t7: FieldType = {"user_id_type":"string"};
const t8: FieldType = {"enable":"boolean"};
const t9: FieldType = {"department_id_type":"string","user_id_type":"string"};
const t10: FieldType = {"user_ids":["string"],"department_ids":["string"],"group_ids":["string"]};
const t11: FieldType = {"add_visible_list":t10,"del_visible_list":t10,"add_invisible_list":t10,"del_invisible_list":t10,"is_visible_to_all":"boolean"};
const t12: FieldType = {"locale":"string","with_admin_id":"boolean","user_id_type":"string","with_option":"boolean","user_id":"string","nested_mutable_group":"boolean"};
const t13: FieldType = {"instance_code!":"string","cc_user_ids!":["string"],"comment":"string"};
const t14: FieldType = {"approval_code!":"string","instance_code!":"string","user_id!":"string"};
const t15: FieldType = {"approval_code!":"string","instance_code!":"string","user_id!":"string","cc_user_ids!":["string"],"comment":"string"};
const t16: FieldType = {"key":"string","value":["string"]};
const t17: FieldType = {"key!":"string","value!":"string"};
const t18: FieldType = {"locale!":"string","texts!":[t17],"is_default!":"boolean"};
const t19: FieldType = {"node_id_type":"string","node_id":"string"};
const t20: FieldType = {"approval_code!":"string","user_id":"string","open_id":"string","department_id":"string","form!":"string","node_approver_user_id_list":[t16],"node_approver_open_id_list":[t16],"node_cc_user_id_list":[t16],"node_cc_open_id_list":[t16],"uuid":"string","allow_resubmit":"boolean","allow_submit_again":"boolean","cancel_bot_notification":"string","forbid_revoke":"boolean","i18n_resources":[t18],"title":"string","title_display_method":"number","node_auto_approval_list":[t19],"byte_extra":"string","with_link":"boolean"};
const t21: FieldType = {"instance_code!":"string","locale":"string","user_id_type":"string"};
const t22: FieldType = {"locale":"string","user_id":"string","user_id_type":"string","nested_mutable_group":"boolean"};
const t23: FieldType = {"instance_code!":"string"};
const t24: FieldType = {"approval_code!":"string","instance_code!":"string","user_id!":"string","comment":"string","task_id!":"string","form":"string"};
const t25: FieldType = {"instance_code!":"string","task_id!":"string","transfer_user_id!":"string","comment":"string"};
const t26: FieldType = {"instance_code!":"string","task_id!":"string","form":"string","comment":"string"};
const t27: FieldType = {"page_size":"number","page_token":"string","user_id!":"string","topic!":"string","user_id_type":"string"};
const t28: FieldType = {"instance_code!":"string","task_id!":"string","comment":"string"};
const t29: FieldType = {"approval_code!":"string","instance_code!":"string","user_id!":"string","comment":"string","transfer_user_id!":"string","task_id!":"string"};
const t30: FieldType = {"page_size":"number","page_token":"string"};
const t31: FieldType = {"employee_type!":"string"};
const t32: FieldType = {"user_ids!":["string"],"check_date_from!":"number","check_date_to!":"number"};
const t33: FieldType = {"employee_type!":"string","include_terminated_user":"boolean"};
const t34: FieldType = {"user_ids!":["string"],"check_time_from!":"string","check_time_to!":"string"};
const t35: FieldType = {"locale!":"string","stats_type!":"string","start_date!":"number","end_date!":"number","user_ids":["string"],"need_history":"boolean","current_group_only":"boolean","user_id":"string"};
const t36: FieldType = {"employee_type!":"string","ignore_invalid_users":"boolean","include_terminated_user":"boolean"};
const t37: FieldType = {"user_ids!":["string"],"check_date_from!":"number","check_date_to!":"number","need_overtime_result":"boolean"};
const t38: FieldType = {"user_id!":"string","remedy_date!":"number","punch_no!":"number","work_type!":"number","remedy_time!":"string","reason!":"string","time":"string"};
const t39: FieldType = {"user_ids!":["string"],"check_time_from!":"string","check_time_to!":"string","check_date_type":"string","status":"number"};
const t40: FieldType = {"user_id!":"string","remedy_date!":"number"};
const t41: FieldType = {"field_name!":"string","operator":"string","value":["string"]};
const t42: FieldType = {"condition_type":"number","conditions":[t41],"conjunction":"string"};
const t43: FieldType = {"conditions":[t41],"conjunction":"string","other_perm":"number","condition_groups":[t42],"display_rec_rule_version":"number"};
const t44: FieldType = {"conditions":[t41],"conjunction":"string"};
const t45: FieldType = {"table_perm!":"number","table_name":"string","table_id":"string","rec_rule":t43,"other_rec_rule":t44,"field_perm":"object","allow_add_record":"boolean","allow_delete_record":"boolean","view_perm":"number","view_rules":"object","field_action_rules":"object"};
const t46: FieldType = {"block_id!":"string","block_perm!":"number"};
const t47: FieldType = {"role_name!":"string","table_roles!":[t45],"block_roles":[t46],"base_rule":"object"};
const t48: FieldType = {"name":"string","folder_token":"string","without_content":"boolean","time_zone":"string"};
const t49: FieldType = {"customized_config":"boolean","source_app_token":"string","copy_types":["string"],"api_type":"string"};
const t50: FieldType = {"name":"string","folder_token":"string","time_zone":"string"};
const t51: FieldType = {"name":"string","is_advanced":"boolean"};
const t52: FieldType = {"name!":"string"};
const t53: FieldType = {"page_size":"number","page_token":"string","with_share_config":"boolean"};
const t54: FieldType = {"type":"string","id!":"string"};
const t55: FieldType = {"member_list!":[t54]};
const t56: FieldType = {"name":"string","id":"string","color":"number"};
const t57: FieldType = {"type!":"string","value!":"string"};
const t58: FieldType = {"type!":"string","options":[t57]};
const t59: FieldType = {"input_type!":"string"};
const t60: FieldType = {"manual":"boolean","scan":"boolean"};
const t61: FieldType = {"symbol":"string"};
const t62: FieldType = {"currency_code":"string","formatter":"string","range_customize":"boolean","min":"number","max":"number","date_formatter":"string","rating":t61};
const t63: FieldType = {"data_type!":"number","ui_property":t62,"ui_type":"string"};
const t64: FieldType = {"field_id!":"string","operator!":"string","value":"string"};
const t65: FieldType = {"conjunction!":"string","conditions!":[t64]};
const t66: FieldType = {"target_table":"string","filter_info":t65};
const t67: FieldType = {"options":[t56],"formatter":"string","date_formatter":"string","auto_fill":"boolean","multiple":"boolean","table_id":"string","table_name":"string","back_field_name":"string","auto_serial":t58,"location":t59,"formula_expression":"string","allowed_edit_modes":t60,"min":"number","max":"number","range_customize":"boolean","currency_code":"string","rating":t61,"type":t63,"filter_info":t66};
const t68: FieldType = {"disable_sync":"boolean","text":"string"};
const t69: FieldType = {"field_name!":"string","type!":"number","ui_type":"string","property":t67,"description":t68};
const t70: FieldType = {"name":"string","default_view_name":"string","fields":[t69]};
const t71: FieldType = {"table":t70};
const t72: FieldType = {"name":"string"};
const t73: FieldType = {"client_token":"string"};
const t74: FieldType = {"field_name!":"string","type!":"number","property":t67,"description":t68,"is_primary":"boolean","field_id":"string","ui_type":"string","is_hidden":"boolean"};
const t75: FieldType = {"view_id":"string","text_field_as_array":"boolean","page_size":"number","page_token":"string"};
const t76: FieldType = {"field_name!":"string","type!":"number","property":t67,"description":t68,"is_primary":"boolean","ui_type":"string","is_hidden":"boolean"};
const t77: FieldType = {"name":"string","description":"string","shared":"boolean","shared_limit":"string","submit_limit_once":"boolean"};
const t78: FieldType = {"form_name!":"string","display_mode!":"string"};
const t79: FieldType = {"segment_type!":"string","text!":"string","link":"string"};
const t80: FieldType = {"pre_field_id":"string","title":"string","description":"string","required":"boolean","visible":"boolean","rich_description":[t79]};
const t81: FieldType = {"user_id_type":"string","client_token":"string","ignore_consistency_check":"boolean"};
const t82: FieldType = {"id":"string","name":"string","en_name":"string","email":"string","avatar_url":"string"};
const t83: FieldType = {"fields!":"object","created_by":t82,"created_time":"number","last_modified_by":t82,"last_modified_time":"number","shared_url":"string","record_url":"string"};
const t84: FieldType = {"records!":[t83]};
const t85: FieldType = {"ignore_consistency_check":"boolean"};
const t86: FieldType = {"records!":["string"]};
const t87: FieldType = {"record_ids!":["string"],"user_id_type":"string","with_shared_url":"boolean","automatic_fields":"boolean"};
const t88: FieldType = {"user_id_type":"string","ignore_consistency_check":"boolean","client_token":"string"};
const t89: FieldType = {"fields!":"object","record_id":"string","created_by":t82,"created_time":"number","last_modified_by":t82,"last_modified_time":"number","shared_url":"string","record_url":"string"};
const t90: FieldType = {"records!":[t89]};
const t91: FieldType = {"user_id_type":"string","page_token":"string","page_size":"number"};
const t92: FieldType = {"field_name":"string","desc":"boolean"};
const t93: FieldType = {"field_name!":"string","operator!":"string","value":["string"]};
const t94: FieldType = {"conjunction!":"string","conditions":[t93]};
const t95: FieldType = {"conjunction!":"string","conditions":[t93],"children":[t94]};
const t96: FieldType = {"view_id":"string","field_names":["string"],"sort":[t92],"filter":t95,"automatic_fields":"boolean"};
const t97: FieldType = {"view_name!":"string","view_type":"string"};
const t98: FieldType = {"page_size":"number","page_token":"string","user_id_type":"string"};
const t99: FieldType = {"field_id":"string"};
const t100: FieldType = {"filter_info":t65,"hidden_fields":["string"],"hierarchy_config":t99};
const t101: FieldType = {"view_name":"string","property":t100};
const t102: FieldType = {"status!":"string"};
const t103: FieldType = {"theme":"string"};
const t104: FieldType = {"ids":["string"]};
const t105: FieldType = {"client_token":"string","user_id_type":"string"};
const t106: FieldType = {"font_weight":"string","font_size":"number","text_color":"string","text_background_color":"string","line_through":"boolean","underline":"boolean","italic":"boolean"};
const t107: FieldType = {"text!":"string","text_style":t106};
const t108: FieldType = {"herf!":"string","text":"string","text_style":t106};
const t109: FieldType = {"user_id!":"string","text_style":t106};
const t110: FieldType = {"doc_url!":"string","text_style":t106};
const t111: FieldType = {"element_type!":"number","text_element":t107,"link_element":t108,"mention_user_element":t109,"mention_doc_element":t110};
const t112: FieldType = {"paragraph_type!":"number","elements":[t111],"indent":"number","list_begin_index":"number","quote":"boolean"};
const t113: FieldType = {"paragraphs":[t112]};
const t114: FieldType = {"text":"string","font_weight":"string","font_size":"number","horizontal_align":"string","vertical_align":"string","text_color":"string","text_background_color":"string","line_through":"boolean","underline":"boolean","italic":"boolean","angle":"number","theme_text_color_code":"number","theme_text_background_color_code":"number","rich_text":t113,"text_color_type":"number","text_background_color_type":"number"};
const t115: FieldType = {"top_left":"number","top_right":"number","bottom_right":"number","bottom_left":"number"};
const t116: FieldType = {"color":"string","blur":"number","offset_x":"number","offset_y":"number","opacity":"number"};
const t117: FieldType = {"x":"number","y":"number"};
const t118: FieldType = {"position":"number","color":"string"};
const t119: FieldType = {"type":"string","handle_positions":[t117],"stops":[t118]};
const t120: FieldType = {"fill_color":"string","fill_opacity":"number","border_style":"string","border_width":"string","border_opacity":"number","h_flip":"boolean","v_flip":"boolean","border_color":"string","theme_fill_color_code":"number","theme_border_color_code":"number","fill_color_type":"number","border_color_type":"number","border_dasharrays":["number"],"border_radius":t115,"shadow":t116,"inner_shadow":t116,"fill_gradient":t119};
const t121: FieldType = {"token!":"string"};
const t122: FieldType = {"start_radial_line_angle!":"number","central_angle!":"number","radius!":"number","sector_ratio":"number"};
const t123: FieldType = {"top_length":"number"};
const t124: FieldType = {"control_point":t117};
const t125: FieldType = {"type!":"string","pie":t122,"circular_ring":t122,"trapezoid":t123,"cube":t124};
const t126: FieldType = {"id":"string","snap_to":"string","position":t117};
const t127: FieldType = {"attached_object":t126,"position":t117,"arrow_style":"string"};
const t128: FieldType = {"data":[t114]};
const t129: FieldType = {"start":t127,"end":t127,"captions":t128,"shape":"string","turning_points":[t117],"caption_auto_direction":"boolean","caption_position":"number","specified_coordinate":"boolean","caption_position_type":"number"};
const t130: FieldType = {"title":"string"};
const t131: FieldType = {"row_sizes":["number"],"col_sizes":["number"],"style":t120,"text":t114};
const t132: FieldType = {"row_span!":"number","col_span!":"number"};
const t133: FieldType = {"row_index!":"number","col_index!":"number","merge_info":t132,"children":["string"],"text":t114,"style":t120};
const t134: FieldType = {"meta!":t131,"title":"string","cells":[t133]};
const t135: FieldType = {"size":"number","type":"string"};
const t136: FieldType = {"type":"string","lines":[t117],"width":"number","color":"string"};
const t137: FieldType = {"svg_code":"string","key":"string","type":"number"};
const t138: FieldType = {"user_id":"string","show_author_info":"boolean"};
const t139: FieldType = {"parent_id!":"string","type":"string","z_index":"number","layout_position":"string","collapsed":"boolean"};
const t140: FieldType = {"layout":"string","type":"string","line_style":"string"};
const t141: FieldType = {"id":"string","type!":"string","parent_id":"string","x":"number","y":"number","angle":"number","height":"number","text":t114,"style":t120,"image":t121,"composite_shape":t125,"connector":t129,"width":"number","section":t130,"table":t134,"locked":"boolean","z_index":"number","lifeline":t135,"paint":t136,"svg":t137,"sticky_note":t138,"mind_map_node":t139,"mind_map_root":t140};
const t142: FieldType = {"nodes":[t141],"overwrite":"boolean"};
const t143: FieldType = {"plant_uml_code!":"string","style_type":"number","syntax_type":"number","diagram_type":"number","overwrite":"boolean","parse_mode":"number","look_type":"number"};
const t144: FieldType = {"page_size":"number","page_token":"string","sync_token":"string"};
const t145: FieldType = {"user_id_type":"string","op_user_id":"string"};
const t146: FieldType = {"idempotency_key":"string","user_id_type":"string"};
const t147: FieldType = {"date":"string","timestamp":"string","timezone":"string"};
const t148: FieldType = {"unique_id!":"string","meeting_no!":"string"};
const t149: FieldType = {"owner_id":"string","join_meeting_permission":"string","password":"string","assign_hosts":["string"],"auto_record":"boolean","open_lobby":"boolean","allow_attendees_start":"boolean"};
const t150: FieldType = {"lang":"string","description":"string"};
const t151: FieldType = {"meeting_type":"string","meeting_id":"string","meeting_no":"string","password":"string","meeting_descriptions":[t150]};
const t152: FieldType = {"vc_type":"string","icon_type":"string","description":"string","meeting_url":"string","live_link":"string","vc_info":t148,"meeting_settings":t149,"third_party_meeting_settings":t151};
const t153: FieldType = {"name":"string","address":"string","latitude":"number","longitude":"number"};
const t154: FieldType = {"minutes":"number"};
const t155: FieldType = {"ui_name":"string","ui_status":"string","app_link":"string"};
const t156: FieldType = {"file_token":"string"};
const t157: FieldType = {"time_type!":"string","duration!":"number"};
const t158: FieldType = {"enable_check_in!":"boolean","check_in_start_time":t157,"check_in_end_time":t157,"need_notify_attendees":"boolean"};
const t159: FieldType = {"summary":"string","description":"string","need_notification":"boolean","start_time!":t147,"end_time!":t147,"vchat":t152,"visibility":"string","attendee_ability":"string","free_busy_status":"string","location":t153,"color":"number","reminders":[t154],"recurrence":"string","schemas":[t155],"attachments":[t156],"event_check_in":t158,"source":"string","description_rich":"string"};
const t160: FieldType = {"need_notification":"string"};
const t161: FieldType = {"need_meeting_settings":"boolean","need_attendee":"boolean","max_attendee_num":"number","user_id_type":"string","op_user_id":"string"};
const t162: FieldType = {"start_time!":"string","end_time!":"string","user_id_type":"string"};
const t163: FieldType = {"file_token":"string","is_deleted":"boolean"};
const t164: FieldType = {"summary":"string","description":"string","need_notification":"boolean","start_time":t147,"end_time":t147,"vchat":t152,"visibility":"string","attendee_ability":"string","free_busy_status":"string","location":t153,"color":"number","reminders":[t154],"recurrence":"string","schemas":[t155],"attachments":[t163],"event_check_in":t158,"source":"string","description_rich":"string"};
const t165: FieldType = {"rsvp_status!":"string"};
const t166: FieldType = {"start_time":t147,"end_time":t147,"user_ids":["string"],"room_ids":["string"],"chat_ids":["string"]};
const t167: FieldType = {"query!":"string","filter":t166};
const t168: FieldType = {"type":"string","user_id":"string","chat_id":"string","room_id":"string","third_party_email":"string"};
const t169: FieldType = {"attendee_ids":["string"],"delete_ids":[t168],"need_notification":"boolean","instance_start_time_admin":"string","is_enable_admin":"boolean"};
const t170: FieldType = {"option_key":"string","others_content":"string"};
const t171: FieldType = {"index_key!":"string","input_content":"string","options":[t170]};
const t172: FieldType = {"type":"string","is_optional":"boolean","user_id":"string","chat_id":"string","room_id":"string","third_party_email":"string","operate_id":"string","resource_customization":[t171],"approval_reason":"string"};
const t173: FieldType = {"attendees":[t172],"need_notification":"boolean","instance_start_time_admin":"string","is_enable_admin":"boolean","add_operator_to_attendee":"boolean"};
const t174: FieldType = {"user_id_type":"string","need_resource_customization":"boolean","page_token":"string","page_size":"number","op_user_id":"string"};
const t175: FieldType = {"time_min!":"string","time_max!":"string","user_ids!":["string"],"include_external_calendar":"boolean","only_busy":"boolean","need_rsvp_status":"boolean"};
const t176: FieldType = {"time_min!":"string","time_max!":"string","user_id":"string","room_id":"string","include_external_calendar":"boolean","only_busy":"boolean","need_rsvp_status":"boolean"};
const t177: FieldType = {"department_ids!":["string"],"department_id_type":"string","user_id_type":"string"};
const t178: FieldType = {"user_id_type":"string","department_id_type":"string","fetch_child":"boolean","page_size":"number","page_token":"string"};
const t179: FieldType = {"user_id_type":"string","department_id_type":"string"};
const t180: FieldType = {"user_id_type":"string","department_id_type":"string","department_id!":"string","page_token":"string","page_size":"number"};
const t181: FieldType = {"user_id_type":"string","department_id_type":"string","page_token":"string","page_size":"number"};
const t182: FieldType = {"query!":"string"};
const t183: FieldType = {"page_size":"number","page_token":"string","name":"string"};
const t184: FieldType = {"user_ids!":["string"]};
const t185: FieldType = {"user_ids!":["string"],"user_id_type":"string","department_id_type":"string"};
const t186: FieldType = {"emails":["string"],"mobiles":["string"],"include_resigned":"boolean"};
const t187: FieldType = {"user_id_type":"string","department_id_type":"string","department_id!":"string","page_size":"number","page_token":"string"};
const t188: FieldType = {"target_tenant_key!":"string","tenant_id":"string"};
const t189: FieldType = {"open_user_ids":["string"],"open_department_ids":["string"],"open_group_ids":["string"]};
const t190: FieldType = {"subjects!":t189,"objects!":t189};
const t191: FieldType = {"page_size":"number","page_token":"string","target_tenant_key!":"string","tenant_id":"string"};
const t192: FieldType = {"page_size":"number","page_token":"string","tenant_id":"string"};
const t193: FieldType = {"target_tenant_key!":"string","target_department_id":"string","target_group_id":"string","is_select_subject":"boolean","page_token":"string","page_size":"number","tenant_id":"string"};
const t194: FieldType = {"employee_id_type":"string","department_id_type":"string","is_admin_role":"boolean","tenant_id":"string"};
const t195: FieldType = {"filter_permission_resource!":"string","admin_role_permission_type":"string"};
const t196: FieldType = {"exactly_match_by_name":"boolean","options":t195};
const t197: FieldType = {"query!":"string","page_request!":t30,"required_fields!":["string"],"filter":t196};
const t198: FieldType = {"contain_resigned_employee":"boolean","options":t195};
const t199: FieldType = {"query!":"string","page_request!":t30,"required_fields!":["string"],"filter":t198};
const t200: FieldType = {"page_size":"number","page_token":"string","revision_id":"number","user_id_type":"string"};
const t201: FieldType = {"revision_id":"number","client_token":"string"};
const t202: FieldType = {"start_index!":"number","end_index!":"number"};
const t203: FieldType = {"revision_id":"number","client_token":"string","user_id_type":"string"};
const t204: FieldType = {"align":"number","done":"boolean","folded":"boolean","language":"number","wrap":"boolean","background_color":"string","indentation_level":"string"};
const t205: FieldType = {"url!":"string"};
const t206: FieldType = {"bold":"boolean","italic":"boolean","strikethrough":"boolean","underline":"boolean","inline_code":"boolean","background_color":"number","text_color":"number","link":t205,"comment_ids":["string"]};
const t207: FieldType = {"content!":"string","text_element_style":t206};
const t208: FieldType = {"user_id!":"string","text_element_style":t206};
const t209: FieldType = {"token!":"string","obj_type!":"number","url":"string","title":"string","text_element_style":t206,"fallback_type":"string"};
const t210: FieldType = {"create_user_id!":"string","is_whole_day":"boolean","expire_time!":"string","notify_time!":"string","text_element_style":t206};
const t211: FieldType = {"file_token":"string","source_block_id":"string","text_element_style":t206};
const t212: FieldType = {"block_id!":"string","text_element_style":t206};
const t213: FieldType = {"title":"string","url!":"string","url_type!":"string","text_element_style":t206};
const t214: FieldType = {"text_run":t207,"mention_user":t208,"mention_doc":t209,"reminder":t210,"file":t211,"inline_block":t212,"equation":t207,"link_preview":t213};
const t215: FieldType = {"style":t204,"elements!":[t214]};
const t216: FieldType = {"view_type":"number"};
const t217: FieldType = {"background_color":"number","border_color":"number","text_color":"number"};
const t218: FieldType = {"chat_id!":"string","align":"number"};
const t219: FieldType = {"column_size!":"number"};
const t220: FieldType = {"iframe_type":"number","url!":"string"};
const t221: FieldType = {"component!":t220};
const t222: FieldType = {"content":"string"};
const t223: FieldType = {"align":"number","caption":t222,"scale":"number"};
const t224: FieldType = {"component_id":"string","component_type_id!":"string","record":"string"};
const t225: FieldType = {"row_size":"number","column_size":"number"};
const t226: FieldType = {"row_span":"number","col_span":"number"};
const t227: FieldType = {"row_size!":"number","column_size!":"number","column_width":["number"],"merge_info":[t226],"header_row":"boolean","header_column":"boolean"};
const t228: FieldType = {"property!":t227};
const t229: FieldType = {"folded":"boolean"};
const t230: FieldType = {"objective_id":"string","kr_ids":["string"]};
const t231: FieldType = {"okr_id":"string","objectives":[t230]};
const t232: FieldType = {"wiki_token":"string"};
const t233: FieldType = {"align":"number","width":"number","height":"number"};
const t234: FieldType = {"url!":"string","url_type!":"string"};
const t235: FieldType = {"elements":[t214],"align":"number"};
const t236: FieldType = {"source_document_id":"string","source_block_id":"string"};
const t237: FieldType = {"wiki_token!":"string"};
const t238: FieldType = {"token":"string","minutes_id!":"string"};
const t239: FieldType = {"block_type!":"number","text":t215,"heading1":t215,"heading2":t215,"heading3":t215,"heading4":t215,"heading5":t215,"heading6":t215,"heading7":t215,"heading8":t215,"heading9":t215,"bullet":t215,"ordered":t215,"code":t215,"quote":t215,"equation":t215,"todo":t215,"bitable":t216,"callout":t217,"chat_card":t218,"divider":"object","file":t216,"grid":t219,"iframe":t221,"image":t223,"isv":"object","add_ons":t224,"sheet":t225,"table":t228,"quote_container":"object","task":t229,"okr":t231,"comment_ids":["string"],"wiki_catalog":t232,"board":t233,"link_preview":t234,"source_synced":t235,"reference_synced":t236,"sub_page_list":t237,"ai_template":"object","vc_tabs":"object","vc_summary_tab":"object","vc_transcript_tab":"object","minutes":t238};
const t240: FieldType = {"children":[t239],"index":"number"};
const t241: FieldType = {"folder_token":"string","title":"string"};
const t242: FieldType = {"lang":"number"};
const t243: FieldType = {"document_revision_id":"number","client_token":"string","user_id_type":"string"};
const t244: FieldType = {"create_user_id!":"string","is_notify":"boolean","is_whole_day":"boolean","expire_time!":"string","notify_time!":"string","text_element_style":t206};
const t245: FieldType = {"text_run":t207,"mention_user":t208,"mention_doc":t209,"reminder":t244,"file":t211,"undefined":"object","inline_block":t212,"equation":t207,"link_preview":t213};
const t246: FieldType = {"elements!":[t245]};
const t247: FieldType = {"align":"number","done":"boolean","folded":"boolean","language":"number","wrap":"boolean","background_color":"string","indentation_level":"string","sequence":"string"};
const t248: FieldType = {"style!":t247,"fields!":["number"]};
const t249: FieldType = {"column_width":"number","column_index":"number","header_row":"boolean","header_column":"boolean"};
const t250: FieldType = {"row_index!":"number"};
const t251: FieldType = {"column_index!":"number"};
const t252: FieldType = {"row_start_index!":"number","row_end_index!":"number"};
const t253: FieldType = {"column_start_index!":"number","column_end_index!":"number"};
const t254: FieldType = {"row_start_index!":"number","row_end_index!":"number","column_start_index!":"number","column_end_index!":"number"};
const t255: FieldType = {"row_index!":"number","column_index!":"number"};
const t256: FieldType = {"width_ratios!":["number"]};
const t257: FieldType = {"token!":"string","width":"number","height":"number","align":"number","caption":t222,"scale":"number"};
const t258: FieldType = {"elements!":[t245],"style!":t247,"fields!":["number"]};
const t259: FieldType = {"task_id":"string","folded":"boolean"};
const t260: FieldType = {"update_text_elements":t246,"update_text_style":t248,"update_table_property":t249,"insert_table_row":t250,"insert_table_column":t251,"delete_table_rows":t252,"delete_table_columns":t253,"merge_table_cells":t254,"unmerge_table_cells":t255,"insert_grid_column":t251,"delete_grid_column":t251,"update_grid_column_width_ratio":t256,"replace_image":t257,"replace_file":t121,"block_id":"string","update_text":t258,"update_task":t259};
const t261: FieldType = {"requests!":[t260]};
const t262: FieldType = {"document_revision_id":"number","user_id_type":"string"};
const t263: FieldType = {"page_size":"number","page_token":"string","document_revision_id":"number","user_id_type":"string"};
const t264: FieldType = {"document_revision_id":"number","client_token":"string"};
const t265: FieldType = {"document_revision_id":"number","page_token":"string","page_size":"number","with_descendants":"boolean","user_id_type":"string"};
const t266: FieldType = {"width_ratio":"number"};
const t267: FieldType = {"block_id":"string","children":["string"],"block_type!":"number","text":t215,"heading1":t215,"heading2":t215,"heading3":t215,"heading4":t215,"heading5":t215,"heading6":t215,"heading7":t215,"heading8":t215,"heading9":t215,"bullet":t215,"ordered":t215,"code":t215,"quote":t215,"equation":t215,"todo":t215,"bitable":t216,"callout":t217,"chat_card":t218,"divider":"object","file":t216,"grid":t219,"grid_column":t266,"iframe":t221,"image":t223,"isv":"object","add_ons":t224,"sheet":t225,"table":t228,"table_cell":"object","view":"object","quote_container":"object","task":t229,"okr":t231,"comment_ids":["string"],"wiki_catalog":t232,"board":t233,"link_preview":t234,"source_synced":t235,"reference_synced":t236,"sub_page_list":t237,"ai_template":"object","vc_tabs":"object","vc_summary_tab":"object","vc_transcript_tab":"object","minutes":t238};
const t268: FieldType = {"children_id!":["string"],"index":"number","descendants!":[t267]};
const t269: FieldType = {"file_extension!":"string","token!":"string","type!":"string","sub_id":"string","only_schema":"boolean"};
const t270: FieldType = {"name!":"string","type":"string","folder_token!":"string","extra":[t17]};
const t271: FieldType = {"name!":"string","folder_token!":"string"};
const t272: FieldType = {"type!":"string","async":"boolean"};
const t273: FieldType = {"version":"string"};
const t274: FieldType = {"page_size":"number","page_token":"string","folder_token":"string","order_by":"string","direction":"string","option":"string","user_id_type":"string"};
const t275: FieldType = {"type":"string","folder_token":"string"};
const t276: FieldType = {"task_id!":"string"};
const t277: FieldType = {"file_name!":"string","parent_type!":"string","parent_node!":"string","size!":"number","checksum":"string","file!":"unknown","file_token":"string"};
const t278: FieldType = {"upload_id!":"string","block_num!":"number"};
const t279: FieldType = {"upload_id!":"string","seq!":"number","size!":"number","checksum":"string","file!":"unknown"};
const t280: FieldType = {"file_name!":"string","parent_type!":"string","parent_node!":"string","size!":"number","file_token":"string"};
const t281: FieldType = {"file_type!":"string","user_id_type":"string"};
const t282: FieldType = {"comment_ids!":["string"],"need_reaction":"boolean","need_relation":"boolean"};
const t283: FieldType = {"text!":"string"};
const t284: FieldType = {"user_id!":"string"};
const t285: FieldType = {"type!":"string","text_run":t283,"docs_link":t205,"person":t284};
const t286: FieldType = {"elements!":[t285]};
const t287: FieldType = {"reaction_key!":"string","count!":"number","ahead_users":["string"]};
const t288: FieldType = {"content!":t286,"reactions":[t287]};
const t289: FieldType = {"replies!":[t288]};
const t290: FieldType = {"reply_list":t289};
const t291: FieldType = {"file_type!":"string","is_whole":"boolean","is_solved":"boolean","page_token":"string","page_size":"number","user_id_type":"string","need_reaction":"boolean","need_relation":"boolean"};
const t292: FieldType = {"file_type!":"string"};
const t293: FieldType = {"is_solved!":"boolean"};
const t294: FieldType = {"content!":t286,"extra":"string"};
const t295: FieldType = {"page_size":"number","page_token":"string","file_type!":"string","need_reaction":"boolean","user_id_type":"string"};
const t296: FieldType = {"mount_type!":"number","mount_key!":"string"};
const t297: FieldType = {"file_extension!":"string","file_token!":"string","type!":"string","file_name":"string","point!":t296,"token":"string"};
const t298: FieldType = {"extra":"string"};
const t299: FieldType = {"file_name!":"string","parent_type!":"string","parent_node!":"string","size!":"number","checksum":"string","extra":"string","file!":"unknown"};
const t300: FieldType = {"file_name!":"string","parent_type!":"string","size!":"number","parent_node":"string","extra":"string"};
const t301: FieldType = {"doc_token!":"string","doc_type!":"string"};
const t302: FieldType = {"request_docs!":[t301],"with_url":"boolean"};
const t303: FieldType = {"type!":"string","need_notification":"boolean"};
const t304: FieldType = {"member_type":"string","member_id":"string","perm":"string","perm_type":"string","type":"string"};
const t305: FieldType = {"type!":"string","member_type!":"string"};
const t306: FieldType = {"type":"string","perm_type":"string"};
const t307: FieldType = {"type!":"string","fields":"string","perm_type":"string"};
const t308: FieldType = {"type!":"string","need_notification":"boolean","remove_old_owner":"boolean","stay_put":"boolean","old_owner_perm":"string"};
const t309: FieldType = {"member_type":"string","member_id":"string"};
const t310: FieldType = {"need_notification":"boolean","type!":"string"};
const t311: FieldType = {"member_type":"string","perm":"string","perm_type":"string","type":"string"};
const t312: FieldType = {"type!":"string"};
const t313: FieldType = {"external_access_entity":"string","link_share_entity":"string"};
const t314: FieldType = {"external_access_entity":"string","security_entity":"string","comment_entity":"string","share_entity":"string","manage_collaborator_entity":"string","link_share_entity":"string","copy_entity":"string","perm_type":t313};
const t315: FieldType = {"msg_type!":"string","content!":"string","receiver_id!":"string","receive_type":"string"};
const t316: FieldType = {"lang":"string","order_by":"number","asc":"boolean"};
const t317: FieldType = {"category_id":"string","status":"string","search":"string","page_token":"string","page_size":"number"};
const t318: FieldType = {"query!":"string","base64":"string","page_token":"string","page_size":"number"};
const t319: FieldType = {"id":"string","score":"number"};
const t320: FieldType = {"event_id!":"string","faqs":[t319]};
const t321: FieldType = {"ticket_id":"string","agent_id":"string","closed_by_id":"string","type":"number","channel":"number","solved":"number","score":"number","status_list":["number"],"guest_name":"string","guest_id":"string","tags":["string"],"page":"number","page_size":"number","create_time_start":"number","create_time_end":"number","update_time_start":"number","update_time_end":"number"};
const t322: FieldType = {"human_service":"boolean","appointed_agents":["string"],"open_id!":"string","customized_info":"string"};
const t323: FieldType = {"msg_type!":"string","content!":"string"};
const t324: FieldType = {"time_start":"number","time_end":"number","page":"number","page_size":"number"};
const t325: FieldType = {"user_id_type":"string","options":["string"]};
const t326: FieldType = {"page_size":"number","page_token":"string","application_id":"string","interview_id":"string","start_time":"string","end_time":"string","job_level_id_type":"string","user_id_type":"string"};
const t327: FieldType = {"user_id_type":"string","department_id_type":"string","job_level_id_type":"string","job_family_id_type":"string"};
const t328: FieldType = {"update_start_time":"string","update_end_time":"string","page_size":"number","page_token":"string","user_id_type":"string","department_id_type":"string","job_level_id_type":"string","job_family_id_type":"string","recruiter_id_list":["string"],"hiring_manager_id_list":["string"],"assistant_id_list":["string"],"department_id":"string","with_sub_department":"boolean"};
const t329: FieldType = {"page_token":"string","page_size":"number","job_id":"string","create_time_begin":"string","create_time_end":"string","update_time_begin":"string","update_time_end":"string","user_id_type":"string","department_id_type":"string","job_level_id_type":"string","job_family_id_type":"string","employee_type_id_type":"string"};
const t330: FieldType = {"page_token":"string","page_size":"number","talent_id!":"string","user_id_type":"string","employee_type_id_type":"string"};
const t331: FieldType = {"keyword":"string","update_start_time":"string","update_end_time":"string","page_size":"number","sort_by":"number","page_token":"string","user_id_type":"string","query_option":"string"};
const t332: FieldType = {"user_id_type":"string","set_bot_manager":"boolean","uuid":"string"};
const t333: FieldType = {"zh_cn":"string","en_us":"string","ja_jp":"string"};
const t334: FieldType = {"status":"boolean","screenshot_has_permission_setting":"string","download_has_permission_setting":"string","message_has_permission_setting":"string"};
const t335: FieldType = {"avatar":"string","name":"string","description":"string","i18n_names":t333,"owner_id":"string","user_id_list":["string"],"bot_id_list":["string"],"group_message_type":"string","chat_mode":"string","chat_type":"string","external":"boolean","join_message_visibility":"string","leave_message_visibility":"string","membership_approval":"string","labels":["string"],"toolkit_ids":["string"],"restricted_mode_setting":t334,"urgent_setting":"string","video_conference_setting":"string","edit_permission":"string","chat_tags":["string"],"pin_manage_setting":"string","hide_member_count_setting":"string"};
const t336: FieldType = {"validity_period":"string"};
const t337: FieldType = {"user_id_type":"string","sort_type":"string","page_token":"string","page_size":"number","types":"string"};
const t338: FieldType = {"user_id_type":"string","query":"string","page_token":"string","page_size":"number"};
const t339: FieldType = {"avatar":"string","name":"string","description":"string","i18n_names":t333,"add_member_permission":"string","share_card_permission":"string","at_all_permission":"string","edit_permission":"string","owner_id":"string","join_message_visibility":"string","leave_message_visibility":"string","membership_approval":"string","labels":["string"],"toolkit_ids":["string"],"restricted_mode_setting":t334,"chat_type":"string","group_message_type":"string","urgent_setting":"string","video_conference_setting":"string","pin_manage_setting":"string","hide_member_count_setting":"string"};
const t340: FieldType = {"member_id_type":"string"};
const t341: FieldType = {"manager_ids":["string"]};
const t342: FieldType = {"member_id_type":"string","succeed_type":"number"};
const t343: FieldType = {"id_list":["string"]};
const t344: FieldType = {"member_id_type":"string","page_size":"number","page_token":"string","check_security_conf":"boolean"};
const t345: FieldType = {"common_url":"string","ios_url":"string","android_url":"string","pc_url":"string","web_url":"string"};
const t346: FieldType = {"action_type!":"string","redirect_link":t345,"image_key":"string","name!":"string","i18n_names":t333};
const t347: FieldType = {"action_type":"string","redirect_link":t345,"image_key":"string","name":"string","i18n_names":t333};
const t348: FieldType = {"chat_menu_item":t347};
const t349: FieldType = {"chat_menu_item!":t346,"children":[t348]};
const t350: FieldType = {"chat_menu_top_levels!":[t349]};
const t351: FieldType = {"menu_tree!":t350};
const t352: FieldType = {"chat_menu_top_level_ids!":["string"]};
const t353: FieldType = {"user_id_type":"string","page_size":"number","page_token":"string"};
const t354: FieldType = {"moderation_setting":"string","moderator_added_list":["string"],"moderator_removed_list":["string"]};
const t355: FieldType = {"action_type":"string","message_id":"string"};
const t356: FieldType = {"chat_top_notice!":[t355]};
const t357: FieldType = {"file_type!":"string","file_name!":"string","duration":"number","file!":"unknown"};
const t358: FieldType = {"image_type!":"string","image!":"unknown"};
const t359: FieldType = {"receive_id_type!":"string"};
const t360: FieldType = {"receive_id!":"string","msg_type!":"string","content!":"string","uuid":"string"};
const t361: FieldType = {"receive_id_type!":"string","uuid":"string"};
const t362: FieldType = {"receive_id!":"string"};
const t363: FieldType = {"user_id_type":"string","card_msg_content_type":"string","with_sender_name":"boolean"};
const t364: FieldType = {"container_id_type!":"string","container_id!":"string","start_time":"string","end_time":"string","sort_type":"string","page_size":"number","page_token":"string","card_msg_content_type":"string","only_thread_root_messages":"boolean","with_sender_name":"boolean"};
const t365: FieldType = {"receive_id!":"string","message_id_list!":["string"]};
const t366: FieldType = {"content!":"string"};
const t367: FieldType = {"user_id_type!":"string","page_size":"number","page_token":"string"};
const t368: FieldType = {"content!":"string","msg_type!":"string","reply_in_thread":"boolean","uuid":"string"};
const t369: FieldType = {"start_time":"string","end_time":"string"};
const t370: FieldType = {"from_ids":["string"],"chat_ids":["string"],"time_range":t369,"include_attachment_types":["string"],"from_types":["string"],"at_chatter_ids":["string"],"chat_type":"string","is_at_me":"boolean","exclude_from_types":["string"]};
const t371: FieldType = {"query":"string","filter":t370};
const t372: FieldType = {"user_id_type!":"string"};
const t373: FieldType = {"user_id_list!":["string"]};
const t374: FieldType = {"message_id":"string","page_token":"string"};
const t375: FieldType = {"queries!":[t374],"page_size_per_message":"number","reaction_type":"string"};
const t376: FieldType = {"emoji_type!":"string"};
const t377: FieldType = {"reaction_type!":t376};
const t378: FieldType = {"reaction_type":"string","page_token":"string","page_size":"number","user_id_type":"string"};
const t379: FieldType = {"message_id!":"string"};
const t380: FieldType = {"chat_id!":"string","start_time":"string","end_time":"string","page_size":"number","page_token":"string"};
const t381: FieldType = {"page_size":"number","page_token":"string","repo_id":"string"};
const t382: FieldType = {"repo_id":"string","user_id_type":"string"};
const t383: FieldType = {"allow_highlight!":"boolean","allow_search!":"boolean"};
const t384: FieldType = {"key!":"string","display_status!":t383};
const t385: FieldType = {"id!":"string","title":"string"};
const t386: FieldType = {"id!":"string"};
const t387: FieldType = {"title":"string","url":"string"};
const t388: FieldType = {"id":"string"};
const t389: FieldType = {"id!":"string","father_id":"string"};
const t390: FieldType = {"users":[t385],"chats":[t386],"docs":[t387],"oncalls":[t386],"links":[t387],"abbreviations":[t388],"classifications":[t389],"images":[t121]};
const t391: FieldType = {"provider!":"string","outer_id!":"string"};
const t392: FieldType = {"language!":"number","description":"string","rich_text":"string"};
const t393: FieldType = {"id":"string","main_keys!":[t384],"full_names":[t384],"aliases":[t384],"description":"string","related_meta":t390,"outer_info":t391,"rich_text":"string","i18n_descs":[t392]};
const t394: FieldType = {"id":"string","main_keys!":[t384],"full_names":[t384],"aliases":[t384],"description":"string","related_meta":t390,"rich_text":"string","i18n_descs":[t392]};
const t395: FieldType = {"main_keys!":[t384],"full_names":[t384],"aliases":[t384],"description":"string","related_meta":t390,"outer_info":t391,"rich_text":"string","i18n_descs":[t392]};
const t396: FieldType = {"provider":"string","outer_id":"string"};
const t397: FieldType = {"provider":"string","outer_id":"string","user_id_type":"string"};
const t398: FieldType = {"page_size":"number","page_token":"string","provider":"string","repo_id":"string","user_id_type":"string"};
const t399: FieldType = {"repo_id":"string"};
const t400: FieldType = {"word!":"string"};
const t401: FieldType = {"page_size":"number","page_token":"string","repo_id":"string","user_id_type":"string"};
const t402: FieldType = {"include":["string"],"exclude":["string"]};
const t403: FieldType = {"query":"string","classification_filter":t402,"sources":["number"],"creators":["string"]};
const t404: FieldType = {"from":["string"],"to":["string"],"cc":["string"],"bcc":["string"],"subject":"string","folder":["string"],"label":["string"],"has_attachment":"boolean","is_unread":"boolean","create_time":t369};
const t405: FieldType = {"query":"string","filter":t404};
const t406: FieldType = {"raw":"string"};
const t407: FieldType = {"format":"string"};
const t408: FieldType = {"send_time":"string"};
const t409: FieldType = {"raw!":"string"};
const t410: FieldType = {"name!":"string","parent_folder_id!":"string"};
const t411: FieldType = {"folder_type":"number"};
const t412: FieldType = {"name!":"string","background_color":"string"};
const t413: FieldType = {"label!":t412};
const t414: FieldType = {"format":"string","message_ids":["string"]};
const t415: FieldType = {"message_ids":["string"],"add_label_ids":["string"],"remove_label_ids":["string"],"add_folder":"string"};
const t416: FieldType = {"message_ids":["string"]};
const t417: FieldType = {"page_size!":"number","page_token":"string","folder_id":"string","only_unread":"boolean","label_id":"string"};
const t418: FieldType = {"mail_address!":"string","name":"string"};
const t419: FieldType = {"body!":"string","filename!":"string","is_inline":"boolean","cid":"string"};
const t420: FieldType = {"subject":"string","to":[t418],"raw":"string","cc":[t418],"bcc":[t418],"body_html":"string","body_plain_text":"string","attachments":[t419],"dedupe_key":"string","head_from":t72};
const t421: FieldType = {"attachment_ids!":["string"]};
const t422: FieldType = {"type!":"number","operator":"number","input":"string"};
const t423: FieldType = {"match_type!":"number","items!":[t422]};
const t424: FieldType = {"type!":"number","input":"string"};
const t425: FieldType = {"items!":[t424]};
const t426: FieldType = {"condition!":t423,"action!":t425,"ignore_the_rest_of_rules!":"boolean","name!":"string","is_enable!":"boolean"};
const t427: FieldType = {"rule_ids!":["string"]};
const t428: FieldType = {"filename":"string","id":"string","attachment_type":"number","is_inline":"boolean","cid":"string"};
const t429: FieldType = {"name!":"string","subject":"string","template_content":"string","is_plain_text_mode":"boolean","tos":[t418],"ccs":[t418],"bccs":[t418],"attachments":[t428]};
const t430: FieldType = {"template!":t429};
const t431: FieldType = {"format":"string","include_spam_trash":"boolean"};
const t432: FieldType = {"languages!":["string"],"fields!":["string"],"limit":"number","offset":"number","return_count":"boolean","page_token":"string"};
const t433: FieldType = {"string_value":"string","bool_value":"boolean","int_value":"string","string_list_value":["string"],"int_list_value":["string"]};
const t434: FieldType = {"field!":"string","operator!":"string","value!":t433};
const t435: FieldType = {"logic!":"string","expressions":[t434]};
const t436: FieldType = {"tenant_id":"string"};
const t437: FieldType = {"filter":t435,"common":t436};
const t438: FieldType = {"owner_ids":["string"],"participant_ids":["string"],"create_time":t369};
const t439: FieldType = {"query":"string","filter":t438,"sorter":"string"};
const t440: FieldType = {"event_type":"string"};
const t441: FieldType = {"need_speaker":"boolean","need_timestamp":"boolean","file_format":"string"};
const t442: FieldType = {"page_token":"string","page_size":"number"};
const t443: FieldType = {"type":"string","indentLevel":"number","number":"number"};
const t444: FieldType = {"list":t443};
const t445: FieldType = {"red":"number","green":"number","blue":"number","alpha":"number"};
const t446: FieldType = {"url":"string"};
const t447: FieldType = {"bold":"boolean","strikeThrough":"boolean","backColor":t445,"textColor":t445,"link":t446};
const t448: FieldType = {"text":"string","style":t447};
const t449: FieldType = {"url":"string","title":"string"};
const t450: FieldType = {"openId":"string"};
const t451: FieldType = {"type":"string","textRun":t448,"docsLink":t449,"person":t450};
const t452: FieldType = {"style":t444,"elements":[t451]};
const t453: FieldType = {"fileToken":"string","src":"string","width":"number","height":"number"};
const t454: FieldType = {"imageList":[t453]};
const t455: FieldType = {"type":"string","paragraph":t452,"gallery":t454};
const t456: FieldType = {"blocks":[t455]};
const t457: FieldType = {"percent":"number","status":"number"};
const t458: FieldType = {"source_title!":"string","source_url!":"string","target_id!":"string","target_type!":"number","content!":t456,"source_url_pc":"string","source_url_mobile":"string","progress_rate":t457};
const t459: FieldType = {"page_size":"number","page_token":"string","owner_type":"string"};
const t460: FieldType = {"user_id!":"string","user_id_type":"string","page_size":"number","page_token":"string"};
const t461: FieldType = {"list_type":"string","indent_level":"number","number":"number"};
const t462: FieldType = {"list":t461};
const t463: FieldType = {"bold":"boolean","strike_through":"boolean","back_color":t445,"text_color":t445,"link":t446};
const t464: FieldType = {"text":"string","style":t463};
const t465: FieldType = {"user_id":"string"};
const t466: FieldType = {"paragraph_element_type":"string","text_run":t464,"docs_link":t449,"mention":t465};
const t467: FieldType = {"style":t462,"elements":[t466]};
const t468: FieldType = {"file_token":"string","src":"string","width":"number","height":"number"};
const t469: FieldType = {"images":[t468]};
const t470: FieldType = {"block_element_type":"string","paragraph":t467,"gallery":t469};
const t471: FieldType = {"blocks":[t470]};
const t472: FieldType = {"content":t471,"notes":t471,"deadline":"string","weight":"number","category_id":"string","score":"number"};
const t473: FieldType = {"page_size":"number","page_token":"string","user_id_type":"string","department_id_type":"string"};
const t474: FieldType = {"unit_type!":"number","unit_value!":"string"};
const t475: FieldType = {"current_value_calculate_type":"number","status_calculate_type":"number","start_value":"number","target_value":"number","current_value":"number","unit":t474,"indicator_status":"number"};
const t476: FieldType = {"content":t471,"score":"number","deadline":"string"};
const t477: FieldType = {"content":t471,"score":"number","notes":t471,"deadline":"string","category_id":"string"};
const t478: FieldType = {"to_entity_type!":"number","to_entity_id!":"string"};
const t479: FieldType = {"page_size":"number","page_token":"string","align_type":"string","user_id_type":"string","department_id_type":"string"};
const t480: FieldType = {"content":t471,"deadline":"string","score":"number"};
const t481: FieldType = {"start":"number","end":"number"};
const t482: FieldType = {"creator_ids":["string"],"doc_types":["string"],"folder_tokens":["string"],"only_title":"boolean","open_time":t481,"sort_type":"string","create_time":t481,"chat_ids":["string"],"sharer_ids":["string"],"only_comment":"boolean","my_edit_time":t481,"my_comment_time":t481,"original_creator_ids":["string"]};
const t483: FieldType = {"creator_ids":["string"],"doc_types":["string"],"space_ids":["string"],"only_title":"boolean","open_time":t481,"sort_type":"string","create_time":t481,"chat_ids":["string"],"sharer_ids":["string"],"only_comment":"boolean","my_edit_time":t481,"my_comment_time":t481,"original_creator_ids":["string"]};
const t484: FieldType = {"query!":"string","doc_filter":t482,"wiki_filter":t483,"page_token":"string","page_size":"number"};
const t485: FieldType = {"query!":"string","from_ids":["string"],"chat_ids":["string"],"message_type":"string","at_chatter_ids":["string"],"from_type":"string","chat_type":"string","start_time":"string","end_time":"string"};
const t486: FieldType = {"api_keys":["string"],"start_time":"number","end_time":"number","app_id":"string","page_size":"number","page_token":"string"};
const t487: FieldType = {"title":"string","folder_token":"string","without_mount":"boolean"};
const t488: FieldType = {"range!":"string","match_case":"boolean","match_entire_cell":"boolean","search_by_regex":"boolean","include_formulas":"boolean"};
const t489: FieldType = {"find_condition!":t488,"find!":"string"};
const t490: FieldType = {"filter_type!":"string","compare_type":"string","expected":["string"]};
const t491: FieldType = {"range!":"string","col!":"string","condition!":t490};
const t492: FieldType = {"col!":"string","condition!":t490};
const t493: FieldType = {"float_image_id":"string","float_image_token":"string","range":"string","width":"number","height":"number","offset_x":"number","offset_y":"number"};
const t494: FieldType = {"float_image_token":"string","range":"string","width":"number","height":"number","offset_x":"number","offset_y":"number"};
const t495: FieldType = {"name!":"string","app_type!":"string","description":"string","icon_url":"string","source_agent":"string"};
const t496: FieldType = {"page_size":"number","page_token":"string","app_type":"string","keyword":"string","scope":"string","ownership":"string"};
const t497: FieldType = {"name":"string","description":"string","icon_url":"string"};
const t498: FieldType = {"enabled":"boolean","approvers":["string"]};
const t499: FieldType = {"users":["string"],"departments":["string"],"chats":["string"],"apply_config":t498,"require_login":"boolean","scope!":"string"};
const t500: FieldType = {"env":"string","user_identifier_type":"string"};
const t501: FieldType = {"records!":"string"};
const t502: FieldType = {"page_size":"number","page_token":"string","env":"string"};
const t503: FieldType = {"page_size":"number","page_token":"string","select":"string","filter":"string","order":"string","env":"string","user_identifier_type":"string"};
const t504: FieldType = {"columns":"string","on_conflict":"string","env":"string","user_identifier_type":"string"};
const t505: FieldType = {"content!":"string","reply_to_comment_id":"string","resource_type":"string","resource_id":"string"};
const t506: FieldType = {"page_size":"number","page_token":"string","resource_type":"string","resource_id!":"string","direction":"string","user_id_type":"string"};
const t507: FieldType = {"id!":"string","type":"string","role!":"string","name":"string"};
const t508: FieldType = {"members!":[t507],"client_token":"string"};
const t509: FieldType = {"relative_fire_minute!":"number"};
const t510: FieldType = {"reminders!":[t509]};
const t511: FieldType = {"tasklist_guid!":"string","section_guid":"string"};
const t512: FieldType = {"timestamp":"string","is_all_day":"boolean"};
const t513: FieldType = {"en_us":"string","zh_cn":"string","zh_hk":"string","zh_tw":"string","ja_jp":"string","fr_fr":"string","it_it":"string","de_de":"string","ru_ru":"string","th_th":"string","es_es":"string","ko_kr":"string"};
const t514: FieldType = {"message_id":"string","content":"string"};
const t515: FieldType = {"resource_id":"string","type":"string","source_message":t514,"unavailable_reason":"string"};
const t516: FieldType = {"platform_i18n_name":t513,"href":t449,"refer_resources":[t515]};
const t517: FieldType = {"href":"string","tip":t513};
const t518: FieldType = {"pc":t517,"ios":t517,"android":t517};
const t519: FieldType = {"tasklist_guid":"string","section_guid":"string"};
const t520: FieldType = {"id":"string","type":"string","name":"string"};
const t521: FieldType = {"guid!":"string","number_value":"string","member_value":[t520],"datetime_value":"string","single_select_value":"string","multi_select_value":["string"],"text_value":"string"};
const t522: FieldType = {"token!":"string","block_id!":"string"};
const t523: FieldType = {"summary!":"string","description":"string","due":t512,"origin":t516,"extra":"string","completed_at":"string","members":[t507],"repeat_rule":"string","custom_complete":t518,"tasklists":[t519],"client_token":"string","start":t512,"reminders":[t509],"mode":"number","is_milestone":"boolean","custom_fields":[t521],"docx_source":t522,"positive_reminders":[t509],"agent_task_status":"number","agent_task_progress":"string","text_deliveries":["string"]};
const t524: FieldType = {"page_size":"number","page_token":"string","completed":"boolean","type":"string","user_id_type":"string","agent_task_status":"number"};
const t525: FieldType = {"summary":"string","description":"string","due":t512,"extra":"string","completed_at":"string","repeat_rule":"string","custom_complete":t518,"start":t512,"mode":"number","is_milestone":"boolean","custom_fields":[t521],"positive_reminders":[t509],"agent_task_status":"number","agent_task_progress":"string","text_deliveries":["string"]};
const t526: FieldType = {"task":t525,"update_fields!":["string"]};
const t527: FieldType = {"members!":[t507]};
const t528: FieldType = {"reminder_ids!":["string"]};
const t529: FieldType = {"creator_ids":["string"],"assignee_ids":["string"],"is_completed":"boolean","due_time":t369,"follower_ids":["string"]};
const t530: FieldType = {"query":"string","filter":t529};
const t531: FieldType = {"id":"string","type":"string","role":"string","name":"string"};
const t532: FieldType = {"guid!":"string","number_value":"string","member_value":[t531],"datetime_value":"string","single_select_value":"string","multi_select_value":["string"],"text_value":"string"};
const t533: FieldType = {"summary!":"string","description":"string","due":t512,"origin":t516,"extra":"string","completed_at":"string","members":[t507],"repeat_rule":"string","custom_complete":t518,"tasklists":[t519],"client_token":"string","start":t512,"reminders":[t509],"mode":"number","is_milestone":"boolean","custom_fields":[t532],"docx_source":t522,"agent_task_status":"number","agent_task_progress":"string","text_deliveries":["string"]};
const t534: FieldType = {"members!":[t531]};
const t535: FieldType = {"name!":"string","members":[t531],"archive_tasklist":"boolean"};
const t536: FieldType = {"name":"string","owner":t531,"archive_tasklist":"boolean"};
const t537: FieldType = {"tasklist!":t536,"update_fields!":["string"],"origin_owner_to_role":"string"};
const t538: FieldType = {"page_size":"number","page_token":"string","completed":"boolean","created_from":"string","created_to":"string","user_id_type":"string"};
const t539: FieldType = {"from!":"string","to!":"string"};
const t540: FieldType = {"source_language!":"string","text!":"string","target_language!":"string","glossary":[t539]};
const t541: FieldType = {"department_id_type":"string","target_department_id":"string","page_token":"string","page_size":"number","group_id_type":"string","target_group_id":"string"};
const t542: FieldType = {"target_department_id_type":"string"};
const t543: FieldType = {"target_user_id_type":"string"};
const t544: FieldType = {"meeting_no":"string"};
const t545: FieldType = {"join_type!":"number","join_identify!":t544,"password":"string","call_id":"string"};
const t546: FieldType = {"meeting_id!":"string"};
const t547: FieldType = {"meeting_id!":"string","msg_type!":"string","content!":"string","uuid":"string"};
const t548: FieldType = {"user_id":"string","user_id_type":"string"};
const t549: FieldType = {"with_participants":"boolean","with_meeting_ability":"boolean","user_id_type":"string","query_mode":"number"};
const t550: FieldType = {"id":"string","user_type":"number"};
const t551: FieldType = {"invitees!":[t550]};
const t552: FieldType = {"meeting_no!":"string","start_time!":"string","end_time!":"string","page_token":"string","page_size":"number"};
const t553: FieldType = {"organizer_ids":["string"],"participant_ids":["string"],"open_room_ids":["string"],"start_time":t369};
const t554: FieldType = {"query":"string","meeting_filter":t553};
const t555: FieldType = {"host_user!":t550,"old_host_user":t550};
const t556: FieldType = {"check_field!":"number","check_mode!":"number","check_list!":["string"]};
const t557: FieldType = {"permission!":"number","permission_checkers!":[t556]};
const t558: FieldType = {"nickname":"string","main_address!":"string"};
const t559: FieldType = {"id":"string","user_type!":"number","pstn_sip_info":t558};
const t560: FieldType = {"callee!":t559};
const t561: FieldType = {"user_type":"number","id":"string"};
const t562: FieldType = {"topic":"string","action_permissions":[t557],"meeting_initial_type":"number","meeting_connect":"boolean","call_setting":t560,"auto_record":"boolean","assign_host_list":[t561],"password":"string"};
const t563: FieldType = {"end_time":"string","owner_id":"string","meeting_settings!":t562};
const t564: FieldType = {"page_size":"number","page_token":"string","room_level_id":"string","user_id_type":"string"};
const t565: FieldType = {"custom_room_ids":["string"],"keyword":"string","room_level_id":"string","search_level_name":"boolean","page_size":"number","page_token":"string"};
const t566: FieldType = {"name":"string","description":"string","open_sharing":"string"};
const t567: FieldType = {"lang":"string"};
const t568: FieldType = {"token!":"string","obj_type":"string"};
const t569: FieldType = {"page_size":"number","page_token":"string","space_type":"string"};
const t570: FieldType = {"need_notification":"boolean"};
const t571: FieldType = {"member_type!":"string","member_id!":"string","member_role!":"string","member_perm":"string"};
const t572: FieldType = {"member_type!":"string","member_role!":"string","type":"string","member_perm":"string"};
const t573: FieldType = {"target_parent_token":"string","target_space_id":"string","title":"string"};
const t574: FieldType = {"obj_type!":"string","parent_node_token":"string","node_type!":"string","origin_node_token":"string","title":"string"};
const t575: FieldType = {"page_size":"number","page_token":"string","parent_node_token":"string"};
const t576: FieldType = {"target_parent_token":"string","target_space_id":"string"};
const t577: FieldType = {"parent_wiki_token":"string","obj_type!":"string","obj_token!":"string","apply":"boolean"};
const t578: FieldType = {"title!":"string"};
const t579: FieldType = {"task_type!":"string"};

export const requestTypes: Record<string, Record<"query" | "body", FieldType>> = {
  "GET /open-apis/admin/v1/audit_infos": { query: t0, body: {} },
  "GET /open-apis/aily/v1/apps/:/data_assets/:": { query: t1, body: {} },
  "GET /open-apis/aily/v1/apps/:/data_assets": { query: t2, body: {} },
  "GET /open-apis/aily/v1/apps/:/data_asset_tags": { query: t3, body: {} },
  "GET /open-apis/application/v6/applications/:": { query: t4, body: {} },
  "GET /open-apis/application/v6/applications": { query: t5, body: {} },
  "GET /open-apis/application/v6/applications/:/app_versions/:": { query: t4, body: {} },
  "GET /open-apis/application/v6/applications/:/app_versions": { query: t6, body: {} },
  "GET /open-apis/application/v6/applications/:/collaborators": { query: t7, body: {} },
  "PUT /open-apis/application/v6/applications/:/management": { query: {}, body: t8 },
  "PATCH /open-apis/application/v6/applications/:/visibility": { query: t9, body: t11 },
  "GET /open-apis/application/v6/scopes": { query: {}, body: {} },
  "GET /open-apis/approval/v4/approvals/:": { query: t12, body: {} },
  "POST /open-apis/approval/v4/instances/add_cc": { query: t7, body: t13 },
  "POST /open-apis/approval/v4/instances/cancel": { query: t7, body: t14 },
  "POST /open-apis/approval/v4/instances/cc": { query: t7, body: t15 },
  "POST /open-apis/approval/v4/instances": { query: {}, body: t20 },
  "GET /open-apis/approval/v4/instances/detail": { query: t21, body: {} },
  "GET /open-apis/approval/v4/instances/:": { query: t22, body: {} },
  "POST /open-apis/approval/v4/instances/recall": { query: {}, body: t23 },
  "POST /open-apis/approval/v4/tasks/approve": { query: t7, body: t24 },
  "POST /open-apis/approval/v4/tasks/forward": { query: t7, body: t25 },
  "POST /open-apis/approval/v4/tasks/pass": { query: {}, body: t26 },
  "GET /open-apis/approval/v4/tasks/query": { query: t27, body: {} },
  "POST /open-apis/approval/v4/tasks/refuse": { query: {}, body: t28 },
  "POST /open-apis/approval/v4/tasks/reject": { query: t7, body: t24 },
  "POST /open-apis/approval/v4/tasks/transfer": { query: t7, body: t29 },
  "GET /open-apis/attendance/v1/shifts/:": { query: {}, body: {} },
  "GET /open-apis/attendance/v1/shifts": { query: t30, body: {} },
  "POST /open-apis/attendance/v1/user_daily_shifts/query": { query: t31, body: t32 },
  "GET /open-apis/attendance/v1/user_flows/:": { query: t31, body: {} },
  "POST /open-apis/attendance/v1/user_flows/query": { query: t33, body: t34 },
  "POST /open-apis/attendance/v1/user_stats_datas/query": { query: t31, body: t35 },
  "POST /open-apis/attendance/v1/user_tasks/query": { query: t36, body: t37 },
  "POST /open-apis/attendance/v1/user_task_remedys": { query: t31, body: t38 },
  "POST /open-apis/attendance/v1/user_task_remedys/query": { query: t31, body: t39 },
  "POST /open-apis/attendance/v1/user_task_remedys/query_user_allowed_remedys": { query: t31, body: t40 },
  "GET /open-apis/authen/v1/user_info": { query: {}, body: {} },
  "POST /open-apis/base/v2/apps/:/roles": { query: {}, body: t47 },
  "GET /open-apis/base/v2/apps/:/roles": { query: t30, body: {} },
  "PUT /open-apis/base/v2/apps/:/roles/:": { query: {}, body: t47 },
  "POST /open-apis/bitable/v1/apps/:/copy": { query: {}, body: t48 },
  "POST /open-apis/bitable/v1/apps": { query: t49, body: t50 },
  "GET /open-apis/bitable/v1/apps/:": { query: {}, body: {} },
  "PUT /open-apis/bitable/v1/apps/:": { query: {}, body: t51 },
  "GET /open-apis/bitable/v1/apps/:/block_workflows": { query: {}, body: {} },
  "POST /open-apis/bitable/v1/apps/:/dashboards/:/copy": { query: {}, body: t52 },
  "GET /open-apis/bitable/v1/apps/:/dashboards": { query: t53, body: {} },
  "DELETE /open-apis/bitable/v1/apps/:/roles/:": { query: {}, body: {} },
  "POST /open-apis/bitable/v1/apps/:/roles/:/members/batch_create": { query: {}, body: t55 },
  "POST /open-apis/bitable/v1/apps/:/roles/:/members/batch_delete": { query: {}, body: t55 },
  "GET /open-apis/bitable/v1/apps/:/roles/:/members": { query: t30, body: {} },
  "POST /open-apis/bitable/v1/apps/:/tables": { query: {}, body: t71 },
  "DELETE /open-apis/bitable/v1/apps/:/tables/:": { query: {}, body: {} },
  "GET /open-apis/bitable/v1/apps/:/tables": { query: t30, body: {} },
  "PATCH /open-apis/bitable/v1/apps/:/tables/:": { query: {}, body: t72 },
  "POST /open-apis/bitable/v1/apps/:/tables/:/fields": { query: t73, body: t74 },
  "DELETE /open-apis/bitable/v1/apps/:/tables/:/fields/:": { query: {}, body: {} },
  "GET /open-apis/bitable/v1/apps/:/tables/:/fields": { query: t75, body: {} },
  "PUT /open-apis/bitable/v1/apps/:/tables/:/fields/:": { query: t73, body: t76 },
  "GET /open-apis/bitable/v1/apps/:/tables/:/forms/:": { query: {}, body: {} },
  "PATCH /open-apis/bitable/v1/apps/:/tables/:/forms/:": { query: {}, body: t77 },
  "POST /open-apis/bitable/v1/apps/:/tables/:/forms/:/upgrade": { query: {}, body: t78 },
  "GET /open-apis/bitable/v1/apps/:/tables/:/forms/:/fields": { query: t30, body: {} },
  "PATCH /open-apis/bitable/v1/apps/:/tables/:/forms/:/fields/:": { query: {}, body: t80 },
  "POST /open-apis/bitable/v1/apps/:/tables/:/records/batch_create": { query: t81, body: t84 },
  "POST /open-apis/bitable/v1/apps/:/tables/:/records/batch_delete": { query: t85, body: t86 },
  "POST /open-apis/bitable/v1/apps/:/tables/:/records/batch_get": { query: {}, body: t87 },
  "POST /open-apis/bitable/v1/apps/:/tables/:/records/batch_update": { query: t88, body: t90 },
  "POST /open-apis/bitable/v1/apps/:/tables/:/records/search": { query: t91, body: t96 },
  "POST /open-apis/bitable/v1/apps/:/tables/:/views": { query: {}, body: t97 },
  "DELETE /open-apis/bitable/v1/apps/:/tables/:/views/:": { query: {}, body: {} },
  "GET /open-apis/bitable/v1/apps/:/tables/:/views/:": { query: t7, body: {} },
  "GET /open-apis/bitable/v1/apps/:/tables/:/views": { query: t98, body: {} },
  "PATCH /open-apis/bitable/v1/apps/:/tables/:/views/:": { query: t7, body: t101 },
  "GET /open-apis/bitable/v1/apps/:/workflows": { query: {}, body: {} },
  "PUT /open-apis/bitable/v1/apps/:/workflows/:": { query: {}, body: t102 },
  "GET /open-apis/board/v1/whiteboards/:/theme": { query: {}, body: {} },
  "POST /open-apis/board/v1/whiteboards/:/update_theme": { query: {}, body: t103 },
  "DELETE /open-apis/board/v1/whiteboards/:/nodes/batch_delete": { query: t73, body: t104 },
  "POST /open-apis/board/v1/whiteboards/:/nodes": { query: t105, body: t142 },
  "POST /open-apis/board/v1/whiteboards/:/nodes/plantuml": { query: {}, body: t143 },
  "GET /open-apis/board/v1/whiteboards/:/nodes": { query: t7, body: {} },
  "GET /open-apis/calendar/v4/calendars": { query: t144, body: {} },
  "POST /open-apis/calendar/v4/calendars/primary": { query: t145, body: {} },
  "POST /open-apis/calendar/v4/calendars/:/events": { query: t146, body: t159 },
  "DELETE /open-apis/calendar/v4/calendars/:/events/:": { query: t160, body: {} },
  "GET /open-apis/calendar/v4/calendars/:/events/:": { query: t161, body: {} },
  "GET /open-apis/calendar/v4/calendars/:/events/instance_view": { query: t162, body: {} },
  "PATCH /open-apis/calendar/v4/calendars/:/events/:": { query: t7, body: t164 },
  "POST /open-apis/calendar/v4/calendars/:/events/:/reply": { query: {}, body: t165 },
  "POST /open-apis/calendar/v4/calendars/:/events/search": { query: t91, body: t167 },
  "POST /open-apis/calendar/v4/calendars/:/events/:/attendees/batch_delete": { query: t7, body: t169 },
  "POST /open-apis/calendar/v4/calendars/:/events/:/attendees": { query: t7, body: t173 },
  "GET /open-apis/calendar/v4/calendars/:/events/:/attendees": { query: t174, body: {} },
  "POST /open-apis/calendar/v4/freebusy/batch": { query: t7, body: t175 },
  "POST /open-apis/calendar/v4/freebusy/list": { query: t7, body: t176 },
  "GET /open-apis/contact/v3/departments/batch": { query: t177, body: {} },
  "GET /open-apis/contact/v3/departments/:/children": { query: t178, body: {} },
  "GET /open-apis/contact/v3/departments/:": { query: t179, body: {} },
  "GET /open-apis/contact/v3/departments/parent": { query: t180, body: {} },
  "POST /open-apis/contact/v3/departments/search": { query: t181, body: t182 },
  "GET /open-apis/contact/v3/job_families/:": { query: {}, body: {} },
  "GET /open-apis/contact/v3/job_families": { query: t183, body: {} },
  "GET /open-apis/contact/v3/job_levels/:": { query: {}, body: {} },
  "GET /open-apis/contact/v3/job_levels": { query: t183, body: {} },
  "GET /open-apis/contact/v3/job_titles/:": { query: {}, body: {} },
  "GET /open-apis/contact/v3/job_titles": { query: t30, body: {} },
  "POST /open-apis/contact/v3/users/basic_batch": { query: t7, body: t184 },
  "GET /open-apis/contact/v3/users/batch": { query: t185, body: {} },
  "POST /open-apis/contact/v3/users/batch_get_id": { query: t7, body: t186 },
  "GET /open-apis/contact/v3/users/find_by_department": { query: t187, body: {} },
  "GET /open-apis/contact/v3/users/:": { query: t179, body: {} },
  "GET /open-apis/contact/v3/work_cities/:": { query: {}, body: {} },
  "GET /open-apis/contact/v3/work_cities": { query: t30, body: {} },
  "POST /open-apis/directory/v1/collaboration_rules": { query: t188, body: t190 },
  "DELETE /open-apis/directory/v1/collaboration_rules/:": { query: t188, body: {} },
  "GET /open-apis/directory/v1/collaboration_rules": { query: t191, body: {} },
  "PUT /open-apis/directory/v1/collaboration_rules/:": { query: t188, body: t190 },
  "GET /open-apis/directory/v1/collaboration_tenants": { query: t192, body: {} },
  "GET /open-apis/directory/v1/share_entities": { query: t193, body: {} },
  "POST /open-apis/directory/v1/departments/search": { query: t194, body: t197 },
  "POST /open-apis/directory/v1/employees/search": { query: t194, body: t199 },
  "GET /open-apis/docx/v1/chats/:/announcement": { query: t7, body: {} },
  "GET /open-apis/docx/v1/chats/:/announcement/blocks": { query: t200, body: {} },
  "DELETE /open-apis/docx/v1/chats/:/announcement/blocks/:/children/batch_delete": { query: t201, body: t202 },
  "POST /open-apis/docx/v1/chats/:/announcement/blocks/:/children": { query: t203, body: t240 },
  "POST /open-apis/docx/v1/documents": { query: {}, body: t241 },
  "GET /open-apis/docx/v1/documents/:": { query: {}, body: {} },
  "GET /open-apis/docx/v1/documents/:/raw_content": { query: t242, body: {} },
  "PATCH /open-apis/docx/v1/documents/:/blocks/batch_update": { query: t243, body: t261 },
  "GET /open-apis/docx/v1/documents/:/blocks/:": { query: t262, body: {} },
  "GET /open-apis/docx/v1/documents/:/blocks": { query: t263, body: {} },
  "DELETE /open-apis/docx/v1/documents/:/blocks/:/children/batch_delete": { query: t264, body: t202 },
  "POST /open-apis/docx/v1/documents/:/blocks/:/children": { query: t243, body: t240 },
  "GET /open-apis/docx/v1/documents/:/blocks/:/children": { query: t265, body: {} },
  "POST /open-apis/docx/v1/documents/:/blocks/:/descendant": { query: t243, body: t268 },
  "POST /open-apis/drive/v1/export_tasks": { query: {}, body: t269 },
  "GET /open-apis/drive/v1/export_tasks/file/:/download": { query: {}, body: {} },
  "GET /open-apis/drive/v1/export_tasks/:": { query: t121, body: {} },
  "POST /open-apis/drive/v1/files/:/copy": { query: t7, body: t270 },
  "POST /open-apis/drive/v1/files/create_folder": { query: {}, body: t271 },
  "DELETE /open-apis/drive/v1/files/:": { query: t272, body: {} },
  "GET /open-apis/drive/v1/files/:/download": { query: t273, body: {} },
  "GET /open-apis/drive/v1/files": { query: t274, body: {} },
  "POST /open-apis/drive/v1/files/:/move": { query: {}, body: t275 },
  "GET /open-apis/drive/v1/files/task_check": { query: t276, body: {} },
  "POST /open-apis/drive/v1/files/upload_all": { query: {}, body: t277 },
  "POST /open-apis/drive/v1/files/upload_finish": { query: {}, body: t278 },
  "POST /open-apis/drive/v1/files/upload_part": { query: {}, body: t279 },
  "POST /open-apis/drive/v1/files/upload_prepare": { query: {}, body: t280 },
  "POST /open-apis/drive/v1/files/:/comments/batch_query": { query: t281, body: t282 },
  "POST /open-apis/drive/v1/files/:/comments": { query: t281, body: t290 },
  "GET /open-apis/drive/v1/files/:/comments": { query: t291, body: {} },
  "PATCH /open-apis/drive/v1/files/:/comments/:": { query: t292, body: t293 },
  "POST /open-apis/drive/v1/files/:/comments/:/replies": { query: t281, body: t294 },
  "DELETE /open-apis/drive/v1/files/:/comments/:/replies/:": { query: t292, body: {} },
  "GET /open-apis/drive/v1/files/:/comments/:/replies": { query: t295, body: {} },
  "POST /open-apis/drive/v1/import_tasks": { query: {}, body: t297 },
  "GET /open-apis/drive/v1/import_tasks/:": { query: {}, body: {} },
  "GET /open-apis/drive/v1/medias/:/download": { query: t298, body: {} },
  "POST /open-apis/drive/v1/medias/upload_all": { query: {}, body: t299 },
  "POST /open-apis/drive/v1/medias/upload_finish": { query: {}, body: t278 },
  "POST /open-apis/drive/v1/medias/upload_part": { query: {}, body: t279 },
  "POST /open-apis/drive/v1/medias/upload_prepare": { query: {}, body: t300 },
  "POST /open-apis/drive/v1/metas/batch_query": { query: t7, body: t302 },
  "POST /open-apis/drive/v1/permissions/:/members": { query: t303, body: t304 },
  "DELETE /open-apis/drive/v1/permissions/:/members/:": { query: t305, body: t306 },
  "GET /open-apis/drive/v1/permissions/:/members": { query: t307, body: {} },
  "POST /open-apis/drive/v1/permissions/:/members/transfer_owner": { query: t308, body: t309 },
  "PUT /open-apis/drive/v1/permissions/:/members/:": { query: t310, body: t311 },
  "GET /open-apis/drive/v2/permissions/:/public": { query: t312, body: {} },
  "PATCH /open-apis/drive/v2/permissions/:/public": { query: t312, body: t314 },
  "GET /open-apis/helpdesk/v1/agent_skills": { query: {}, body: {} },
  "POST /open-apis/helpdesk/v1/message": { query: t7, body: t315 },
  "GET /open-apis/helpdesk/v1/categories": { query: t316, body: {} },
  "GET /open-apis/helpdesk/v1/faqs/:": { query: {}, body: {} },
  "GET /open-apis/helpdesk/v1/faqs": { query: t317, body: {} },
  "GET /open-apis/helpdesk/v1/faqs/search": { query: t318, body: {} },
  "POST /open-apis/helpdesk/v1/tickets/:/answer_user_query": { query: {}, body: t320 },
  "GET /open-apis/helpdesk/v1/tickets/:": { query: {}, body: {} },
  "GET /open-apis/helpdesk/v1/tickets": { query: t321, body: {} },
  "POST /open-apis/helpdesk/v1/start_service": { query: {}, body: t322 },
  "POST /open-apis/helpdesk/v1/tickets/:/messages": { query: {}, body: t323 },
  "GET /open-apis/helpdesk/v1/tickets/:/messages": { query: t324, body: {} },
  "GET /open-apis/hire/v1/applications/:": { query: t325, body: {} },
  "GET /open-apis/hire/v1/interviews": { query: t326, body: {} },
  "GET /open-apis/hire/v1/jobs/:": { query: t327, body: {} },
  "GET /open-apis/hire/v1/jobs": { query: t328, body: {} },
  "GET /open-apis/hire/v1/job_requirements": { query: t329, body: {} },
  "GET /open-apis/hire/v1/offers": { query: t330, body: {} },
  "GET /open-apis/hire/v1/talents/:": { query: t7, body: {} },
  "GET /open-apis/hire/v1/talents": { query: t331, body: {} },
  "POST /open-apis/im/v1/chats": { query: t332, body: t335 },
  "DELETE /open-apis/im/v1/chats/:": { query: {}, body: {} },
  "GET /open-apis/im/v1/chats/:": { query: t7, body: {} },
  "POST /open-apis/im/v1/chats/:/link": { query: {}, body: t336 },
  "GET /open-apis/im/v1/chats": { query: t337, body: {} },
  "GET /open-apis/im/v1/chats/search": { query: t338, body: {} },
  "PUT /open-apis/im/v1/chats/:": { query: t7, body: t339 },
  "POST /open-apis/im/v1/chats/:/managers/add_managers": { query: t340, body: t341 },
  "POST /open-apis/im/v1/chats/:/managers/delete_managers": { query: t340, body: t341 },
  "POST /open-apis/im/v1/chats/:/members": { query: t342, body: t343 },
  "DELETE /open-apis/im/v1/chats/:/members": { query: t340, body: t343 },
  "GET /open-apis/im/v1/chats/:/members": { query: t344, body: {} },
  "GET /open-apis/im/v1/chats/:/members/is_in_chat": { query: {}, body: {} },
  "PATCH /open-apis/im/v1/chats/:/members/me_join": { query: {}, body: {} },
  "POST /open-apis/im/v1/chats/:/menu_tree": { query: {}, body: t351 },
  "DELETE /open-apis/im/v1/chats/:/menu_tree": { query: {}, body: t352 },
  "GET /open-apis/im/v1/chats/:/menu_tree": { query: {}, body: {} },
  "GET /open-apis/im/v1/chats/:/moderation": { query: t353, body: {} },
  "PUT /open-apis/im/v1/chats/:/moderation": { query: t7, body: t354 },
  "POST /open-apis/im/v1/chats/:/top_notice/delete_top_notice": { query: {}, body: {} },
  "POST /open-apis/im/v1/chats/:/top_notice/put_top_notice": { query: {}, body: t356 },
  "POST /open-apis/im/v1/files": { query: {}, body: t357 },
  "POST /open-apis/im/v1/images": { query: {}, body: t358 },
  "POST /open-apis/im/v1/messages": { query: t359, body: t360 },
  "DELETE /open-apis/im/v1/messages/:": { query: {}, body: {} },
  "POST /open-apis/im/v1/messages/:/forward": { query: t361, body: t362 },
  "GET /open-apis/im/v1/messages/:": { query: t363, body: {} },
  "GET /open-apis/im/v1/messages": { query: t364, body: {} },
  "POST /open-apis/im/v1/messages/merge_forward": { query: t361, body: t365 },
  "PATCH /open-apis/im/v1/messages/:": { query: {}, body: t366 },
  "GET /open-apis/im/v1/messages/:/read_users": { query: t367, body: {} },
  "POST /open-apis/im/v1/messages/:/reply": { query: {}, body: t368 },
  "POST /open-apis/im/v1/messages/search": { query: t98, body: t371 },
  "PUT /open-apis/im/v1/messages/:": { query: {}, body: t323 },
  "PATCH /open-apis/im/v1/messages/:/urgent_app": { query: t372, body: t373 },
  "PATCH /open-apis/im/v1/messages/:/urgent_phone": { query: t372, body: t373 },
  "PATCH /open-apis/im/v1/messages/:/urgent_sms": { query: t372, body: t373 },
  "POST /open-apis/im/v1/messages/reactions/batch_query": { query: t7, body: t375 },
  "POST /open-apis/im/v1/messages/:/reactions": { query: {}, body: t377 },
  "DELETE /open-apis/im/v1/messages/:/reactions/:": { query: {}, body: {} },
  "GET /open-apis/im/v1/messages/:/reactions": { query: t378, body: {} },
  "GET /open-apis/im/v1/messages/:/resources/:": { query: t312, body: {} },
  "POST /open-apis/im/v1/pins": { query: {}, body: t379 },
  "DELETE /open-apis/im/v1/pins/:": { query: {}, body: {} },
  "GET /open-apis/im/v1/pins": { query: t380, body: {} },
  "POST /open-apis/im/v1/threads/:/forward": { query: t361, body: t362 },
  "GET /open-apis/lingo/v1/classifications": { query: t381, body: {} },
  "POST /open-apis/lingo/v1/drafts": { query: t382, body: t393 },
  "PUT /open-apis/lingo/v1/drafts/:": { query: t7, body: t394 },
  "POST /open-apis/lingo/v1/entities": { query: t382, body: t395 },
  "DELETE /open-apis/lingo/v1/entities/:": { query: t396, body: {} },
  "GET /open-apis/lingo/v1/entities/:": { query: t397, body: {} },
  "GET /open-apis/lingo/v1/entities": { query: t398, body: {} },
  "POST /open-apis/lingo/v1/entities/match": { query: t399, body: t400 },
  "POST /open-apis/lingo/v1/entities/search": { query: t401, body: t403 },
  "PUT /open-apis/lingo/v1/entities/:": { query: t7, body: t395 },
  "GET /open-apis/lingo/v1/repos": { query: {}, body: {} },
  "POST /open-apis/mail/v1/user_mailboxes/:/search": { query: t30, body: t405 },
  "POST /open-apis/mail/v1/user_mailboxes/:/drafts": { query: {}, body: t406 },
  "DELETE /open-apis/mail/v1/user_mailboxes/:/drafts/:": { query: {}, body: {} },
  "GET /open-apis/mail/v1/user_mailboxes/:/drafts/:": { query: t407, body: {} },
  "GET /open-apis/mail/v1/user_mailboxes/:/drafts": { query: t30, body: {} },
  "POST /open-apis/mail/v1/user_mailboxes/:/drafts/:/send": { query: {}, body: t408 },
  "PUT /open-apis/mail/v1/user_mailboxes/:/drafts/:": { query: {}, body: t409 },
  "POST /open-apis/mail/v1/user_mailboxes/:/folders": { query: {}, body: t410 },
  "GET /open-apis/mail/v1/user_mailboxes/:/folders": { query: t411, body: {} },
  "POST /open-apis/mail/v1/user_mailboxes/:/labels": { query: {}, body: t413 },
  "GET /open-apis/mail/v1/user_mailboxes/:/labels": { query: {}, body: {} },
  "POST /open-apis/mail/v1/user_mailboxes/:/messages/batch_get": { query: {}, body: t414 },
  "POST /open-apis/mail/v1/user_mailboxes/:/messages/batch_modify": { query: {}, body: t415 },
  "POST /open-apis/mail/v1/user_mailboxes/:/messages/batch_trash": { query: {}, body: t416 },
  "GET /open-apis/mail/v1/user_mailboxes/:/messages/:": { query: t407, body: {} },
  "GET /open-apis/mail/v1/user_mailboxes/:/messages": { query: t417, body: {} },
  "POST /open-apis/mail/v1/user_mailboxes/:/messages/send": { query: {}, body: t420 },
  "GET /open-apis/mail/v1/user_mailboxes/:/messages/:/attachments/download_url": { query: t421, body: {} },
  "POST /open-apis/mail/v1/user_mailboxes/:/rules": { query: {}, body: t426 },
  "DELETE /open-apis/mail/v1/user_mailboxes/:/rules/:": { query: {}, body: {} },
  "GET /open-apis/mail/v1/user_mailboxes/:/rules": { query: {}, body: {} },
  "POST /open-apis/mail/v1/user_mailboxes/:/rules/reorder": { query: {}, body: t427 },
  "PUT /open-apis/mail/v1/user_mailboxes/:/rules/:": { query: {}, body: t426 },
  "GET /open-apis/mail/v1/user_mailboxes/:/settings/signatures": { query: {}, body: {} },
  "GET /open-apis/mail/v1/user_mailboxes/:/settings/send_as": { query: {}, body: {} },
  "POST /open-apis/mail/v1/user_mailboxes/:/templates": { query: {}, body: t430 },
  "DELETE /open-apis/mail/v1/user_mailboxes/:/templates/:": { query: {}, body: {} },
  "GET /open-apis/mail/v1/user_mailboxes/:/templates/:": { query: {}, body: {} },
  "GET /open-apis/mail/v1/user_mailboxes/:/templates": { query: {}, body: {} },
  "PUT /open-apis/mail/v1/user_mailboxes/:/templates/:": { query: {}, body: t430 },
  "GET /open-apis/mail/v1/user_mailboxes/:/threads/:": { query: t431, body: {} },
  "GET /open-apis/mdm/v3/country_regions": { query: t432, body: t437 },
  "GET /open-apis/minutes/v1/minutes/:/artifacts": { query: {}, body: {} },
  "GET /open-apis/minutes/v1/minutes/:": { query: t7, body: {} },
  "POST /open-apis/minutes/v1/minutes/search": { query: t98, body: t439 },
  "POST /open-apis/minutes/v1/minutes/subscription": { query: {}, body: t440 },
  "POST /open-apis/minutes/v1/minutes/unsubscription": { query: {}, body: t440 },
  "GET /open-apis/minutes/v1/minutes/:/media": { query: {}, body: {} },
  "GET /open-apis/minutes/v1/minutes/:/statistics": { query: t7, body: {} },
  "GET /open-apis/minutes/v1/minutes/:/transcript": { query: t441, body: {} },
  "GET /open-apis/okr/v1/periods": { query: t442, body: {} },
  "POST /open-apis/okr/v1/progress_records": { query: t7, body: t458 },
  "DELETE /open-apis/okr/v2/alignments/:": { query: {}, body: {} },
  "GET /open-apis/okr/v2/categories": { query: t459, body: {} },
  "GET /open-apis/okr/v2/cycles": { query: t460, body: {} },
  "POST /open-apis/okr/v2/cycles/:/objectives": { query: t179, body: t472 },
  "GET /open-apis/okr/v2/cycles/:/objectives": { query: t473, body: {} },
  "PATCH /open-apis/okr/v2/indicators/:": { query: t179, body: t475 },
  "DELETE /open-apis/okr/v2/key_results/:": { query: {}, body: {} },
  "GET /open-apis/okr/v2/key_results/:": { query: t179, body: {} },
  "PATCH /open-apis/okr/v2/key_results/:": { query: t179, body: t476 },
  "GET /open-apis/okr/v2/key_results/:/indicators": { query: t179, body: {} },
  "GET /open-apis/okr/v2/key_results/:/progresses": { query: t473, body: {} },
  "DELETE /open-apis/okr/v2/objectives/:": { query: {}, body: {} },
  "GET /open-apis/okr/v2/objectives/:": { query: t179, body: {} },
  "PATCH /open-apis/okr/v2/objectives/:": { query: t179, body: t477 },
  "POST /open-apis/okr/v2/objectives/:/alignments": { query: {}, body: t478 },
  "GET /open-apis/okr/v2/objectives/:/alignments": { query: t479, body: {} },
  "GET /open-apis/okr/v2/objectives/:/indicators": { query: t179, body: {} },
  "POST /open-apis/okr/v2/objectives/:/key_results": { query: t179, body: t480 },
  "GET /open-apis/okr/v2/objectives/:/key_results": { query: t473, body: {} },
  "GET /open-apis/okr/v2/objectives/:/progresses": { query: t473, body: {} },
  "POST /open-apis/search/v2/doc_wiki/search": { query: {}, body: t484 },
  "POST /open-apis/search/v2/message": { query: t353, body: t485 },
  "POST /open-apis/security_and_compliance/v1/openapi_logs/list_data": { query: {}, body: t486 },
  "POST /open-apis/sheets/v3/spreadsheets": { query: {}, body: t487 },
  "POST /open-apis/sheets/v3/spreadsheets/:/sheets/:/find": { query: {}, body: t489 },
  "GET /open-apis/sheets/v3/spreadsheets/:/sheets/query": { query: {}, body: {} },
  "POST /open-apis/sheets/v3/spreadsheets/:/sheets/:/filter": { query: {}, body: t491 },
  "DELETE /open-apis/sheets/v3/spreadsheets/:/sheets/:/filter": { query: {}, body: {} },
  "GET /open-apis/sheets/v3/spreadsheets/:/sheets/:/filter": { query: {}, body: {} },
  "PUT /open-apis/sheets/v3/spreadsheets/:/sheets/:/filter": { query: {}, body: t492 },
  "POST /open-apis/sheets/v3/spreadsheets/:/sheets/:/float_images": { query: {}, body: t493 },
  "DELETE /open-apis/sheets/v3/spreadsheets/:/sheets/:/float_images/:": { query: {}, body: {} },
  "PATCH /open-apis/sheets/v3/spreadsheets/:/sheets/:/float_images/:": { query: {}, body: t494 },
  "GET /open-apis/sheets/v3/spreadsheets/:/sheets/:/float_images/query": { query: {}, body: {} },
  "POST /open-apis/spark/v1/apps": { query: {}, body: t495 },
  "GET /open-apis/spark/v1/apps/:/access-scope": { query: t7, body: {} },
  "GET /open-apis/spark/v1/apps": { query: t496, body: {} },
  "PATCH /open-apis/spark/v1/apps/:": { query: {}, body: t497 },
  "PUT /open-apis/spark/v1/apps/:/access-scope": { query: t7, body: t499 },
  "PATCH /open-apis/spark/v1/apps/:/tables/:/records_batch_update": { query: t500, body: t501 },
  "GET /open-apis/spark/v1/apps/:/tables": { query: t502, body: {} },
  "GET /open-apis/spark/v1/apps/:/tables/:/records": { query: t503, body: {} },
  "POST /open-apis/spark/v1/apps/:/tables/:/records": { query: t504, body: t501 },
  "POST /open-apis/task/v2/comments": { query: t7, body: t505 },
  "DELETE /open-apis/task/v2/comments/:": { query: {}, body: {} },
  "GET /open-apis/task/v2/comments": { query: t506, body: {} },
  "POST /open-apis/task/v2/tasks/:/add_members": { query: t7, body: t508 },
  "POST /open-apis/task/v2/tasks/:/add_reminders": { query: t7, body: t510 },
  "POST /open-apis/task/v2/tasks/:/add_tasklist": { query: t7, body: t511 },
  "POST /open-apis/task/v2/tasks": { query: t7, body: t523 },
  "DELETE /open-apis/task/v2/tasks/:": { query: {}, body: {} },
  "GET /open-apis/task/v2/tasks/:": { query: t7, body: {} },
  "GET /open-apis/task/v2/tasks": { query: t524, body: {} },
  "PATCH /open-apis/task/v2/tasks/:": { query: t7, body: t526 },
  "POST /open-apis/task/v2/tasks/:/remove_members": { query: t7, body: t527 },
  "POST /open-apis/task/v2/tasks/:/remove_reminders": { query: t7, body: t528 },
  "POST /open-apis/task/v2/tasks/search": { query: t98, body: t530 },
  "POST /open-apis/task/v2/tasks/:/subtasks": { query: t7, body: t533 },
  "GET /open-apis/task/v2/tasks/:/subtasks": { query: t98, body: {} },
  "POST /open-apis/task/v2/tasklists/:/add_members": { query: t7, body: t534 },
  "POST /open-apis/task/v2/tasklists": { query: t7, body: t535 },
  "DELETE /open-apis/task/v2/tasklists/:": { query: {}, body: {} },
  "GET /open-apis/task/v2/tasklists/:": { query: t7, body: {} },
  "GET /open-apis/task/v2/tasklists": { query: t98, body: {} },
  "PATCH /open-apis/task/v2/tasklists/:": { query: t7, body: t537 },
  "POST /open-apis/task/v2/tasklists/:/remove_members": { query: t7, body: t534 },
  "GET /open-apis/task/v2/tasklists/:/tasks": { query: t538, body: {} },
  "GET /open-apis/tenant/v2/tenant/query": { query: {}, body: {} },
  "POST /open-apis/translation/v1/text/detect": { query: {}, body: t283 },
  "POST /open-apis/translation/v1/text/translate": { query: {}, body: t540 },
  "GET /open-apis/trust_party/v1/collaboration_tenants/:": { query: {}, body: {} },
  "GET /open-apis/trust_party/v1/collaboration_tenants": { query: t442, body: {} },
  "GET /open-apis/trust_party/v1/collaboration_tenants/:/visible_organization": { query: t541, body: {} },
  "GET /open-apis/trust_party/v1/collaboration_tenants/:/collaboration_departments/:": { query: t542, body: {} },
  "GET /open-apis/trust_party/v1/collaboration_tenants/:/collaboration_users/:": { query: t543, body: {} },
  "POST /open-apis/vc/v1/bots/join": { query: {}, body: t545 },
  "POST /open-apis/vc/v1/bots/leave": { query: {}, body: t546 },
  "POST /open-apis/vc/v1/bots/message": { query: {}, body: t547 },
  "GET /open-apis/vc/v1/bots/user_active_meeting": { query: t548, body: {} },
  "PATCH /open-apis/vc/v1/meetings/:/end": { query: {}, body: {} },
  "GET /open-apis/vc/v1/meetings/:": { query: t549, body: {} },
  "PATCH /open-apis/vc/v1/meetings/:/invite": { query: t7, body: t551 },
  "GET /open-apis/vc/v1/meetings/list_by_no": { query: t552, body: {} },
  "POST /open-apis/vc/v1/meetings/search": { query: t442, body: t554 },
  "PATCH /open-apis/vc/v1/meetings/:/set_host": { query: t7, body: t555 },
  "GET /open-apis/vc/v1/meetings/:/recording": { query: {}, body: {} },
  "POST /open-apis/vc/v1/reserves/apply": { query: t7, body: t563 },
  "DELETE /open-apis/vc/v1/reserves/:": { query: {}, body: {} },
  "GET /open-apis/vc/v1/reserves/:": { query: t7, body: {} },
  "GET /open-apis/vc/v1/rooms": { query: t564, body: {} },
  "POST /open-apis/vc/v1/rooms/search": { query: t7, body: t565 },
  "POST /open-apis/wiki/v2/spaces": { query: {}, body: t566 },
  "GET /open-apis/wiki/v2/spaces/:": { query: t567, body: {} },
  "GET /open-apis/wiki/v2/spaces/get_node": { query: t568, body: {} },
  "GET /open-apis/wiki/v2/spaces": { query: t569, body: {} },
  "POST /open-apis/wiki/v2/spaces/:/members": { query: t570, body: t571 },
  "DELETE /open-apis/wiki/v2/spaces/:/members/:": { query: {}, body: t572 },
  "GET /open-apis/wiki/v2/spaces/:/members": { query: t30, body: {} },
  "POST /open-apis/wiki/v2/spaces/:/nodes/:/copy": { query: {}, body: t573 },
  "POST /open-apis/wiki/v2/spaces/:/nodes": { query: {}, body: t574 },
  "GET /open-apis/wiki/v2/spaces/:/nodes": { query: t575, body: {} },
  "POST /open-apis/wiki/v2/spaces/:/nodes/:/move": { query: {}, body: t576 },
  "POST /open-apis/wiki/v2/spaces/:/nodes/move_docs_to_wiki": { query: {}, body: t577 },
  "POST /open-apis/wiki/v2/spaces/:/nodes/:/update_title": { query: {}, body: t578 },
  "GET /open-apis/wiki/v2/tasks/:": { query: t579, body: {} },
};
