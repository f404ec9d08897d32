const createCountry = (zh, en, alpha_2_code) => ({
  name: { value: zh, multilingual_value: { "en-US": en } },
  alpha_2_code,
});
const FIELDS = "fields=name&fields=alpha_2_code&fields=alpha_3_code&fields=global_code&fields=mdm_code";
const expectedRequests = [[`GET /mdm/v3/country_regions?languages=zh-CN&languages=en-US&${FIELDS}&limit=1000`, {
  data: [createCountry("印度", "India", "IN"), createCountry("芬兰", "Finland", "FI")],
}]];

export const cases = [{
  tool: "mdm.list_countries",
  when: "for a code",
  args: { query: "in" },
  expectedRequests,
  expectedResult: { items: [{ name: "印度", en_name: "India", iso2: "IN" }], has_more: false },
  invalidInput: [{ query: ["IN"] }, /must be a string/],
}, {
  tool: "mdm.list_countries",
  when: "for part of a name",
  args: { query: "land" },
  expectedRequests,
  expectedResult: { items: [{ name: "芬兰", en_name: "Finland", iso2: "FI" }], has_more: false },
}];
