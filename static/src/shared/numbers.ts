/** Probabilities as people type and read them. Percentages shift digits, and so lose nothing. */

/** Input that is refused. Its message is for the user. */
export class InputError extends Error {}

/** What was read from typed text, or why nothing could be. */
export function attempt<Value>(read: () => Value): { value?: Value; refusal?: string } {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}

interface Notation {
  /** Whether a bare 25 means 25%. */
  percent: boolean;
  /** Whether 1,234 is known to mean 1.234. */
  decimalComma: boolean;
  /** Whether it is a utility, which may be negative. */
  signed?: boolean;
}

const DECIMAL = /^([-+]?(?:\d+[.,]?\d*|[.,]\d+))(?:e([-+]?\d{1,4}))?$/i;
const THOUSANDS = /^[-+−]?[1-9]\d{0,2},\d{3}$/;
const DIGITS = 6;

export const localComma = (0.5).toLocaleString().includes(",");

/** Someone's text, short enough to go in a message. */
export function quote(text: string): string {
  return `“${text.length > 30 ? `${text.slice(0, 30)}…` : text}”`;
}

function decimal(text: string, shift = 0): number {
  const [, digits, exponent = "0"] = DECIMAL.exec(text.trim()) ?? [];
  return digits ? Number(`${digits.replace(",", ".")}e${Number(exponent) + shift}`) : Number.NaN;
}

function evaluate(typed: string, percent: boolean): number {
  const text = typed.replace("−", "-");
  if (text.endsWith("%")) return decimal(text.slice(0, -1), -2);
  const [top = "", bottom, ...more] = text.split("/");
  if (bottom === undefined) return decimal(text, percent ? -2 : 0);
  return more.length ? Number.NaN : decimal(top) / decimal(bottom);
}

/** A number of either sign that is not a probability, such as a weight or a bound. */
export function parseReal(typed: string): number {
  const value = evaluate(typed.trim(), false);
  if (!Number.isFinite(value)) throw new InputError(`${quote(typed)} is not a number.`);
  refuseThousands(typed.trim(), localComma);
  return value;
}

function refuseThousands(text: string, decimalComma: boolean): void {
  const unclear = text.split("/").find((part) => THOUSANDS.test(part.trim()));
  if (!unclear || decimalComma) return;
  const readings = `${unclear.replace(",", ".")} or ${unclear.replace(",", "")}`;
  throw new InputError(`${quote(unclear)} could mean ${readings}. Write one of those.`);
}

export function isNumber(text: string): boolean {
  return Number.isFinite(evaluate(text, false));
}

/** Whether this is a number whose comma cannot be a thousands separator. */
export function showsDecimalComma(text: string): boolean {
  return text.includes(",") && !THOUSANDS.test(text) && isNumber(text);
}

/** Null for an empty cell. A number above one is a weight, for Normalise to scale. */
export function parseNumber(typed: string, notation: Notation): number | null {
  const { percent, decimalComma, signed } = notation;
  const text = typed.trim();
  if (text === "") return null;
  const value = evaluate(text, percent);
  if (!Number.isFinite(value)) {
    const examples = signed ? "1200, -7.5 or 1/4" : "0.25, 25% or 1/4";
    throw new InputError(`${quote(text)} is not a number. Write it like ${examples}.`);
  }
  if (value < 0 && !signed)
    throw new InputError(`${quote(text)} is negative, which a probability cannot be.`);
  refuseThousands(text, decimalComma);
  return value;
}

/** A probability from a field that is in percent. */
export function parsePercent(typed: string): number {
  const value = parseNumber(typed, { percent: true, decimalComma: localComma });
  if (value === null || value > 1) throw new InputError("Type a percentage from 0 to 100.");
  return value;
}

/** Every digit, so that parsing the text gives exactly this number again. */
export function exactText(value: number, percent: boolean): string {
  if (value === 0) return "0";
  if (value < 0) return `-${exactText(-value, percent)}`;
  const [mantissa = "", power] = value.toExponential().split("e");
  const exponent = Number(power) + (percent ? 2 : 0);
  if (exponent < -4) return `${mantissa}e${exponent}`;
  const digits = mantissa.replace(".", "");
  if (exponent < 0) return `0.${"0".repeat(-exponent - 1)}${digits}`;
  const fraction = digits.slice(exponent + 1);
  return digits.slice(0, exponent + 1).padEnd(exponent + 1, "0") + (fraction && `.${fraction}`);
}

/** For rounding. An exact tie then always goes up, and not as arithmetic left its last digits. */
export const pastTie = (value: number): number => value * (1 + 1e-13);

export function roundedText(value: number, percent: boolean, digits = DIGITS): string {
  return exactText(Number(pastTie(value).toPrecision(digits)), percent);
}

/** For a cell, where what is merely likely must not look certain. */
export function cellText(value: number, percent: boolean, digits = DIGITS): string {
  const almost = 1 - 10 ** -digits;
  if (value > almost && value < 1) return `>${roundedText(almost, percent, digits)}`;
  return roundedText(value, percent, digits);
}

/** Gives up digits to fit, since cutting the text short would hide an exponent. */
export function fittedText(value: number, percent: boolean, room: number, digits = DIGITS): string {
  const text = cellText(value, percent, digits);
  return text.length <= room || digits === 1 ? text : fittedText(value, percent, room, digits - 1);
}

/** A utility keeps as many digits as fit, and takes an exponent if its zeros alone would not. */
export function fittedReal(value: number, room: number, digits = 12): string {
  const rounded = Number(value.toPrecision(digits));
  const plain = exactText(rounded, false);
  if (plain.length <= room) return plain;
  const short = rounded.toExponential().replace("+", "");
  return short.length <= room || digits === 1 ? short : fittedReal(value, room, digits - 1);
}

/** A draft's sum gets the digits that it takes to tell it from one. */
export function sumText(sum: number, percent: boolean): string {
  return roundedText(sum, percent, Math.abs(sum - 1) < 1e-4 ? 8 : DIGITS);
}

export function total(values: (number | null)[]): number {
  return values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
}

export function run(first: number, length: number): number[] {
  return Array.from({ length }, (_, at) => first + at);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
