import { useLayoutEffect, useState } from "preact/hooks";
import { actions, allActions, isEnabled } from "../actions/actions";
import { type Entry, nodeEntry, question } from "../actions/choosing";
import { shortcutOf } from "../actions/shortcuts";
import { type Box, bounds } from "../canvas/geometry";
import { placedCards, whole } from "../canvas/scene";
import { goTo, revealBox } from "../canvas/viewport";
import { closeDialog, Dialog } from "../shared/Dialog";
import { replaceFindings } from "../store/findings";
import { label, orderedNodes, orderedScenarios } from "../store/model";
import { select, selectGroup } from "../store/selection";

const MOST_SHOWN = 60;

/** Whatever is found is selected and shown, and the drawing takes the keys. */
function places(): Entry[][] {
  const { frames, stickies, arcs } = whole.value;
  const going = (go: () => void) => () => {
    go();
    document.querySelector<HTMLElement>(".surface")?.focus();
  };
  const place = (text: string, hint: string, box: Box, choose: () => void): Entry => ({
    text,
    alias: hint,
    hint,
    run: going(() => {
      revealBox(box);
      choose();
    }),
  });
  return [
    orderedNodes.value.map((node) =>
      nodeEntry(
        node,
        "Node",
        going(() => goTo(node.id)),
      ),
    ),
    orderedScenarios.value.map(({ name, findings }) => ({
      text: name,
      alias: "Scenario",
      hint: "Scenario",
      run: () => replaceFindings(findings),
    })),
    frames.map((frame) =>
      place(frame.group.name, "Group", frame, () => selectGroup(frame.group.id)),
    ),
    stickies.map((sticky) => place(sticky.note.text, "Note", sticky, () => select([sticky.key]))),
    arcs.map(({ parent, child, key, delay }) => {
      const ends = [parent, child].flatMap((id) => placedCards.value.get(id) ?? []);
      const text = ends.map(({ node }) => label(node)).join(" → ");
      return place(delay ? `${text}, delay ${delay}` : text, "Arc", bounds(ends), () =>
        select([], [key]),
      );
    }),
  ];
}

function everything(): Entry[] {
  const commands = allActions
    .filter((action) => !action.unlisted && isEnabled(action))
    .map((action) => ({
      text: action.label,
      alias: action.alias,
      hint: shortcutOf(action),
      run: action.run,
    }));
  // Arcs come last, since every one of them repeats the names of two nodes.
  return places().toSpliced(-1, 0, commands).flat();
}

/** Entries that hold every word: an exact match first, then those that start with the query. */
function search(entries: Entry[], typed: string): Entry[] {
  const query = typed.trim().toLowerCase();
  const words = query.split(/\s+/);
  const holds = ({ text, alias = "" }: Entry) => {
    const terms = `${text} ${alias}`.toLowerCase();
    return words.every((word) => terms.includes(word));
  };
  const rank = ({ text }: Entry) =>
    text.toLowerCase() === query ? 0 : text.toLowerCase().startsWith(query) ? 1 : 2;
  return entries.filter(holds).sort((a, b) => rank(a) - rank(b));
}

function Chooser({ prompt, entries }: { prompt: string; entries: Entry[] }) {
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const found = search(entries, query);
  const shown = found.slice(0, MOST_SHOWN);

  useLayoutEffect(() => {
    document.getElementById(`found-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);

  function choose(entry?: Entry): void {
    if (!entry) return;
    closeDialog();
    entry.run();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: shown.length - 1 }[event.key];
    if (step !== undefined) setActive((active + step) % (shown.length || 1));
    else if (event.key === "Enter" && !event.isComposing) choose(shown[active]);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog label="Find" class="find-dialog">
      <input
        role="combobox"
        aria-label={prompt}
        aria-expanded="true"
        aria-controls="found"
        aria-activedescendant={shown.length ? `found-${active}` : undefined}
        placeholder={prompt}
        autocomplete="off"
        spellcheck={false}
        onInput={({ currentTarget }) => {
          setQuery(currentTarget.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id="found" role="listbox" aria-label="Matches">
        {shown.map((entry, i) => (
          <button
            key={i}
            id={`found-${i}`}
            type="button"
            class="menu-item"
            role="option"
            tabIndex={-1}
            aria-selected={i === active}
            onPointerMove={() => setActive(i)}
            onClick={() => choose(entry)}
          >
            <span class="ellipsis">{entry.text}</span>
            <kbd>{entry.hint}</kbd>
          </button>
        ))}
      </div>
      {found.length === 0 && <p>Nothing matches.</p>}
      {found.length > MOST_SHOWN && <p>Keep typing to narrow {found.length} matches.</p>}
    </Dialog>
  );
}

export function Find() {
  const [entries] = useState(everything);
  return <Chooser prompt={actions.find.label} entries={entries} />;
}

/** The answer that an action needs, such as the node at which an arc is to end. */
export const Choice = () => <Chooser key={question.value.prompt} {...question.value} />;
