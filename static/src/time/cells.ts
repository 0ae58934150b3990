/** Findings as the cells of a grid with a row for each step and a column for each node. */

import { computed } from "@preact/signals";
import { isNumeric } from "../shared/moments";
import { InputError, quote } from "../shared/numbers";
import { counted, listed } from "../shared/wording";
import { enteredList, findingOn, placeOf, replaceFindings } from "../store/findings";
import { label, orderedNodes } from "../store/model";
import type { Finding, Id, NodeRecord } from "../store/protocol";
import { horizon, idAt, isTemporal } from "../store/steps";
import { finder } from "../table/headers";
import { headerText, type Lines, transpose } from "../table/tsv";

export const columns = computed(() => orderedNodes.value.filter(isTemporal));

interface Cell {
  node: NodeRecord;
  step: number;
  text: string;
}

const STEP_HEADER = /^(step|t|time)?$/i;
const MISSING = /^(|\?|\*|-|n\/?a)$/i;

const namedOf = (items: { id: Id; name: string; title: string }[]) =>
  items.map((item) => ({ id: item.id, name: item.name, label: label(item) }));

/** By its name, or else by a beginning that no other state has. */
function stateOf(node: NodeRecord, text: string, abbreviated: boolean): Id | undefined {
  const exact = node.states[finder(namedOf(node.states))(text) ?? -1];
  const begun = node.states.filter((each) =>
    label(each).toLowerCase().startsWith(text.toLowerCase()),
  );
  return (exact ?? (abbreviated && begun.length === 1 ? begun[0] : undefined))?.id;
}

/** Undefined for a cell that stands for no finding. */
function readCell({ node, step, text }: Cell, abbreviated: boolean): Finding | undefined {
  const place = { node: node.id, step: step || undefined };
  const value =
    isNumeric(node) && text ? Number(text.replace(/^(-?\d+),(\d{1,2})$/, "$1.$2")) : NaN;
  const state = text && stateOf(node, text, abbreviated && Number.isNaN(value));
  if (state) return { kind: "state", ...place, state };
  if (MISSING.test(text)) return undefined;
  if (Number.isFinite(value)) return { kind: "value", ...place, value };
  if (node.kind === "utility")
    throw new InputError(`${label(node)} is a utility, and takes no findings.`);
  throw new InputError(
    `${quote(text)} at step ${step} is not a state of ${label(node)}, which has ${listed(node.states.map(label))}.`,
  );
}

/** Enters them all, or throws and enters none. An empty cell retracts. */
export function writeCells(cells: Cell[], abbreviated = false): void {
  const last = cells.reduce((most, { step }) => Math.max(most, step), 0);
  if (last > horizon.value) {
    throw new InputError(
      `That reaches step ${last}, but the model's last step is ${horizon.value}.`,
    );
  }
  const read = cells.flatMap((cell) => readCell(cell, abbreviated) ?? []);
  const places = new Set(cells.map(({ node, step }) => idAt(node.id, step)));
  replaceFindings([...enteredList().filter((each) => !places.has(placeOf(each))), ...read]);
}

/** As `writeCells` would read it back. Empty for the kinds of finding that a cell cannot hold. */
export function cellText(node: NodeRecord, step: number): string {
  const finding = findingOn(idAt(node.id, step));
  if (finding?.kind === "value") return `${finding.value}`;
  const state = finding?.kind === "state" && node.states.find(({ id }) => id === finding.state);
  return state ? headerText({ label: label(state) }) : "";
}

/** Lines under a header of nodes' names, after a column of steps or else from `first` on. */
function headedCells([header = [], ...body]: Lines, first: number): Cell[] | undefined {
  const find = finder(namedOf(columns.value));
  const named = header.map((text) => columns.value[find(text) ?? -1]);
  const stepped = !named[0] && STEP_HEADER.test(header[0] ?? "");
  if (body.length === 0 || !named.some(Boolean)) return undefined;
  const stranger = header.find((_, at) => !named[at] && !(stepped && at === 0));
  if (stranger !== undefined) {
    throw new InputError(`${quote(stranger)} is not a node that changes over time.`);
  }
  return body.flatMap((line, row) => {
    if (stepped && !/^\d+$/.test(line[0] ?? "")) {
      throw new InputError(`${quote(line[0] ?? "")} is not the number of a step.`);
    }
    const step = stepped ? Number(line[0]) : first + row;
    return named.flatMap((node, at) => (node ? { node, step, text: line[at] ?? "" } : []));
  });
}

/** Pasted lines go by their headers, along the top or down the side, or else from the given cell. */
export function pastedCells(lines: Lines, column: number, first: number): Cell[] {
  const find = finder(namedOf(columns.value));
  const namesNode = (text = "") => find(text) !== undefined;
  const sideways =
    lines.length === 1
      ? !namesNode(lines[0]?.[1])
      : lines.slice(1).every(([text]) => namesNode(text));
  const headed = headedCells(sideways ? transpose(lines) : lines, first);
  if (headed) return headed;
  const [wanted, room] = [lines[0]?.length ?? 0, columns.value.length - column];
  if (wanted > room) {
    throw new InputError(
      `That is ${counted(wanted, "column")}, and there is room for ${room}. Each row is a step.`,
    );
  }
  return lines.flatMap((line, row) =>
    line.map((text, at) => ({
      node: columns.value[column + at] as NodeRecord,
      step: first + row,
      text,
    })),
  );
}
