/** Tab-separated text, as spreadsheets put it on the clipboard. */

import { tsvFormatRows, tsvParseRows } from "d3-dsv";
import { exactText, isNumber, localComma } from "../shared/numbers";
import { type Block, combination, type Named, type Sheet } from "./sheet";

export type Lines = string[][];

export function transpose(lines: Lines): Lines {
  return (lines[0] ?? []).map((_, column) => lines.map((line) => line[column] ?? ""));
}

/** A rectangle of trimmed cells. Empty lines at the end are dropped. */
export function readLines(text: string): Lines {
  const lines = tsvParseRows(text);
  while (lines.at(-1)?.join("\t").trim() === "" && lines.at(-1)?.length === 1) lines.pop();
  const length = lines.reduce((longest, line) => Math.max(longest, line.length), 0);
  return lines.map((line) => Array.from({ length }, (_, at) => line[at]?.trim() ?? ""));
}

/** The apostrophe stops a spreadsheet from running a name as a formula. */
export function headerText({ label }: Pick<Named, "label">): string {
  return /^[=+\-@]/.test(label) && !isNumber(label) ? `'${label}` : label;
}

function numberText(value: number | null, percent: boolean): string {
  if (value === null) return "";
  const text = exactText(value, percent) + (percent ? "%" : "");
  return localComma ? text.replace(".", ",") : text;
}

export function blockText(
  sheet: Sheet,
  { rows, states, values }: Block,
  options: { percent: boolean; transposed: boolean; headers: boolean },
): string {
  let lines = values.map((line) => line.map((value) => numberText(value, options.percent)));
  if (options.headers) {
    const top = [...sheet.given, ...states.flatMap((state) => sheet.own.states[state] ?? [])];
    const body = rows.map((row, at) => [
      ...combination(sheet, row).map(headerText),
      ...(lines[at] ?? []),
    ]);
    lines = [top.map(headerText), ...body];
  }
  return tsvFormatRows(options.transposed ? transpose(lines) : lines);
}
