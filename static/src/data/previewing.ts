/** How the chosen data matches the model, and the user's corrections to that. */

import { computed, effect, signal, untracked, useSignalEffect } from "@preact/signals";
import { send } from "../store/commands";
import type { Refused } from "../store/delivery";
import { model, orderedNodes } from "../store/model";
import { notify } from "../store/notices";
import { dataset, datasets, justAdded, keepWithDataset } from "./datasets";
import { work } from "./jobs";
import type { Column, Correction, Matching, Preview } from "./matching";

export const previewing = work<Preview>("preview");

/** All that a matching depends on, so that moving a card or typing a number reads no file. */
export const matchingBasis = computed(() =>
  JSON.stringify([
    dataset.value?.id,
    dataset.value?.matching,
    model.value?.horizon,
    orderedNodes.value.map((node) => [node.id, node.name, node.title, node.constant, node.states]),
  ]),
);

const previewed = signal("");
const latest = signal<{ data: string; preview: Preview } | null>(null);

effect(() => {
  const [data, preview] = [previewing.job.value?.data, previewing.result.value];
  if (!data || !preview) return;
  latest.value = { data, preview };
  untracked(() => inherit(preview));
});

/** A second file with the same headers need not be corrected all over again. */
function inherit({ columns }: Preview): void {
  if (dataset.value?.id !== justAdded.value) return;
  justAdded.value = "";
  if (corrections.value.size > 0) return;
  const names = new Set(columns.map(({ name }) => name));
  for (const { name, matching } of datasets.value ?? []) {
    const shared = Object.entries(matching.columns ?? {}).filter(([column]) => names.has(column));
    if (shared.length === 0) continue;
    keepWithDataset({
      matching: { columns: Object.fromEntries(shared), missing: matching.missing },
    });
    notify(`Your corrections to ${name} were applied to this file too.`);
    return;
  }
}

/** It stays on show while a newer one is awaited, or if that fails. */
export const preview = computed(() =>
  latest.value?.data === dataset.value?.id ? latest.value?.preview : undefined,
);

export const isCurrent = computed(
  () => previewed.value === matchingBasis.value && previewing.result.value !== undefined,
);

export function refreshPreview(): void {
  previewed.value = matchingBasis.value;
  previewing.start();
}

export function useFreshPreview(): void {
  useSignalEffect(() => {
    if (dataset.value && matchingBasis.value !== previewed.peek()) untracked(refreshPreview);
  });
}

export const corrections = computed(
  () => new Map(Object.entries(dataset.value?.matching?.columns ?? {})),
);

export const rematch = (fields: Matching): void =>
  keepWithDataset({ matching: { ...dataset.value?.matching, ...fields } });

/** Replaces the corrections of these columns. */
export const correct = (changed: [column: string, correction: Correction][]): void =>
  rematch({ columns: Object.fromEntries([...corrections.value, ...changed]) });

export const amend = (column: string, fields: Correction): void =>
  correct([[column, { ...corrections.value.get(column), ...fields }]]);

export const guessAgain = (): void => keepWithDataset({ matching: { columns: {} } });

/** Beside columns that hold nodes, the others are more likely to be extras than nodes to come. */
export const fitsModel = computed(() => preview.value?.columns.some(({ use }) => use === "node"));

export const newColumns = computed(
  () => preview.value?.columns.filter(({ use }) => use === "new") ?? [],
);

/** A column stays with its node when that is renamed, and is free again if that is deleted. */
function pin(columns: Column[]): void {
  if (columns.length === 0) return;
  correct(
    columns.map(({ name, node }) => [name, { ...corrections.value.get(name), use: "new", node }]),
  );
}

export function pinMatched(): void {
  const matched = (preview.value?.columns ?? []).filter(({ use }) => use === "node");
  // A choice that the preview does not show yet may have taken the node.
  const chosen = new Set([...corrections.value.values()].map(({ node }) => node));
  pin(matched.filter(({ name, node }) => !corrections.value.get(name)?.use && !chosen.has(node)));
}

export async function addNewNodes(columns: Column[], refused?: Refused): Promise<boolean> {
  const all = isCurrent.value && preview.value?.command;
  if (!all) return false;
  const wanted = new Set(columns.map(({ node }) => node));
  const commands = all.commands.filter((step) => wanted.has(step.id ?? step.node ?? ""));
  pin(columns);
  // A second click must not add them twice.
  previewed.value = "";
  const added = await send({ type: "batch", commands }, refused);
  if (!added) refreshPreview();
  return added;
}
