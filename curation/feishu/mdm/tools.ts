import { id, type Tools } from "../../../src/declaration/mod.ts";

export const tools: Tools = {
  "mdm.list_countries": {
    description: "List countries and regions with their ISO, dialling and Feishu master-data codes.",
    keywords: ["国家地区", "国家代码", "国际区号", "主数据", "country code", "calling code"],
    effect: "read",
    calls: ["mdm.v3.countryRegion.list"],
    handler: true,
    params: { query: id("Part of a Chinese or English name, or a whole code.").optional() },
    list: true,
    returns: "{ name?: string; en_name?: string; iso2?: string; iso3?: string; dial_code?: string; mdm_code?: string }",
    example: { query: "Japan" },
  },
};
