/** What the home page shares with the editor about data. */

import { storage } from "./storage";

type Unfinished = "upload" | "job";

const keyFor = (model: string): string => `beliefboard.unfinished.${model}`;

export const isData = ({ name }: File): boolean => /\.(csv|tsv|xlsx)$/i.test(name);

/** Has the model open on its Data tab next time, or with null no longer. */
export function noteUnfinished(model: string, what: Unfinished | null): void {
  if (what) storage.setItem(keyFor(model), what);
  else storage.removeItem(keyFor(model));
}

export function takeUnfinished(model: string): Unfinished | null {
  const what = storage.getItem(keyFor(model)) as Unfinished | null;
  noteUnfinished(model, null);
  return what;
}
