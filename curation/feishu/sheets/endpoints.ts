import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const V2 = "/open-apis/sheets/v2/spreadsheets/:spreadsheet_token";
const READ: EndpointFacts = {
  as: "both",
  scopes: ["sheets:spreadsheet:readonly", "sheets:spreadsheet", "drive:drive:readonly", "drive:drive"],
};
/** Some reads are not covered by the read-only scopes. */
const EDIT_ACCESS: EndpointFacts = { as: "both", scopes: ["sheets:spreadsheet", "drive:drive"] };
const WRITE: EndpointFacts = { ...EDIT_ACCESS, serial: "spreadsheet_token" };

const VALUES = "{ valueRange: { range: string; values: unknown[][] } }";
const DIMENSION = "{ sheetId: string; majorDimension: string; startIndex: number; endIndex: number }";
const MEMBERS = "{ memberType: string; memberId: string }[]";
const PROTECTION = `{
  protectId?: string; sheetId?: string; dimension?: ${DIMENSION}; lockInfo?: string; editors?: { users?: ${MEMBERS} };
}`;
const FORMATS = `{
  sheet_id: string;
  condition_format: {
    cf_id?: string;
    ranges: string[];
    rule_type: string;
    attrs?: { operator?: string; time_period?: string; formula?: string[]; text?: string }[];
    style?: {
      font?: { bold?: boolean; italic?: boolean }; text_decoration?: number; fore_color?: string; back_color?: string;
    };
  };
}[]`;
const FORMAT_RESULTS = "{ responses?: { cf_id?: string; res_code?: number; res_msg?: string }[] }";
const NEW_SHEET = "{ properties?: { sheetId?: string; title?: string } }";

export const endpoints: Endpoints = {
  "sheets.v2.conditionFormat.batchCreate": {
    ...WRITE,
    manual: `POST ${V2}/condition_formats/batch_create`,
    body: `{ sheet_condition_formats: ${FORMATS} }`,
    reply: FORMAT_RESULTS,
  },
  "sheets.v2.conditionFormat.batchDelete": {
    ...WRITE,
    manual: `DELETE ${V2}/condition_formats/batch_delete`,
    body: "{ sheet_cf_ids: { sheet_id: string; cf_id: string }[] }",
    reply: FORMAT_RESULTS,
  },
  "sheets.v2.conditionFormat.batchUpdate": {
    ...WRITE,
    manual: `POST ${V2}/condition_formats/batch_update`,
    body: `{ sheet_condition_formats: ${FORMATS} }`,
    reply: FORMAT_RESULTS,
  },
  "sheets.v2.conditionFormat.list": {
    ...READ,
    manual: `GET ${V2}/condition_formats`,
    query: "{ sheet_ids: string }",
    reply: `{ sheet_condition_formats?: ${FORMATS} }`,
  },
  "sheets.v2.dataValidation.delete": {
    ...WRITE,
    manual: `DELETE ${V2}/dataValidation`,
    body: "{ dataValidationRanges: { range: string }[] }",
    reply: "{ rangeResults?: { range?: string; msg?: string; success?: boolean; updatedCells?: number }[] }",
  },
  "sheets.v2.dataValidation.list": {
    ...EDIT_ACCESS,
    manual: `GET ${V2}/dataValidation`,
    query: '{ range: string; dataValidationType: "list" }',
    reply: `{
      dataValidations?: {
        ranges?: string[];
        conditionValues?: string[];
        options?: { multipleValues?: boolean; highlightValidData?: boolean; colorValueMap?: Record<string, string> };
      }[];
    }`,
  },
  "sheets.v2.dataValidation.update": {
    ...WRITE,
    manual: `PUT ${V2}/dataValidation/:sheet_id`,
    body: `{
      ranges: string[];
      dataValidationType: "list";
      dataValidation: {
        conditionValues: string[];
        options?: { multipleValues?: boolean; highlightValidData?: boolean; colors?: string[] };
      };
    }`,
  },
  "sheets.v2.dimension.add": {
    ...WRITE,
    manual: `POST ${V2}/dimension_range`,
    body: "{ dimension: { sheetId: string; majorDimension: string; length: number } }",
  },
  "sheets.v2.dimension.delete": {
    ...WRITE,
    manual: `DELETE ${V2}/dimension_range`,
    body: `{ dimension: ${DIMENSION} }`,
  },
  "sheets.v2.dimension.insert": {
    ...WRITE,
    manual: `POST ${V2}/insert_dimension_range`,
    body: `{ dimension: ${DIMENSION}; inheritStyle?: "BEFORE" | "AFTER" }`,
  },
  "sheets.v2.protectedRange.batchDelete": {
    ...WRITE,
    manual: `DELETE ${V2}/protected_range_batch_del`,
    body: "{ protectIds: string[] }",
    reply: "{ delProtectIds?: string[] }",
  },
  "sheets.v2.protectedRange.batchGet": {
    ...EDIT_ACCESS,
    manual: `GET ${V2}/protected_range_batch_get`,
    query: '{ protectIds: string; memberType: "openId" }',
    reply: `{ protectedRanges?: ${PROTECTION}[] }`,
  },
  "sheets.v2.protectedRange.batchUpdate": {
    ...WRITE,
    manual: `POST ${V2}/protected_range_batch_update`,
    body: `{
      requests: {
        protectId: string;
        dimension?: ${DIMENSION};
        editors?: { addEditors?: ${MEMBERS}; delEditors?: ${MEMBERS} };
        lockInfo?: string;
      }[];
    }`,
    reply: `{ replies?: { protectId?: string; editors?: { addEditors?: ${MEMBERS} } }[] }`,
  },
  "sheets.v2.protectedRange.create": {
    ...WRITE,
    manual: `POST ${V2}/protected_dimension`,
    query: '{ user_id_type: "open_id" }',
    body: `{ addProtectedDimension: { dimension: ${DIMENSION}; users?: string[]; lockInfo?: string }[] }`,
    reply: "{ addProtectedDimension?: { protectId?: string }[] }",
  },
  "sheets.v2.sheet.batchUpdate": {
    ...WRITE,
    manual: `POST ${V2}/sheets_batch_update`,
    body: `{
      requests: {
        addSheet?: { properties: { title: string; index?: number } };
        copySheet?: { source: { sheetId: string }; destination: { title?: string } };
        deleteSheet?: { sheetId: string };
        updateSheet?: {
          properties: {
            sheetId: string; title?: string; index?: number; hidden?: boolean;
            frozenRowCount?: number; frozenColCount?: number;
          };
        };
      }[];
    }`,
    reply: `{ replies?: { addSheet?: ${NEW_SHEET}; copySheet?: ${NEW_SHEET}; deleteSheet?: { result?: boolean } }[] }`,
  },
  // The API reference lists this endpoint as legacy, but no newer endpoint returns the ids of protected ranges.
  "sheets.v2.spreadsheet.metainfo": {
    ...READ,
    manual: `GET ${V2}/metainfo`,
    query: '{ extFields: "protectedRange" }',
    reply: `{ sheets?: { title?: string; protectedRange?: ${PROTECTION}[] }[] }`,
  },
  "sheets.v2.style.batchUpdate": {
    ...WRITE,
    manual: `PUT ${V2}/styles_batch_update`,
    body: `{
      data: {
        ranges: string[];
        style: {
          font?: { bold?: boolean; italic?: boolean };
          textDecoration?: number; formatter?: string; hAlign?: number; foreColor?: string; backColor?: string;
        };
      }[];
    }`,
  },
  "sheets.v2.values.append": {
    ...WRITE,
    manual: `POST ${V2}/values_append`,
    query: '{ insertDataOption: "INSERT_ROWS" }',
    body: VALUES,
    reply: "{ updates?: { updatedRange?: string } }",
  },
  "sheets.v2.values.batchUpdate": {
    ...WRITE,
    manual: `POST ${V2}/values_batch_update`,
    body: "{ valueRanges: { range: string; values: unknown[][] }[] }",
  },
  "sheets.v2.values.get": {
    ...READ,
    manual: `GET ${V2}/values/:range`,
    query: '{ valueRenderOption: string; dateTimeRenderOption?: "FormattedString"; user_id_type: "open_id" }',
    reply: "{ valueRange?: { values?: unknown[][] } }",
  },
  "sheets.v2.values.update": { ...WRITE, manual: `PUT ${V2}/values`, body: VALUES },
  "sheets.v3.spreadsheet.create": { as: "both", scopes: ["sheets:spreadsheet:create", ...WRITE.scopes] },
  "sheets.v3.spreadsheetSheet.find": { ...READ, reads: true },
  "sheets.v3.spreadsheetSheet.query": READ,
  "sheets.v3.spreadsheetSheetFilter.create": WRITE,
  "sheets.v3.spreadsheetSheetFilter.delete": WRITE,
  "sheets.v3.spreadsheetSheetFilter.get": READ,
  "sheets.v3.spreadsheetSheetFilter.update": WRITE,
  "sheets.v3.spreadsheetSheetFloatImage.create": WRITE,
  "sheets.v3.spreadsheetSheetFloatImage.delete": WRITE,
  "sheets.v3.spreadsheetSheetFloatImage.patch": WRITE,
  "sheets.v3.spreadsheetSheetFloatImage.query": READ,
};
