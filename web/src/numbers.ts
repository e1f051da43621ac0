// Answers are strings, of up to millions of digits: "18", "-7/2", "0.250", or whatever `otherwise` says.

const NUMBER = /^(-?)(\d+)(?:\.(\d+)|\/(\d+))?$/;
const LEADING = 16;

/** At most about `most` characters: the two ends of the number, or of each part of a fraction. */
export function shorten(value: string, most: number): string {
  if (value.length <= most) return value;
  const parts = NUMBER.test(value) ? value.split("/") : [value];
  const end = Math.floor(most / parts.length / 2);
  return parts.map((part) => (part.length > 2 * end ? `${part.slice(0, end)}…${part.slice(-end)}` : part)).join("/");
}

function logarithmOfDigits(digits: string): number {
  const significant = digits.replace(/^0+/, "");
  return Math.log10(Number(significant.slice(0, LEADING))) + Math.max(0, significant.length - LEADING);
}

export interface Size {
  /** -1, 0 or 1. */
  sign: number;
  /** Of the absolute value, to base 10. */
  logarithm: number;
}

export function sizeOf(value: string): Size | null {
  const match = NUMBER.exec(value);
  if (!match) return null;
  const [, minus, whole = "", places = "", denominator = "1"] = match;
  const logarithm = logarithmOfDigits(whole + places) - places.length - logarithmOfDigits(denominator);
  return { sign: logarithm === -Infinity ? 0 : minus ? -1 : 1, logarithm };
}

/** What helps to read it: the number of digits of a long integer, or about how large a fraction is. */
export function remarkOn(value: string): string | null {
  const size = sizeOf(value);
  if (!size) return null;
  if (value.includes("/"))
    return Math.abs(size.logarithm) < 300 ? `≈ ${Number((size.sign * 10 ** size.logarithm).toPrecision(6))}` : null;
  const digits = value.length - Number(size.sign < 0) - Number(value.includes("."));
  return digits > 9 ? `${digits.toLocaleString("en")} digits` : null;
}
