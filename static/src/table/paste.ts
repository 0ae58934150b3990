/** Turning pasted text into one block of numbers, or a reason why not. */

import {
  InputError,
  isNumber,
  localComma,
  parseNumber,
  run,
  showsDecimalComma,
  total,
} from "../shared/numbers";
import { counted } from "../shared/wording";
import { type Headed, readHeaders } from "./headers";
import { type Area, type Block, rowCount, type Sheet } from "./sheet";
import { type Lines, readLines, transpose } from "./tsv";

interface Destination {
  sheet: Sheet;
  selected: Area;
  percent: boolean;
  transposed: boolean;
}

interface Pasted extends Block {
  /** How bare numbers were read. */
  percent: boolean;
}

type Values = Block["values"];

/** Spreadsheets copy numbers rounded as they show them. This only chooses between readings. */
const ROUNDING = 0.02;

function near(value: number, target: number): boolean {
  return Math.abs(value - target) <= ROUNDING * target;
}

function isWhole({ own, utilities }: Sheet, values: Values): boolean {
  if (utilities) return false;
  const filled = values.filter((row) => row.some((value) => value !== null));
  return (
    filled.length > 0 &&
    filled.every((row) => row.length === own.states.length && near(total(row), 1))
  );
}

function parse(body: Lines, percent: boolean, { own, utilities }: Sheet): Values {
  const decimalComma = localComma || body.some((line) => line.some(showsDecimalComma));
  const values = body.map((line) =>
    line.map((text) => parseNumber(text, { percent, decimalComma, signed: Boolean(utilities) })),
  );
  const width = own.states.length;
  const endsInSum = (row: Values[number]) =>
    row.length === width + 1 && near(total(row.slice(0, width)), row[width] ?? 0);
  return !utilities && values.every(endsInSum) ? values.map((row) => row.slice(0, width)) : values;
}

/** Where `length` lines go, if they fit. A selection that is a multiple of them repeats them. */
function span(selected: number[], length: number, limit: number, snap: boolean): number[] | null {
  if (snap && length === limit) return run(0, length);
  if (selected.length % length === 0) return selected;
  const [first = 0] = selected;
  return first + length <= limit ? run(first, length) : null;
}

function place(headed: Headed, to: Destination): Pasted {
  const { sheet, selected, transposed } = to;
  let { percent } = to;
  let values = parse(headed.body, percent, sheet);
  if (!isWhole(sheet, values)) {
    const other = parse(headed.body, !percent, sheet);
    if (isWhole(sheet, other)) [values, percent] = [other, !percent];
  }
  const [height, width] = [values.length, values[0]?.length ?? 0];
  const [rowLimit, stateLimit] = [rowCount(sheet), sheet.own.states.length];
  const named = Boolean(headed.rows ?? headed.states);
  const snap = named || (height === rowLimit && width === stateLimit);
  const rows = headed.rows ?? span(selected.rows, height, rowLimit, snap);
  const states = headed.states ?? span(selected.states, width, stateLimit, snap);
  if (!rows || !states) {
    const size = (down: number, across: number) =>
      `${counted(transposed ? across : down, "row")} by ${counted(transposed ? down : across, "column")}`;
    const room = size(rowLimit - (selected.rows[0] ?? 0), stateLimit - (selected.states[0] ?? 0));
    const turned = height === stateLimit && width === rowLimit ? " Try Transpose." : "";
    throw new InputError(`It is ${size(height, width)}, and there is room for ${room}.${turned}`);
  }
  const repeated = rows.map((_, y) =>
    states.map((_, x) => values[y % height]?.[x % width] ?? null),
  );
  return { rows, states, values: repeated, percent };
}

export function readPaste(text: string, to: Destination): Pasted {
  const pasted = readLines(text);
  if (pasted.length === 0) throw new InputError("The clipboard holds no text.");
  const lines = to.transposed ? transpose(pasted) : pasted;
  const errors: InputError[] = [];
  const attempt = (read: () => Headed | null): Pasted[] => {
    try {
      const headed = read();
      return headed ? [place(headed, to)] : [];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(error);
      return [];
    }
  };
  const bare = () => attempt(() => ({ rows: null, states: null, body: lines }));
  // States may be named 0 and 1, so numbers that fit are never taken for headers.
  const numeric = lines.every((line) => line.every((cell) => cell === "" || isNumber(cell)));
  const [plain] = numeric ? bare() : [];
  if (plain) return plain;
  // Headers say which way the table lies. Where both axes have the same states, the sums do.
  const [straight] = attempt(() => readHeaders(to.sheet, lines));
  if (straight && isWhole(to.sheet, straight.values)) return straight;
  const [turned] = attempt(() => {
    const headed = readHeaders(to.sheet, transpose(lines));
    return !straight || (headed?.rows && headed.states) ? headed : null;
  });
  const best = turned && isWhole(to.sheet, turned.values) ? turned : (straight ?? turned);
  if (best) return best;
  if (errors.length === 0) bare();
  throw errors[0];
}
