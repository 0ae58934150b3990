/** What could come next at the caret. It reads a formula loosely; the server is the judge. */

import { label } from "../store/model";
import type { NodeRecord, StateRecord } from "../store/protocol";
import { isKeyword, spelt, WORD, type Word, words } from "./spelling";

export interface Suggestion {
  label: string;
  /** What is inserted. */
  text: string;
  sort: "parent" | "state" | "function" | "keyword";
  detail: string;
}

/** The nodes that may be named. A node's formula has an `owner`; a sentence has none. */
export interface Scope {
  nodes: NodeRecord[];
  owner?: NodeRecord;
}

interface Completion {
  /** The span that a suggestion replaces. */
  start: number;
  end: number;
  suggestions: Suggestion[];
  /** Whether a name has been begun and is not yet whole, so that Enter or Tab should finish it. */
  begun: boolean;
}

interface Token {
  /** Without its quotes. */
  text: string;
  start: number;
  end: number;
  isName: boolean;
  unclosed: boolean;
}

const MOST_SUGGESTIONS = 40;
const TOKEN = new RegExp(
  String.raw`(?<quote>["'])(?<inside>(?:(?!\k<quote>)[^]|\k<quote>{2})*)(?<closing>\k<quote>)?` +
    String.raw`|[\d.]+(?:[eE][-+]?\d+)?%?|(?<word>${WORD}(?:\[[t\d-]*)?)|[=!<>]=|<>|\S`,
  "gu",
);

function tokens(text: string): Token[] {
  return [...text.matchAll(TOKEN)].map(({ 0: whole, index, groups = {} }) => {
    const { quote, inside, closing, word } = groups;
    return {
      text: quote ? (inside ?? "").replaceAll(quote + quote, quote) : whole,
      start: index,
      end: index + whole.length,
      isName: Boolean(quote ?? word),
      unclosed: Boolean(quote && !closing),
    };
  });
}

function naming(
  named: NodeRecord | StateRecord,
  sort: Suggestion["sort"],
  detail: string,
): Suggestion {
  return { label: label(named), text: spelt(label(named)), sort, detail };
}

function statesOf(node: NodeRecord): Suggestion[] {
  return node.states.map((state) => naming(state, "state", `A state of ${label(node)}`));
}

function signature({ name, parameters, summary }: Word): string {
  return `${name}(${parameters})${summary && `: ${summary}`}`;
}

function wording(word: Word): Suggestion {
  if (isKeyword(word)) {
    return { label: word.name, text: `${word.name} `, sort: "keyword", detail: "" };
  }
  return { label: word.name, text: `${word.name}(`, sort: "function", detail: signature(word) };
}

function candidates({ nodes, owner }: Scope, before: Token[]): Suggestion[] {
  const [subject, last] = [before.at(-2), before.at(-1)];
  const names = nodes.map((node) =>
    naming(
      node,
      "parent",
      `${owner ? "A parent" : "A node"}: ${node.states.map(label).join(", ")}`,
    ),
  );
  const compared = nodes.find((node) =>
    [node.name, node.title].some((name) => name.toLowerCase() === subject?.text.toLowerCase()),
  );
  if (compared && /^(=|==|!=|<>|≠)$/.test(last?.text ?? ""))
    return [...statesOf(compared), ...names];
  const language = words.value.filter(({ name }) => !owner || name !== "given").map(wording);
  const keywords = language.filter(({ sort }) => sort === "keyword");
  const afterKeyword = keywords.some(
    ({ label }) => label === last?.text && last.end - last.start === label.length,
  );
  if (last && !afterKeyword && (last.isName || /^[\d.)]/.test(last.text))) {
    const joining = keywords.filter(({ label }) => label !== "not" && label !== "if");
    // A narrow panel shows only the first few.
    return joining.sort((a, b) => Number(b.label === "given") - Number(a.label === "given"));
  }
  return [...names, ...(owner ? statesOf(owner) : []), ...language];
}

export function complete(scope: Scope, text: string, caret: number): Completion {
  const before = tokens(text.slice(0, caret));
  const typing = before.at(-1)?.isName && before.at(-1)?.end === caret ? before.pop() : undefined;
  const typed = typing?.text.toLowerCase() ?? "";
  const whole = typing && tokens(text).find(({ start }) => start === typing.start);
  // A quote that was just opened would seem to close at the start of the next quoted name.
  const balanced = !tokens(text).at(-1)?.unclosed;
  const all = candidates(scope, before);
  const starts = (each: Suggestion) => each.label.toLowerCase().startsWith(typed);
  const within = (each: Suggestion) =>
    !starts(each) && each.label.toLowerCase().includes(` ${typed}`);
  const suggestions = [...all.filter(starts), ...all.filter(within)].slice(0, MOST_SUGGESTIONS);
  const finished =
    whole && all.some((each) => each.text.trim() === text.slice(whole.start, whole.end));
  return {
    start: typing?.start ?? caret,
    end: whole && balanced ? whole.end : caret,
    suggestions,
    begun: typing !== undefined && !finished && suggestions.length > 0,
  };
}

/** The function whose brackets the caret is in, and which of its arguments it is at. */
export function enclosingCall(
  text: string,
  caret: number,
): { word: Word; argument: number } | undefined {
  const open: { word?: Word; argument: number }[] = [];
  let previous = "";
  for (const token of tokens(text.slice(0, caret))) {
    const symbol = token.isName ? "" : token.text;
    const top = open.at(-1);
    if (symbol === "(") {
      open.push({
        word: words.value.find((w) => w.name === previous && w.parameters !== null),
        argument: 0,
      });
    } else if (symbol === ")") open.pop();
    else if (symbol === "," && top) top.argument += 1;
    previous = token.text.toLowerCase();
  }
  const call = open.findLast(({ word }) => word);
  return call?.word && { word: call.word, argument: call.argument };
}
