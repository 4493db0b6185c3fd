import { median, quantile } from "simple-statistics";
import { ENOUGH } from "../audit/rule-audit.ts";
import { KIND_WORDS } from "../checks/kinds.ts";
import { fullCount } from "../text/numbers.ts";
import { isCommon } from "./habits.ts";
import { HISTORY, type Suggestion } from "./suggestion.ts";

// A limit on words that is taken from how the people of a repository write.

export const LIMITED_KINDS = ["comment", "commit"] as const;
export type LimitedKind = (typeof LIMITED_KINDS)[number];

/** The words of each text. */
export type WordsOfTexts = Record<LimitedKind, number[]>;

export interface ClaudesWords {
  counts: number[];
  /** False where they come from other repositories too. */
  isHere: boolean;
}

/** The limit lets this share of the people's own texts through. */
const PASSING = 0.9;
const STEP = 5;
/** A commit's subject alone can be this long. */
const LEAST = 15;
/** Claude's usual text must be this many times as long as theirs. */
const LONGER = 1.5;

export function limitSuggestion(
  kind: LimitedKind,
  { counts: claudes, isHere }: ClaudesWords,
  peoples: number[],
): Suggestion[] {
  if (claudes.length < ENOUGH || peoples.length < ENOUGH) return [];
  const [usual, theirs] = [median(claudes), median(peoples)];
  const limit = Math.max(LEAST, Math.ceil(quantile(peoples, PASSING) / STEP) * STEP);
  const counts = { texts: claudes.length, broken: claudes.filter((words) => words > limit).length };
  if (usual < theirs * LONGER || !isCommon(counts)) return [];
  const says = `writes ${KIND_WORDS[kind].title} of ${fullCount(usual)} words${isHere ? "" : " elsewhere"}; people here, ${fullCount(theirs)}`;
  return [{ in: kind, check: "max-words", value: limit, from: HISTORY, says, scope: "project", ...counts }];
}
