/**
 * The parts of postal-mime that mail uses. The npm build replaces this module with a bundle of them.
 * @module
 */
export { type Address, addressParser, decodeWords, default } from "postal-mime";
