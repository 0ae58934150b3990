/** A small policy in plain words. They cover the situations that arise when it is followed. */

import { nodeLabel, stateLabel } from "../analyses/named";
import { joined } from "../shared/wording";
import type { Policy, PolicyRow } from "../store/answerTypes";
import { exceeds } from "./wording";

const MOST_ROWS = 256;
const MOST_CASES = 4;

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** For each parent, the states that it may have, or null for any. */
type Case = (string[] | null)[];

const covers = (wanted: Case, { states }: PolicyRow) =>
  wanted.every((allowed, at) => !allowed || allowed.includes(states[at] ?? ""));

/** The row's situation, widened for as long as the same option is best throughout. */
function widened(row: PolicyRow, rows: PolicyRow[]): Case {
  const holds = (wider: Case) =>
    rows.every((each) => each.best === row.best || !covers(wider, each));
  let found: Case = row.states.map((state) => [state]);
  for (const at of found.keys()) if (holds(found.with(at, null))) found = found.with(at, null);
  for (const at of found.keys()) {
    for (const other of rows) {
      const allowed = found[at];
      if (!allowed || covers(found, other) || !covers(found.with(at, null), other)) continue;
      const wider = found.with(at, [...allowed, other.states[at] ?? ""]);
      if (holds(wider)) found = wider;
    }
  }
  return found;
}

function casesFor(option: string, rows: PolicyRow[]): Case[] {
  const cases: Case[] = [];
  for (const row of rows) {
    if (row.best === option && !cases.some((each) => covers(each, row)))
      cases.push(widened(row, rows));
  }
  return cases;
}

function isTied({ utilities }: PolicyRow): boolean {
  const open = utilities.filter((each) => each !== null);
  return open.length > 1 && !exceeds(Math.max(...open), Math.min(...open));
}

/** Empty if the policy cannot be said briefly. */
export function policyInWords({ decision, parents, rows: all, rows_left_out }: Policy): string {
  const rows = all.filter(({ probability }) => probability > 0);
  if (rows_left_out || rows.length === 0 || rows.length > MOST_ROWS) return "";
  if (rows.every(isTied)) return "The options are equally good.";
  const length = (cases: Case[]) => cases.length + cases.flat(2).filter(Boolean).length;
  // The option that takes most words to describe is the one to call usual.
  const [usual, ...others] = [...new Set(rows.map(({ best }) => best))]
    .map((option) => ({ name: `“${stateLabel(decision, option)}”`, cases: casesFor(option, rows) }))
    .sort((a, b) => length(b.cases) - length(a.cases));
  if (!usual || others.flatMap(({ cases }) => cases).length > MOST_CASES) return "";
  const condition = (each: Case) =>
    joined(
      parents.flatMap((parent, at) => {
        const states = each[at]?.map((state) => stateLabel(parent, state));
        return states ? `${nodeLabel(parent)} is ${either.format(states)}` : [];
      }),
    );
  const when = (cases: Case[]) => cases.map(condition).join(", or ");
  const [only] = others;
  if (!only) return `Choose ${usual.name}${rows.length > 1 ? ", whatever is seen" : ""}.`;
  if (others.length === 1)
    return `Choose ${usual.name} unless ${when(only.cases)}; then choose ${only.name}.`;
  const rules = others.map(({ name, cases }) => `If ${when(cases)}, choose ${name}.`);
  return `${rules.join(" ")} Otherwise choose ${usual.name}.`;
}
