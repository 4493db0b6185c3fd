import { unique } from "../checks/check.ts";
import { type Location, nounFor } from "../checks/kinds.ts";
import { printable } from "../text/printable.ts";
import type { Break } from "./verdict.ts";

// What the model and the user are told of a break.

/** `audit` knows our feedback in a transcript by these words. */
export const FEEDBACK_OPENING = "The last reply ";
/** After this many tries in a row, the model hears no more until a text keeps the rules. */
export const MAX_TRIES = 3;
const MAX_FACTS = 8;

export const fileAndLine = ({ file, line }: Location): string => printable(`${file}${line ? `:${line}` : ""}`);

function whereIn(one: Break): string {
  if (one.in === "reply") return "";
  if (one.in === "narration") return " before a tool call";
  if (one.in === "aside") return " in an earlier message";
  if (one.commit) return ` in the commit ${one.commit}`;
  return ` in the ${nounFor(one.in)}${one.file ? ` at ${fileAndLine(one)}` : ""}`;
}

/** A break's fact, with the part of its turn that it is in. */
export const factInTurn = (one: Break): string => one.fact + whereIn(one);

/** What broke, as the end of a sentence, and then the rules' own messages. */
export function factsIn(broken: Break[], factOf = ({ fact }: Break): string => fact): string {
  const facts = unique(broken.map(factOf)).slice(0, MAX_FACTS);
  return [`it ${facts.join("; it ")}.`, ...unique(broken.flatMap(({ message }) => message ?? []))].join(" ");
}

/** Goes with the prompt after a turn that broke a rule. */
export const feedbackOf = (broken: Break[]): string =>
  `${FEEDBACK_OPENING}broke the output style's rules: ${factsIn(broken, factInTurn)}`;

/** Goes with a tool's result, while the turn can still change. */
export const feedbackInTurn = (broken: Break[]): string =>
  `Your message before a tool call broke a rule: ${factsIn(broken)} Keep to the rule from here on, and do not answer this note.`;
