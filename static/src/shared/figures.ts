import { cellText, pastTie } from "./numbers";
import { percentages } from "./wording";

const ROUNDING = 1e-13;

/** A certainty may come out of a division a little short of 1. */
export const settled = (p: number): number => (p > 1 - ROUNDING ? 1 : p);

/** One probability, as a bar would write it. */
export const percent = (p: number): string =>
  percentages([p, 1 - settled(p)], () => false)[0] ?? "";

/** To so many significant digits. Only a certainty reads 100%. */
export const inPercent = (p: number, digits = 3): string =>
  `${cellText(settled(p), true, digits)}%`;

/** Two probabilities, with as many digits as it takes to tell them apart. */
export function distinguished(a: number, b: number, digits = 3): string[] {
  const texts = [inPercent(a, digits), inPercent(b, digits)];
  const alike = texts[0]?.replace(">", "") === texts[1]?.replace(">", "");
  return alike && digits < 12 ? distinguished(a, b, digits + 1) : texts;
}

export const significant = (value: number, digits: number): string => {
  const rounded = Number(pastTie(value).toPrecision(digits));
  return rounded && Math.abs(rounded) < 1e-5 ? rounded.toExponential() : `${rounded}`;
};
