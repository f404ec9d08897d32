import { type FieldSelection, id, type Tools } from "../../../src/declaration/mod.ts";

const ENABLED = { enabled: "status" };
const TITLE: FieldSelection = ["job_title_id", "name", ENABLED];
const LEVEL: FieldSelection = ["job_level_id", "name", "description", "order", ENABLED];
const FAMILY: FieldSelection = ["job_family_id", "name", "description", { parent_id: "parent_job_family_id" }, ENABLED];
const CITY: FieldSelection = ["work_city_id", "name", ENABLED];

export const tools: Tools = {
  "org.list_job_titles": {
    description: "List the job titles that the company defines. For one person's title, use contact.get_user.",
    keywords: ["职务列表", "有哪些职务", "头衔", "岗位名称", "positions"],
    effect: "read",
    calls: ["contact.v3.jobTitle.list"],
    list: true,
    returns: TITLE,
    example: {},
  },
  "org.get_job_title": {
    description: "Get the job title that an id stands for.",
    keywords: ["职务详情", "职务名称", "查职务", "position"],
    effect: "read",
    calls: ["contact.v3.jobTitle.get"],
    params: { job_title: id("Its id, as in org.list_job_titles.").to("job_title_id") },
    from: "job_title",
    returns: TITLE,
    example: { job_title: "t1a2b" },
  },
  "org.list_job_levels": {
    description: "List the company's job levels (grades such as P6).",
    keywords: ["职级列表", "职级体系", "级别", "有哪些职级", "rank", "seniority"],
    effect: "read",
    calls: ["contact.v3.jobLevel.list"],
    params: { name: id("Only the level of this name.").max(255).optional() },
    list: true,
    returns: LEVEL,
    example: {},
  },
  "org.get_job_level": {
    description: "Get the job level that an id stands for.",
    keywords: ["职级详情", "职级说明", "查职级", "grade", "rank"],
    effect: "read",
    calls: ["contact.v3.jobLevel.get"],
    params: { job_level: id("Its id, as in org.list_job_levels.").to("job_level_id") },
    from: "job_level",
    returns: LEVEL,
    example: { job_level: "l1a2b" },
  },
  "org.list_job_families": {
    description: "List the company's job families (career tracks such as engineering or sales).",
    keywords: ["序列列表", "职位序列", "岗位族", "职业通道", "ladder"],
    effect: "read",
    calls: ["contact.v3.jobFamily.list"],
    params: { name: id("Only the family of this name.").max(100).optional() },
    list: true,
    returns: FAMILY,
    example: {},
  },
  "org.get_job_family": {
    description: "Get the job family that an id stands for.",
    keywords: ["序列详情", "序列说明", "查序列", "career track"],
    effect: "read",
    calls: ["contact.v3.jobFamily.get"],
    params: { job_family: id("Its id, as in org.list_job_families.").to("job_family_id") },
    from: "job_family",
    returns: FAMILY,
    example: { job_family: "f1a2b" },
  },
  "org.list_work_cities": {
    description: "List the cities where the company has people working.",
    keywords: ["工作城市", "办公地点", "哪些城市有办公室", "base地", "offices", "locations"],
    effect: "read",
    calls: ["contact.v3.workCity.list"],
    list: true,
    returns: CITY,
    example: {},
  },
  "org.get_work_city": {
    description: "Get the work city that an id stands for.",
    keywords: ["工作城市详情", "城市名称", "查工作城市", "office", "location"],
    effect: "read",
    calls: ["contact.v3.workCity.get"],
    params: { work_city: id("Its id, as in org.list_work_cities.").to("work_city_id") },
    from: "work_city",
    returns: CITY,
    example: { work_city: "c1a2b" },
  },
};
