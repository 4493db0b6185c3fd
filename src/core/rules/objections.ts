import type { Answer } from "../host/hook.ts";
import { type Action, type Break, factsIn, isPublished, type WrittenKind } from "../style/rules.ts";
import { shortHash } from "../text/hash.ts";
import { printable, quoted } from "../text/printable.ts";

// What is said of a comment, document, commit or pull request that broke a rule.

/** A text that a call adds, and what it broke, if anything. */
export interface Offence {
  kind: WrittenKind;
  text: string;
  file?: string;
  line?: number;
  broken: Break[];
  unchecked: string[];
  /** Of the rules that it broke. Undefined is "send it back once". */
  actions: (Action | undefined)[];
}

/** What one agent has heard. `text` is a hash. */
export interface Objection {
  about: WrittenKind;
  text: string;
  /** Its command was sent back, so the next of that kind goes through. */
  isOpen?: boolean;
}

export interface Outcome {
  answer: Answer;
  /** To be remembered. */
  objections: Objection[];
}

const MAX_NAMED = 5;
const OPENING_CHARACTERS = 50;

const NOUNS: Record<WrittenKind, string> = {
  comment: "comment",
  markdown: "text",
  commit: "commit message",
  "pull-request": "pull request",
};

const objectionTo = ({ kind, file = "", text }: Offence): Objection => ({
  about: kind,
  text: shortHash(`${file} ${text}`),
});

const isAmong = (heard: Objection[], { about, text }: Objection): boolean =>
  heard.some((one) => one.about === about && one.text === text && !one.isOpen);

function named({ kind, text, file, line, broken }: Offence): string {
  const start = [...text.slice(0, 1000).trim().replace(/\s+/g, " ")];
  const opening = start.slice(0, OPENING_CHARACTERS).join("") + (start.length > OPENING_CHARACTERS ? "..." : "");
  const place = file ? ` at ${file}${line ? `:${line}` : ""}` : "";
  return printable(`The ${NOUNS[kind]} ${quoted(opening)}${place} broke a rule: ${factsIn(broken)}`);
}

function listOf(offences: Offence[]): string {
  const more = offences.length > MAX_NAMED ? [`So did ${offences.length - MAX_NAMED} more.`] : [];
  return [...offences.slice(0, MAX_NAMED).map(named), ...more].join("\n");
}

/** Never blocks, and names each text once. */
function afterEdit(texts: Offence[], heard: Objection[]): Outcome {
  const fresh = texts.filter((one) => one.broken.length > 0 && !isAmong(heard, objectionTo(one)));
  const text =
    fresh.length > 0 ? `${listOf(fresh)}\nThe edit was made. Correct only the text that you added.` : undefined;
  return { answer: { text }, objections: fresh.map(objectionTo) };
}

/** Where nothing can be remembered, a command that was sent back once would be sent back for ever. */
function beforeCommand(texts: Offence[], heard: Objection[], canRemember: boolean): Outcome {
  const isRetry = (one: Offence): boolean => heard.findLast(({ about }) => about === one.kind)?.isOpen ?? false;
  // A message that has gone through may come again, as after a failed pre-commit hook.
  const isFirstTry = (one: Offence): boolean => canRemember && !isRetry(one) && !isAmong(heard, objectionTo(one));
  const offences = texts.filter(({ broken }) => broken.length > 0);
  const has = (action: Action): boolean => offences.some(({ actions }) => actions.includes(action));
  const list = listOf(offences);
  if (has("deny") || offences.some((one) => one.actions.includes(undefined) && isFirstTry(one))) {
    const reason = `${list}\nNothing was run. Rewrite it, then repeat the whole command.`;
    const objections = offences.map((one) => ({ ...objectionTo(one), isOpen: true }));
    return { answer: { decision: { action: "deny", reason } }, objections };
  }
  const objections = texts.filter(isRetry).map(objectionTo);
  if (has("ask")) return { answer: { decision: { action: "ask", reason: list } }, objections };
  if (offences.length === 0) return { answer: {}, objections };
  const notice = `${list.replaceAll("\n", " ")} It was let through.`;
  return { answer: { text: has("warn") ? notice : undefined, notices: [notice] }, objections };
}

/** `texts` are those of one call, and `heard` is what its author was told before. */
export const objectTo = (texts: Offence[], heard: Objection[], canRemember = true): Outcome =>
  texts.some(({ kind }) => isPublished(kind)) ? beforeCommand(texts, heard, canRemember) : afterEdit(texts, heard);
