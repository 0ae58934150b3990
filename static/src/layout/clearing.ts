/**
 * Graphviz leaves room for arcs that bend, but ours are straight, and one that passes behind a card
 * looks as if it started there. So cards are slid sideways for as long as that uncovers arcs.
 */

import { arcBetween, type Box, type Card, crosses, grow, overlaps } from "../canvas/geometry";

/** The search grows with the cube of the size, and a larger drawing is seldom read whole. */
const MOST = 60;
const GAP = 24;
const MARGIN = 6;
/** The shortest first. */
const SLIDES = [1, 2, 3, 4, 6, 8, 11, 14].flatMap((steps) => [steps * GAP, -steps * GAP]);

/** Places in the list of cards. */
type Arc = [parent: number, child: number];

/** For each time that an arc passes behind a card, that card and the arc's ends. */
function crossings(boxes: Box[], arcs: Arc[]): number[][] {
  const padded = boxes.map((box) => grow(box, MARGIN));
  const found: number[][] = [];
  for (const [parent, child] of arcs) {
    const line = arcBetween(boxes[parent] as Box, boxes[child] as Box);
    padded.forEach((box, at) => {
      if (at !== parent && at !== child && crosses(line, box)) found.push([at, parent, child]);
    });
  }
  return found;
}

/** Moves one box sideways, pushing along any that are in its way. */
function slide(boxes: Box[], at: number, dx: number): Box[] {
  const start = boxes[at] as Box;
  const ahead = [...boxes.entries()]
    .filter(([, box]) => (box.x - start.x) * dx > 0)
    .sort(([, a], [, b]) => (a.x - b.x) * dx);
  const moved = new Map([[at, { ...start, x: start.x + dx }]]);
  for (const [place, box] of ahead) {
    let { x } = box;
    for (const other of moved.values()) {
      if (!overlaps({ ...other, x: box.x }, box)) continue;
      x =
        dx > 0 ? Math.max(x, other.x + other.width + GAP) : Math.min(x, other.x - GAP - box.width);
    }
    if (x !== box.x) moved.set(place, { ...box, x });
  }
  return boxes.map((box, place) => moved.get(place) ?? box);
}

function improved(boxes: Box[], arcs: Arc[]): Box[] | null {
  const found = crossings(boxes, arcs);
  const involved = new Set(found.flat());
  for (const dx of SLIDES) {
    for (const at of involved) {
      const tried = slide(boxes, at, dx);
      if (crossings(tried, arcs).length < found.length) return tried;
    }
  }
  return null;
}

export function clearArcs(cards: Card[]): Card[] {
  const places = new Map(cards.map(({ node }, at) => [node.id, at]));
  const arcs = cards.flatMap(({ node }, child) =>
    node.parents
      .flatMap(({ id, delay }) => (delay ? [] : (places.get(id) ?? [])))
      .map((parent): Arc => [parent, child]),
  );
  // A card must not be slid into another group's frame.
  if (Math.max(arcs.length, cards.length) > MOST || cards.some(({ node }) => node.group))
    return cards;
  let boxes: Box[] = cards.map((card) => grow(card, 0));
  for (let next = improved(boxes, arcs); next; next = improved(boxes, arcs)) boxes = next;
  return cards.map((card, at) => ({ ...card, ...boxes[at] }));
}
