import { normalizeName } from "../../../src/handler/matching.ts";
import type { Handler } from "../types.ts";

const QUERY = {
  languages: ["zh-CN", "en-US"],
  fields: ["name", "alpha_2_code", "alpha_3_code", "global_code", "mdm_code"],
};

// Filters locally: the API's filter needs a GET body, which fetch cannot send. The full list fits in one page.
export const listCountries: Handler<"mdm.list_countries"> = async ({ query = "" }, context) => {
  const countries = await context.cached(
    "countries",
    async () =>
      (await context.all("mdm.v3.countryRegion.list", { query: QUERY })).map((country) => ({
        name: country.name?.value,
        en_name: country.name?.multilingual_value?.["en-US"],
        iso2: country.alpha_2_code,
        iso3: country.alpha_3_code,
        dial_code: country.global_code,
        mdm_code: country.mdm_code,
      })),
  );
  const normalizedQuery = normalizeName(query);
  const exactMatches = countries.filter((country) =>
    Object.values(country).some((value) => value && normalizeName(value) === normalizedQuery)
  );
  if (exactMatches.length > 0) return exactMatches;
  return countries.filter(({ name = "", en_name = "" }) =>
    normalizeName(`${name}|${en_name}`).includes(normalizedQuery)
  );
};
