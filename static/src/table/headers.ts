/** Telling the headers of pasted lines from their numbers, and matching the headers by name. */

import { InputError, isNumber, quote, run } from "../shared/numbers";
import type { Named, Sheet, SheetAxis } from "./sheet";
import { headerText, type Lines } from "./tsv";

export interface Headed {
  /** Null where the lines have no such headers. */
  rows: number[] | null;
  states: number[] | null;
  body: Lines;
}

const SUM = /^(sum|total|Σ)$/i;

/** An exact match wins. Case is otherwise ignored, since Excel turns true into TRUE. */
export function finder(items: Named[]): (text: string) => number | undefined {
  const spellings = [({ name }: Named) => name, ({ label }: Named) => label, headerText];
  const entries = spellings.flatMap((spell) => items.map((item, at) => [spell(item), at] as const));
  const exact = new Map(entries);
  const loose = new Map(entries.map(([text, at]) => [text.toLowerCase(), at]));
  return (text) => exact.get(text) ?? loose.get(text.toLowerCase());
}

export function stateFinder(axis: SheetAxis): (text: string) => number {
  const find = finder(axis.states);
  return (text) => {
    const at = find(text);
    if (at === undefined) throw new InputError(`${quote(text)} is not a state of ${axis.label}.`);
    return at;
  };
}

function distinct(places: number[], name: (at: number) => string): number[] {
  const seen = new Set<number>();
  const again = places.findIndex((place) => seen.size === seen.add(place).size);
  if (again >= 0) throw new InputError(`${quote(name(again))} is there twice.`);
  return places;
}

/** The column of each given axis, if the line opens with all of their names. */
function axisColumns({ given }: Sheet, line: string[]): number[] | null {
  const named = line.slice(0, given.length).map(finder(given));
  const columns = given.map((_, axis) => named.indexOf(axis));
  return columns.includes(-1) ? null : columns;
}

/** How many columns come before the numbers. */
function leadingColumns(sheet: Sheet, lines: Lines): number {
  const { given, own } = sheet;
  const [first = []] = lines;
  const last = lines.at(-1) ?? [];
  const spare = first.length > own.states.length;
  // A table without parents may still have a label beside its one row.
  if (given.length === 0) return spare && !isNumber(last[0] ?? "") ? 1 : 0;
  if (first.length <= given.length) return 0;
  if (axisColumns(sheet, first)) return given.length;
  const text = last[given.length - 1] ?? "";
  const isState = given.some(({ states }) => finder(states)(text) !== undefined);
  return (isNumber(text) ? spare && isState : spare || isState) ? given.length : 0;
}

/** An empty header repeats the one above it, as merged cells do. */
function namedRows(sheet: Sheet, lines: Lines, columns: number[]): number[] {
  let rows = lines.map(() => 0);
  sheet.given.forEach((axis, at) => {
    const find = stateFinder(axis);
    let text = "";
    rows = rows.map((row, line) => {
      text = lines[line]?.[columns[at] ?? at] || text;
      return row * axis.states.length + find(text);
    });
  });
  return distinct(rows, (line) => lines[line]?.slice(0, columns.length).join(", ") ?? "");
}

/** Reads lines that hold one row each. Null if they have no headers. */
export function readHeaders(sheet: Sheet, pasted: Lines): Headed | null {
  const findOwn = finder(sheet.own.states);
  const isOwn = (text: string) => findOwn(text) !== undefined;
  const corner = pasted[0]?.at(-1) ?? "";
  const lines = SUM.test(corner) && !isOwn(corner) ? pasted.map((l) => l.slice(0, -1)) : pasted;
  const [first = []] = lines;
  const lead = leadingColumns(sheet, lines);
  const top = first.slice(lead);
  const opensRow =
    sheet.given.length > 0 &&
    lead > 0 &&
    sheet.given.every(({ states }, at) => finder(states)(first[at] ?? "") !== undefined);
  const hasTop =
    lines.length > 1 &&
    !opensRow &&
    top.some((text) => (lead ? text !== "" : isOwn(text))) &&
    top.every((text) => isOwn(text) || !isNumber(text));
  if (!hasTop && !lead) return null;
  const labels = first.slice(0, Math.max(0, first.findIndex(isOwn)));
  const stranger = labels.find((text) => text && finder(sheet.given)(text) === undefined);
  if (hasTop && labels.length > lead && stranger) {
    throw new InputError(
      `${quote(stranger)} is neither a parent nor a state of ${sheet.own.label}.`,
    );
  }
  const data = hasTop ? lines.slice(1) : lines;
  const columns = (hasTop && axisColumns(sheet, first)) || run(0, lead);
  return {
    states: hasTop ? distinct(top.map(stateFinder(sheet.own)), (at) => top[at] ?? "") : null,
    rows: lead ? namedRows(sheet, data, columns) : null,
    body: data.map((line) => line.slice(lead)),
  };
}
