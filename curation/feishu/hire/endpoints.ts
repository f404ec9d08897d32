import type { Endpoints } from "../../../src/declaration/mod.ts";

const JOBS = { as: "tenant", scopes: ["hire:job:readonly"] } as const;
const TALENTS = { as: "tenant", scopes: ["hire:talent:readonly", "hire:talent"] } as const;

export const endpoints: Endpoints = {
  "hire.v1.application.get": { as: "tenant", scopes: ["hire:application:readonly", "hire:application"] },
  "hire.v1.interview.list": { as: "tenant", scopes: ["hire:interview:readonly", "hire:interview"], pageSize: 100 },
  "hire.v1.job.get": JOBS,
  "hire.v1.job.list": { ...JOBS, pageSize: 20 },
  "hire.v1.jobRequirement.list": {
    as: "tenant",
    scopes: ["hire:job_requirement:readonly", "hire:job_requirement"],
    pageSize: 100,
  },
  "hire.v1.offer.list": { as: "tenant", scopes: ["hire:offer:readonly", "hire:offer"], pageSize: 200 },
  "hire.v1.talent.get": TALENTS,
  "hire.v1.talent.list": { ...TALENTS, pageSize: 20 },
};
