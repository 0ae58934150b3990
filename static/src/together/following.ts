/** Taking a presenter's findings and view, until the viewer changes either. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { bounds, grow, overlaps } from "../canvas/geometry";
import { focus } from "../canvas/neighbourhood";
import { whole } from "../canvas/scene";
import { showBox, size, view } from "../canvas/viewport";
import { entered, enteredList, replaceFindings } from "../store/findings";
import type { Presenting } from "../store/protocol";
import { listing, narrow, presenting } from "../store/screen";
import { on } from "../store/socket";
import { chosenMode, chosenStep } from "../store/steps";
import { type Peer, peers } from "./peers";

const MARGIN = 64;

const chosen = signal<Peer | null>(null);

export const presenters = computed(() =>
  [...peers.value.values()].filter((peer) => peer.presenting),
);

/** A presenter whose connection drops comes back with another id, and the same name. */
export const followed = computed(
  () =>
    presenters.value.find(({ id }) => id === chosen.value?.id) ??
    presenters.value.find(({ name }) => name === chosen.value?.name),
);

/** What following itself last set. Anything else was the viewer's doing. */
const taken = { findings: entered.peek(), view: view.peek() };

export function follow(peer: Peer | null): void {
  Object.assign(taken, { findings: entered.peek(), view: view.peek() });
  if (peer) presenting.value = false;
  chosen.value = peer;
}

export function present(wanted: boolean): void {
  if (wanted) follow(null);
  presenting.value = wanted;
}

/** As text, which stays the same while only the presenter's pointer or selection moves. */
const wanted = (part: keyof Presenting) =>
  computed(() => JSON.stringify(followed.value?.presenting?.[part]) as string | undefined);
const [wantedFindings, wantedView] = [wanted("findings"), wanted("view")];
const [wantedStep, wantedMode] = [wanted("step"), wanted("mode")];

function takeFindings(text: string): void {
  if (text !== JSON.stringify(enteredList())) replaceFindings(JSON.parse(text));
  taken.findings = entered.value;
}

function takeView(text: string): void {
  const [x, y, right, bottom] = JSON.parse(text) as Presenting["view"];
  const box = { x, y, width: Math.max(1, right - x), height: Math.max(1, bottom - y) };
  focus.value = null;
  const seen = whole.value.cards.filter((card) => overlaps(card, box));
  const content = [...seen, ...whole.value.stickies.filter((note) => overlaps(note, box))];
  // A phone has no room for the empty canvas of a wide screen.
  showBox(narrow.value && content.length ? grow(bounds(content), MARGIN) : box);
  taken.view = view.value;
  if (!listing.value) return;
  // A list has no view to take, so it goes to the first of the cards that the presenter sees.
  const entries = seen.slice(0, 200).map(({ key }) => `.outline [data-node="${key}"]`);
  if (entries.length) document.querySelector(entries.join())?.scrollIntoView({ block: "start" });
}

export function keepFollowing(): void {
  effect(() => {
    const text = wantedFindings.value;
    if (text) untracked(() => takeFindings(text));
  });

  effect(() => {
    const text = wantedView.value;
    if (text && size.value.width) untracked(() => takeView(text));
  });

  effect(() => {
    if (wantedStep.value) chosenStep.value = JSON.parse(wantedStep.value);
    if (wantedMode.value) chosenMode.value = JSON.parse(wantedMode.value);
  });

  // Findings are fitted to each new revision, which is not the viewer's doing.
  for (const type of ["document", "patch"] as const) {
    on(type, () => {
      taken.findings = entered.value;
    });
  }

  effect(() => {
    if (!chosen.value) return;
    if (entered.value !== taken.findings || view.value !== taken.view) chosen.value = null;
  });
}
