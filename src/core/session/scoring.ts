import { unique } from "../checks/check.ts";
import { feedbackInTurn, feedbackOf, MAX_TRIES } from "../rules/feedback.ts";
import type { Verdict } from "../rules/verdict.ts";
import type { Style } from "../style/style.ts";
import type { Step } from "./events.ts";
import type { ScoreMemory, SessionMemory } from "./memory.ts";
import { talliesOf } from "./tally.ts";
import { givingUpNotice } from "./words.ts";

// Records each turn's verdict, and decides when the model hears of a break.

/** Of a turn's slips before tool calls, the model is told of these. */
const SLIPS_TOLD = [1, 4, 16];

/** A prompt closes the last turn. Its feedback goes only to the style that it was under. */
export function closeTurn(before: ScoreMemory, style: Style | undefined): { memory: ScoreMemory; feedback?: string } {
  const feedback = before.verdict?.style === style?.name ? before.verdict?.feedback : undefined;
  return { memory: { tallies: talliesOf(before), verdict: undefined, narration: undefined }, feedback };
}

export function onNarration(before: SessionMemory, verdict: Verdict | undefined, next: number | undefined): Step {
  if (!verdict) return { memory: before, answer: {} };
  const hasSlipped = verdict.followed === false;
  const slips = (before.narration?.slips ?? 0) + Number(hasSlipped);
  const hasGivenUp = (before.tallies?.at(-1)?.breaksInARow ?? 0) >= MAX_TRIES;
  const text = hasSlipped && SLIPS_TOLD.includes(slips) && !hasGivenUp ? feedbackInTurn(verdict.broken) : undefined;
  return { memory: { ...before, narration: { readUpTo: next, slips } }, answer: { text } };
}

/** Blocks nothing. What broke waits for the next prompt, until that has failed too often. */
export function onReply(before: SessionMemory, verdict: Verdict | undefined, style: Style | undefined): Step {
  const memory = { ...before, replied: true };
  if (!style || !verdict) return { memory, answer: {} };
  const { followed, broken, doubts } = verdict;
  memory.checkFault = doubts.find(({ isFault }) => isFault)?.why ?? before.checkFault;
  const notices = [memory.checkFault === before.checkFault ? undefined : memory.checkFault];
  memory.verdict = { style: style.name, followed };
  if (followed === false) {
    memory.verdict.broken = unique(broken.map(({ clause }) => clause));
    const breaks = talliesOf(memory).at(-1)?.breaksInARow ?? 0;
    const isTurnsFirstBreak = before.verdict?.followed !== false;
    if (breaks < MAX_TRIES) memory.verdict.feedback = feedbackOf(broken);
    if (breaks === MAX_TRIES && isTurnsFirstBreak)
      notices.unshift(givingUpNotice(style.name, breaks, feedbackOf(broken)));
  }
  return { memory, answer: { notices } };
}
