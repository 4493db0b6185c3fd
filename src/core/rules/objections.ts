import { unique } from "../checks/check.ts";
import { isPublished, nounFor, type Text, type TextKind } from "../checks/kinds.ts";
import type { Answer } from "../host/hook.ts";
import type { Action } from "../style/rules.ts";
import { shortHash } from "../text/hash.ts";
import { GAP } from "../text/letters.ts";
import { entryOf, groupBy } from "../text/maps.ts";
import { printable, quoted } from "../text/printable.ts";
import type { CheckedText } from "./checker.ts";
import { factsIn, fileAndLine, MAX_TRIES } from "./feedback.ts";
import { score } from "./verdict.ts";

// What is said at once of a comment, document, commit or pull request that broke a rule.

/** What became of one text, as its author was told. */
export interface Objection {
  about: TextKind;
  /** A hash of the text. Unset where a text kept the rules after others had not. */
  text?: string;
  /** Tells the texts of one edit from those of the next. */
  call?: string;
  /** Its command was sent back in this turn, so the next of that kind in the turn goes through. */
  sentBackIn?: string;
}

export interface Outcome {
  answer: Answer;
  /** To be remembered. */
  objections: Objection[];
}

/** The call that wrote the texts. */
export interface Occasion {
  /** The call's input. Only words that are in it are quoted, since the model may not be allowed to read a file. */
  typed: string;
  /** What its author was told before. */
  heard?: Objection[];
  turn?: string;
  /** False where nothing can be stored. */
  canRemember?: boolean;
}

const MAX_NAMED = 5;
const OPENING_CHARACTERS = 50;

const isBroken = ({ broken }: CheckedText): boolean => broken.length > 0;

const objectionTo = ({ text: { kind, file = "", text, trailers = "" } }: CheckedText): Objection => ({
  about: kind,
  text: shortHash(`${file} ${text}${trailers}`),
});

function isNewTo(heard: Objection[]): (checked: CheckedText) => boolean {
  const keyOf = ({ about, text }: Objection): string => `${about} ${text}`;
  const keys = new Set(heard.map(keyOf));
  return (checked) => !keys.has(keyOf(objectionTo(checked)));
}

function openingOf({ text }: Text, typed: string): string {
  const start = [...text.slice(0, 1000).replaceAll(GAP, "...").trim().replace(/\s+/g, " ")];
  const opening = start.slice(0, OPENING_CHARACTERS).join("");
  const isTyped = opening.split(/[\s"'`\\]+|\.\.\./).every((word) => typed.includes(word));
  return isTyped ? ` ${quoted(opening + (start.length > OPENING_CHARACTERS ? "..." : ""))}` : "";
}

function listOf(offences: CheckedText[], typed: string): string {
  const lines = offences.slice(0, MAX_NAMED).map(({ text, broken }) => {
    const place = text.file ? ` at ${fileAndLine(text)}` : "";
    return printable(`The ${nounFor(text.kind)}${openingOf(text, typed)}${place} broke a rule: ${factsIn(broken)}`);
  });
  return [...lines, ...(offences.length > MAX_NAMED ? [`So did ${offences.length - MAX_NAMED} more.`] : [])].join("\n");
}

/** How many edits in a row have broken a rule on this kind of text. */
function triesAt(kind: TextKind, heard: Objection[]): number {
  const own = heard.filter(({ about }) => about === kind);
  return unique(own.slice(own.findLastIndex(({ text }) => !text) + 1).map(({ call }) => call)).length;
}

/** Never blocks. It names each text once, and gives up on a kind after some tries. */
function afterEdit(texts: CheckedText[], { typed, heard = [] }: Occasion): Outcome {
  const fresh = texts.filter(isBroken).filter(isNewTo(heard));
  const tries = new Map<TextKind, number>();
  const triesBefore = ({ text: { kind } }: CheckedText): number => entryOf(tries, kind, () => triesAt(kind, heard));
  const told = fresh.filter((one) => triesBefore(one) < MAX_TRIES);
  const givenUp = fresh.filter((one) => triesBefore(one) === MAX_TRIES);
  const mended = [...groupBy(texts, ({ text }) => text.kind)].flatMap(([about, own]) =>
    score(own).followed && triesAt(about, heard) > 0 ? { about } : [],
  );
  const call = shortHash(typed);
  const text = `${listOf(told, typed)}\nThe edit was made. Correct only the text that you added.`;
  const notice = `${listOf(givenUp.slice(0, 1), typed)} Claude has had ${MAX_TRIES} tries in a row, and gets no more feedback until such a text follows the rules.`;
  return {
    answer: { text: told.length > 0 ? text : undefined, notices: givenUp.length > 0 ? [notice] : [] },
    objections: [...mended, ...fresh.map((one) => ({ ...objectionTo(one), call }))],
  };
}

function beforeCommand(texts: CheckedText[], { typed, heard = [], turn = "", canRemember = true }: Occasion): Outcome {
  const isRetry = ({ text }: CheckedText): boolean =>
    heard.findLast(({ about }) => about === text.kind)?.sentBackIn === turn;
  // The very same message may come again later, as after a failed pre-commit hook or at the user's word.
  const isNew = isNewTo(heard);
  // Where nothing can be remembered, each try would look like the first, and the command would never run.
  const isFirstTry = (one: CheckedText): boolean => canRemember && !isRetry(one) && isNew(one);
  const offences = texts.filter(isBroken);
  const asks = (action: Action | undefined, some = offences): boolean =>
    some.some(({ broken }) => broken.some((one) => one.action === action));
  const list = listOf(offences, typed);
  if (asks("deny") || asks(undefined, offences.filter(isFirstTry))) {
    const reason = `${list}\nNothing was run. Rewrite it, then repeat the whole command.`;
    const objections = offences.map((one) => ({ ...objectionTo(one), sentBackIn: turn }));
    return { answer: { decision: { action: "deny", reason } }, objections };
  }
  const objections = texts.filter(isRetry).map(objectionTo);
  if (asks("ask")) return { answer: { decision: { action: "ask", reason: list } }, objections };
  if (offences.length === 0) return { answer: {}, objections };
  const notice = `${list.replaceAll("\n", " ")} It was let through.`;
  return { answer: { text: asks("warn") ? notice : undefined, notices: [notice] }, objections };
}

/** `texts` are those of one call: all published, or all in files. */
export const objectTo = (texts: CheckedText[], occasion: Occasion): Outcome =>
  (texts.some(({ text }) => isPublished(text.kind)) ? beforeCommand : afterEdit)(texts, occasion);
