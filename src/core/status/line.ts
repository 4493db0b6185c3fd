import { followedFigure } from "../session/tally.ts";
import { displayName } from "../style/style.ts";
import { withVoice } from "../style/voiced.ts";
import { atLeast, compactCount, dollars, UNKNOWN } from "../text/numbers.ts";
import { type Paint, printable, type Tone } from "../text/printable.ts";
import { truncate, widthOf } from "../text/width.ts";
import type { Status } from "./status.ts";

/** The ways to draw a segment, longest first. None where it has nothing to say. */
interface Segment {
  forms: string[];
  tone?: Tone;
}

const MAX_NAME_COLUMNS = 40;

const nameOf = (name: string | null, columns = MAX_NAME_COLUMNS): string =>
  name === null ? UNKNOWN : truncate(printable(displayName(name).slice(0, 200)), columns);

function styleName({ style: own, voice, configured, restored, edited, pinned, mismatch, next }: Status): Segment {
  const loaded = own && withVoice(own, voice);
  const name = nameOf(loaded);
  const shrinking = (draw: (columns: number) => string): string[] => [MAX_NAME_COLUMNS, 16, 12, 9, 7, 5].map(draw);
  const pair = (sign: string, other: string | null): string[] =>
    shrinking((columns) => `${nameOf(loaded, columns)}${sign}${nameOf(other, columns)}`);
  const marked = (word: string, sign: string): string[] => [
    `${name} (${word})`,
    ...shrinking((columns) => nameOf(loaded, columns) + sign),
  ];
  switch (mismatch) {
    case "pending":
      return { forms: [`${name} -> ${nameOf(next)} (next prompt)`, ...pair(" -> ", next)], tone: "yellow" };
    case "not-found":
      return { forms: [`${name} ! "${nameOf(configured)}" not found`, ...pair(" ! ", configured)], tone: "red" };
    case "forced":
      return { forms: [`${name} ! forced over ${nameOf(configured)}`, ...pair(" ! ", configured)], tone: "yellow" };
    default:
      if (pinned) return { forms: marked("pinned", "^"), tone: "cyan" };
      if (edited) return { forms: marked("edited", ""), tone: "cyan" };
      return restored
        ? { forms: marked("restored", "*"), tone: "yellow" }
        : { forms: shrinking((columns) => nameOf(loaded, columns)), tone: "cyan" };
  }
}

function style(status: Status): Segment {
  const { forms, tone } = styleName(status);
  return status.rulesMistyped ? { forms: forms.map((form) => `${form} ! rules`), tone: "red" } : { forms, tone };
}

const tokens = (count: number | null, isLowerBound: boolean): string => atLeast(isLowerBound, compactCount(count));

function turn({ tokensPerTurn, turnLowerBound, previous }: Status): Segment {
  if (tokensPerTurn === null) return { forms: [] };
  const own = `${tokens(tokensPerTurn, turnLowerBound)}/turn`;
  if (!previous) return { forms: [own] };
  return {
    forms: [`${own} (${nameOf(previous.style, 20)} ${tokens(previous.tokensPerTurn, previous.turnLowerBound)})`, own],
  };
}

const NEAR_LIMIT_PERCENT = 80;

/** Short of room, it keeps the limit that is nearer. */
function limit({ limits }: Status): Segment {
  if (!limits) return { forms: [] };
  const { fiveHour, sevenDay } = limits;
  const spans = [fiveHour, sevenDay].map((used, at) =>
    used === null ? "" : `${at ? "7d" : "5h"} ${Math.round(used)}%`,
  );
  const most = Math.max(fiveHour ?? 0, sevenDay ?? 0);
  return {
    forms: [`limit ${spans.join(" ").trim()}`, spans[most === fiveHour ? 0 : 1] ?? ""],
    tone: most >= NEAR_LIMIT_PERCENT ? "yellow" : undefined,
  };
}

const optional = (text: string | false, tone?: Tone): Segment => ({ forms: text ? [text] : [], tone });

/** Most useful first, which is the reverse of the order in which a narrow screen loses them. */
export const SEGMENTS = {
  style,
  tokens: (status) => optional(`out ${tokens(status.outputTokens, status.lowerBound)}`),
  followed: ({ followed: rate }) => optional(rate !== null && `followed ${followedFigure(rate)}`),
  limit,
  turn,
  cost: ({ costUsd }) => optional(costUsd !== null && dollars(costUsd)),
  subagents: ({ subagentOutputTokens: count, subagentsLowerBound }) =>
    optional((Boolean(count) || subagentsLowerBound) && `agents ${tokens(count, subagentsLowerBound)}`),
  advisor: ({ advisorOutputTokens: count }) => optional(Boolean(count) && `advisor ${compactCount(count)}`),
  context: ({ contextPercent }) => optional(contextPercent !== null && `ctx ${Math.round(contextPercent)}%`, "dim"),
  model: ({ model }) => optional(model !== null && nameOf(model), "dim"),
  last: ({ lastReplyTokens }) => optional(lastReplyTokens !== null && `last ${compactCount(lastReplyTokens)}`, "dim"),
} satisfies Record<string, (status: Status) => Segment>;

export type SegmentName = keyof typeof SEGMENTS;

export const SEGMENT_NAMES = Object.keys(SEGMENTS) as SegmentName[];
const DEFAULT_SEGMENTS: SegmentName[] = [
  "style",
  "tokens",
  "subagents",
  "advisor",
  "turn",
  "followed",
  "limit",
  "cost",
];

const isSegmentName = (name: string): name is SegmentName => Object.hasOwn(SEGMENTS, name);

export function segmentsIn(list: string | undefined, fallback = DEFAULT_SEGMENTS): SegmentName[] {
  const names = list?.split(",").filter(isSegmentName) ?? [];
  return names.length > 0 ? names : fallback;
}

const SEPARATOR = " | ";
/** Claude Code indents the line, and keeps as much free on its right. */
const HOST_MARGIN = 4;

export const TMUX_COLUMNS = 40;

export const statuslineColumns = (screen: number): number => (screen > HOST_MARGIN ? screen - HOST_MARGIN : Infinity);

/** Shortens and then drops the least useful segment until the line fits. The style and the tokens go last. */
export function drawLine(status: Status, names: SegmentName[], columns: number, paint: Paint): string {
  let shown = names.map((name) => ({ name, ...SEGMENTS[name](status) })).filter(({ forms }) => forms.length > 0);
  const plain = (): string => shown.map(({ forms }) => forms[0]).join(SEPARATOR);
  const fits = (): boolean => widthOf(plain()) <= columns;
  const shorten = (name: SegmentName): void => {
    const forms = shown.find((segment) => segment.name === name)?.forms ?? [];
    while (forms.length > 1 && !fits()) forms.shift();
  };
  for (const name of SEGMENT_NAMES.toReversed()) {
    shorten(name === "tokens" ? "style" : name);
    if (fits()) return shown.map(({ forms, tone }) => paint(forms[0] ?? "", tone)).join(SEPARATOR);
    if (shown.length > 1) shown = shown.filter((segment) => segment.name !== name);
  }
  return truncate(plain(), columns);
}
