import type { RuleTally, ScoreMemory } from "./memory.ts";

// How many turns of a session followed the rules.

/** The tallies with this turn's verdict in them. A switch of style ends a run of breaks. */
export function talliesOf({ tallies = [], verdict }: ScoreMemory): RuleTally[] {
  if (!verdict) return tallies;
  const { style, followed, broken = [] } = verdict;
  const earlier = tallies.find((one) => one.style === style);
  const breaksBefore = earlier && earlier === tallies.at(-1) ? earlier.breaksInARow : 0;
  const tally = {
    style,
    turns: (earlier?.turns ?? 0) + Number(followed !== null),
    followed: (earlier?.followed ?? 0) + Number(followed === true),
    unchecked: (earlier?.unchecked ?? 0) + Number(followed === null),
    breaksInARow: followed ? 0 : breaksBefore + Number(followed === false),
    broken: {
      ...earlier?.broken,
      ...Object.fromEntries(broken.map((name) => [name, (earlier?.broken?.[name] ?? 0) + 1])),
    },
  };
  return [...tallies.filter((other) => other !== earlier), tally];
}

/** `followed` of `turns`. The turns that could not be checked are in neither. */
export interface Followed {
  followed: number;
  turns: number;
  unchecked?: number;
}

export const followedFigure = ({ followed, turns, unchecked }: Followed): string =>
  `${followed}/${turns}${unchecked ? `, ${unchecked} unchecked` : ""}`;

/** Undefined until a turn under that style has been looked at. */
export function followedIn(memory: ScoreMemory, style: string): Followed | undefined {
  const tally = talliesOf(memory).find((one) => one.style === style);
  return tally && { followed: tally.followed, turns: tally.turns, unchecked: tally.unchecked || undefined };
}
