import type { Doubt } from "../checks/check.ts";
import { isMessage, type Location, type TextKind } from "../checks/kinds.ts";
import type { Action } from "../style/rules.ts";

// What texts come to, alone or as a turn. Every figure of "followed" comes from `score`.

/** One way in which a text broke a rule. It holds none of the text but a commit's subject. */
export interface Break extends Location {
  /** The check, or for `no` the thing that it bans. */
  rule: string;
  /** The rule's number. */
  number: number;
  /** What it broke, in words, as in "replies: no emoji". */
  clause: string;
  in: TextKind;
  /** The phrase or pattern, for a check that has several. */
  value?: string;
  /** Follows "it", as in "it used emoji". */
  fact: string;
  message?: string;
  action?: Action;
}

/** What the checks found in one text. */
export interface Findings {
  broken: Break[];
  doubts: Doubt[];
}

export interface Verdict extends Findings {
  /** Null where nothing broke, but something could not be checked. */
  followed: boolean | null;
}

/** Texts are followed when each of them kept the rules. A break that several messages share is named once, in the latest. */
export function score(texts: Findings[]): Verdict {
  const breaks = new Map<string, Break>();
  for (const one of texts.toReversed().flatMap(({ broken }) => broken)) {
    const key = [one.number, one.rule, one.value, isMessage(one.in) || one.in, one.file, one.line, one.commit].join();
    if (!breaks.has(key)) breaks.set(key, one);
  }
  const broken = [...breaks.values()];
  const doubts = [...new Map(texts.flatMap((text) => text.doubts.map((doubt) => [doubt.why, doubt]))).values()];
  return { broken, doubts, followed: broken.length > 0 ? false : doubts.length > 0 ? null : true };
}
