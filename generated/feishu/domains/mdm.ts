// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";

const domain: DomainSpec = {
  "tools": {
    "mdm.list_countries": {"name":"mdm.list_countries","title":"List countries (mdm)","description":"List countries and regions with their ISO, dialling and Feishu master-data codes.","risk":"read","identities":["tenant"],"inputSchema":{"type":"object","properties":{"query":{"type":"string","description":"Part of a Chinese or English name, or a whole code."},"page_token":{"type":"string"},"fetch_all":{"type":"boolean"},"max_items":{"type":"integer"}}},"outputSchema":{"type":"object","properties":{"items":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"en_name":{"type":"string"},"iso2":{"type":"string"},"iso3":{"type":"string"},"dial_code":{"type":"string"},"mdm_code":{"type":"string"}}}},"has_more":{"type":"boolean"},"page_token":{"type":"string"}}},"params":{"query":{"kind":"id"},"page_token":{"kind":"id"},"fetch_all":{"kind":"boolean"},"max_items":{"kind":"integer"}},"calls":["mdm.v3.countryRegion.list"],"lookups":[],"list":[],"returns":[{"key":"name"},{"key":"en_name"},{"key":"iso2"},{"key":"iso3"},{"key":"dial_code"},{"key":"mdm_code"}],"uses":["Handler:mdm.list_countries"]},
  },
  "endpoints": {
    "mdm.v3.countryRegion.list": {"id":"mdm.v3.countryRegion.list","http":"GET","route":"/open-apis/mdm/v3/country_regions","identities":["tenant"],"scopes":["mdm:country_region:read"],"paging":{"items":["data"],"cursor":["query","page_token"],"style":"token","size":["query","limit"],"quoted":["cursor"],"minSize":1,"maxSize":1000,"next":["next_page_token"]},"rates":[{"name":"10/s","windows":[{"count":10,"seconds":1}]}]},
  },
  "code": {
    "Handler:mdm.list_countries": () => import("../../../handlers/feishu/mdm/countries.ts").then((m) => m.listCountries),
  },
};

export default domain;
