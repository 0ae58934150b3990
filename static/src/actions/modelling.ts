import { showStep } from "../data/opening";
import { hasHistory } from "../history/api";
import { revisionsShown } from "../history/listing";
import { addParents, chooseKind, type Kind, kindsFor } from "../kinds/kinds";
import { numbering } from "../node/numbers";
import { reportOpen } from "../report/opening";
import { nameWanted } from "../scenarios/matching";
import { select, selectedNodes } from "../store/selection";
import { showTab } from "../store/side";
import type { Action } from "./actions";
import { hasStates, onNode } from "./subjects";

const becomes = (label: string, kind: Kind): Action => ({
  label,
  edits: true,
  ...onNode(
    (node) => kindsFor(node).includes(kind),
    (node) => chooseKind(node, kind),
  ),
});

const inHistory = (view: "Revisions" | "Trace a belief") => ({
  run() {
    showTab("History");
    revisionsShown.value = view === "Revisions";
  },
  enabled: () => hasHistory.value,
});

/** Actions on a model's numbers. */
export const modelling = {
  useTable: becomes("Use a plain table", "table"),
  useDeterministic: becomes("Make deterministic", "deterministic"),
  useNoisyMax: becomes("Use noisy-OR or noisy-MAX", "noisy_max"),
  useFormula: becomes("Use a formula", "formula"),
  useRanked: becomes("Make a ranked node", "ranked"),
  numberStates: {
    label: "Give the states values or intervals…",
    edits: true,
    ...onNode(hasStates, ({ id }) => {
      showTab("Node");
      numbering.value = id;
    }),
  },
  linkSelected: {
    label: "Make the others parents of the last selected",
    edits: true,
    async run() {
      const ids = selectedNodes.value.map(({ id }) => id);
      const child = ids.pop();
      if (child && (await addParents(child, ids))) select([child]);
    },
    enabled: () => selectedNodes.value.length > 1,
  },
  scenarios: { label: "Scenarios", alias: "compare", run: () => showTab("Scenarios") },
  saveScenario: {
    label: "Save the findings as a scenario…",
    edits: true,
    run() {
      showTab("Scenarios");
      nameWanted.value = true;
    },
  },
  data: {
    label: "Learn from data…",
    alias: "upload csv excel fit score sample",
    run: () => showStep("Data"),
  },
  history: {
    label: "History",
    alias: "revisions versions restore",
    ...inHistory("Revisions"),
  },
  trace: { label: "Trace a belief through the history", ...inHistory("Trace a belief") },
  problems: {
    label: "Problems",
    run: () => document.querySelector<HTMLElement>(".problems-button")?.click(),
  },
  report: {
    label: "Printable report…",
    run() {
      reportOpen.value = true;
    },
  },
} satisfies Record<string, Action>;
