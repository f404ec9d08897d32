export { DAY_MS } from "../../../src/handler/time/format.ts";
