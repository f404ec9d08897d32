import type { Endpoints } from "../../../src/declaration/mod.ts";

const FAMILIES = { as: "tenant", scopes: ["contact:job_family:readonly", "contact:job_family"] } as const;
const LEVELS = { as: "tenant", scopes: ["contact:job_level:readonly", "contact:job_level"] } as const;
const TITLES = { as: "both", scopes: ["contact:job_title:readonly"] } as const;
const CITIES = { as: "both", scopes: ["contact:work_city:readonly"] } as const;

export const endpoints: Endpoints = {
  "contact.v3.jobFamily.get": FAMILIES,
  "contact.v3.jobFamily.list": { ...FAMILIES, pageSize: 50 },
  "contact.v3.jobLevel.get": LEVELS,
  "contact.v3.jobLevel.list": { ...LEVELS, pageSize: 50 },
  "contact.v3.jobTitle.get": TITLES,
  "contact.v3.jobTitle.list": { ...TITLES, pageSize: 50 },
  "contact.v3.workCity.get": CITIES,
  "contact.v3.workCity.list": { ...CITIES, pageSize: 50 },
};
