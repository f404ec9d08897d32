/** The Worker, with the fixture's clock and Durable Object records. */
import { StoreShard as EmptyShard } from "../../deploy/worker.ts";
import fixture from "./fixtures/workerd.json" with { type: "json" };

export { default } from "../../deploy/worker.ts";

Date.now = () => fixture.recordedAt;

export class StoreShard extends EmptyShard {
  constructor(state) {
    super(state);
    state.blockConcurrencyWhile(async () => {
      const isEmpty = (await state.storage.list()).size === 0;
      if (isEmpty) await state.storage.put(fixture.durableObjects[String(state.id)] ?? {});
    });
  }

  /** Alarms use the real clock, so the inherited handler would reschedule itself in the past forever. */
  override async alarm() {}
}
