/**
 * The cell values that the CSV and xlsx writers accept.
 * @module
 */
import { DAY_SECONDS, formatSerialDate, MAX_DATE_SERIAL } from "../table_model.ts";

/** A local date, date and time, or time of day, in days since 1899-12-30. A value below 1 is a time of day. */
export interface DateCell {
  serial: number;
}

/** A string is always written as text. An empty string and undefined are empty cells. */
export type OutputCell = string | number | boolean | DateCell | undefined;

/** The serial number of 1970-01-01. */
const UNIX_EPOCH_SERIAL = 25_569;
/** 1900-03-01. Spreadsheet applications disagree on earlier dates, because Excel counts a 1900-02-29. */
const MIN_DATE_SERIAL = 61;

/** Whether every spreadsheet application reads `serial` as the same date. */
export const isPortableDate = (serial: number): boolean => serial >= MIN_DATE_SERIAL && serial <= MAX_DATE_SERIAL;

export const toDateSerial = ({ epochMilliseconds, offsetNanoseconds }: Temporal.ZonedDateTime): number =>
  (epochMilliseconds + offsetNanoseconds / 1e6) / 1000 / DAY_SECONDS + UNIX_EPOCH_SERIAL;

export function getDateKind({ serial }: DateCell): "time" | "date" | "dateTime" {
  return serial < 1 ? "time" : Math.round(serial * DAY_SECONDS) % DAY_SECONDS === 0 ? "date" : "dateTime";
}

/** Returns `2027-03-02`, `2027-03-02 09:00:00` or `09:00:00`. */
export function formatDateCell({ serial }: DateCell): string {
  return serial < 1
    ? new Date(Math.round(serial * DAY_SECONDS) * 1000).toISOString().slice(11, 19)
    : formatSerialDate(serial, false)!;
}
