/** Numbers as the page writes them. */

import { preference } from "../store/preferences";
import { pastTie } from "./numbers";

export const decimals = preference("decimals", 1);

/** One text a state. Only the impossible reads 0%, and only the certain 100%. */
export function percentages(
  marginal: Float64Array | number[],
  isSampled: (at: number) => boolean,
): string[] {
  const places = decimals.value;
  const step = 10 ** -places;
  let possible = 0;
  for (const p of marginal) if (p > 0) possible += 1;
  return Array.from(marginal, (p, at) => {
    const text = pastTie(100 * p).toFixed(places);
    if (isSampled(at)) return `≈${text.replace(/^100.*/, "100")}%`;
    if (p === 0) return "0%";
    if (possible === 1) return "100%";
    if (Number(text) === 0) return `<${step.toFixed(places)}%`;
    return Number(text) === 100 ? `>${(100 - step).toFixed(places)}%` : `${text}%`;
  });
}

export const probabilityText = (p: number, sampled: boolean): string =>
  percentages([p, 1 - p], () => sampled)[0] ?? "";

/** A sampling error, in percentage points. */
export const margin = (error: number): string => `±${Number((100 * error).toPrecision(2))}`;

/** Works from the natural log, since the probability itself may be too small for a float. */
export function chance(log: number): string {
  const percent = 100 * Math.exp(log);
  if (percent > 99.9 && log < -1e-12) return ">99.9%";
  if (percent >= 0.001) return `${Number(pastTie(percent).toPrecision(3))}%`;
  const power = Math.floor(log / Math.LN10);
  // Rounding the mantissa may carry, as 9.999 does.
  const [mantissa, carry] = Math.exp(log - power * Math.LN10)
    .toExponential(2)
    .split("e");
  return `${mantissa}e${power + Number(carry)}`;
}

/** With commas between the thousands, whatever the browser's language. */
export const grouped = (value: number): string => value.toLocaleString("en");

const conjunction = new Intl.ListFormat("en-GB");

/** As "a, b and c". */
export const joined = (words: string[]): string => conjunction.format(words);

export function listed(words: string[], most = 6, separator = ", "): string {
  const rest = words.length - most;
  return words.slice(0, most).join(separator) + (rest > 0 ? ` and ${grouped(rest)} more` : "");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export const day = (time: string | number): string =>
  new Date(time).toLocaleDateString("en-GB", { dateStyle: "long" });
