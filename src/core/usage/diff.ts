import { UNKNOWN_NAME } from "../style/style.ts";
import type { Session } from "./session.ts";
import { type Group, isMain, type Spending, spendingOf, type TurnPart } from "./spending.ts";
import { type Grouping, helpersOnly, mainBy, type Row, Tally, type Usage } from "./tally.ts";

export type Figure = keyof ReturnType<typeof figuresOf>;
type Figures = Record<Figure, number | null>;

/** A session, or its part under one style. */
interface Side extends Figures {
  id: string;
  project: string;
  /** Most output first. */
  styles: string[];
  models: string[];
  /** The figures that lack some reply's final count. */
  lowerBounds: Figure[];
}

export interface Diff {
  /** Both sides are parts of one session. */
  isOneSession: boolean;
  sessions: [Side, Side];
  /** The second less the first. Null unless both are exact. */
  difference: Figures;
}

const MAIN_TOKENS: Figure[] = ["outputTokens", "tokensPerTurn", "thinkingTokens", "inputTokens"];

const figuresOf = (main: Usage, subagents: Usage, advisor: Usage, seconds: number | null) => ({
  turns: main.turns,
  outputTokens: main.outputTokens,
  tokensPerTurn: main.tokensPerTurn && Math.round(main.tokensPerTurn.mean),
  thinkingTokens: main.thinkingTokens,
  subagentOutputTokens: subagents.outputTokens,
  advisorOutputTokens: advisor.outputTokens,
  inputTokens: (main.inputTokens ?? 0) + (main.cacheWriteTokens ?? 0) + (main.cacheReadTokens ?? 0) || main.inputTokens,
  replyLines: main.replyLines,
  seconds,
  costUsd: main.costUsd,
});

function measure({ id, project }: Session, spending: Spending, seconds: number | null): Side {
  const usageOf = (grouping: Grouping, name: string): Usage => new Tally(grouping).add(spending).row(name).usage();
  const rowsBy = (group: Group): Row[] => new Tally(mainBy(group)).add(spending).rows();
  const main = usageOf(mainBy("session"), id);
  const [subagents, advisor] = [usageOf(helpersOnly, "subagents"), usageOf(helpersOnly, "advisor")];
  const lowerBounds = main.lowerBound ? [...MAIN_TOKENS] : [];
  if (subagents.lowerBound) lowerBounds.push("subagentOutputTokens");
  if (advisor.lowerBound) lowerBounds.push("advisorOutputTokens");
  const [styles, models] = [rowsBy("style").map(({ name }) => name), rowsBy("model").map(({ name }) => name)];
  return { id, project, styles, models, lowerBounds, ...figuresOf(main, subagents, advisor, seconds) };
}

export function sideOf(session: Session): Side {
  const spending = spendingOf(session);
  const timed = spending.parts.filter((part) => isMain(part) && part.firstTime > 0);
  const [first = 0, last = 0] = [timed[0]?.firstTime, timed.at(-1)?.lastTime];
  // A fork's first prompt is its parent's, so its own time starts at its first own reply.
  const start = session.replies[0]?.time[0] === first ? session.firstTime : first;
  return measure(session, spending, last > 0 ? last - start : null);
}

/** A session's replies under each of its last two styles. Its time and cost are recorded only for the whole. */
export function sidesByStyle(session: Session): [Side, Side] | undefined {
  const { parts } = spendingOf(session);
  const main = parts.filter(isMain);
  const styles = main.map(({ style }) => style).filter((style) => style !== UNKNOWN_NAME);
  const lastTwo = [...new Set(styles.toReversed())].slice(0, 2);
  // A subagent or an advisor goes with the part that called it.
  const styleAt = ({ thread, style, firstTime }: TurnPart): string | undefined =>
    thread !== "main" ? (main.findLast((caller) => caller.firstTime <= firstTime) ?? main[0])?.style : style;
  const sideUnder = (style: string): Side => {
    const under = parts.filter((part) => styleAt(part) === style);
    return measure(session, { parts: under, costUsd: undefined, isCut: true }, null);
  };
  const [earlier, later] = [...new Set(styles)].filter((style) => lastTwo.includes(style)).map(sideUnder);
  return earlier && later && [earlier, later];
}

export function diffOf(sessions: [Side, Side], isOneSession: boolean): Diff {
  const { id, project, styles, models, lowerBounds, ...figures } = sessions[0];
  const differences = (Object.keys(figures) as Figure[]).map((key) => {
    const [before = null, after = null] = sessions.map((side) => (side.lowerBounds.includes(key) ? null : side[key]));
    return [key, before === null || after === null ? null : after - before];
  });
  return { isOneSession, sessions, difference: Object.fromEntries(differences) };
}
