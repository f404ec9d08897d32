/** The number of significant decimal digits that a double always preserves. */
const SIGNIFICANT_DIGITS = 15;

/** Removes the floating-point error from a computed number such as 0.30000000000000004. */
export const roundFloatError = (value: number): number =>
  Number.isInteger(value) ? value : Number(value.toPrecision(SIGNIFICANT_DIGITS));

/** Sums numbers in decimal arithmetic, so that no floating-point error accumulates. */
export class ExactSum {
  #units = 0n;
  #decimals = 0;

  add(value: number): void {
    const [mantissa, exponent] = value.toExponential().split("e");
    const [integerPart, fraction = ""] = mantissa.split(".");
    const decimals = fraction.length - Number(exponent);
    const maxDecimals = Math.max(decimals, this.#decimals);
    this.#units = this.#units * 10n ** BigInt(maxDecimals - this.#decimals) +
      BigInt(integerPart + fraction) * 10n ** BigInt(maxDecimals - decimals);
    this.#decimals = maxDecimals;
  }

  get value(): number {
    return Number(`${this.#units}e-${this.#decimals}`);
  }
}
