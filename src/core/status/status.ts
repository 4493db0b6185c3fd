import type { Limits, StatusInput } from "../host/statusline.ts";
import type { SessionMemory } from "../session/memory.ts";
import type { SessionStyle } from "../session/session-style.ts";
import { type Followed, followedIn } from "../session/tally.ts";
import { loadsNothing, type Resolution } from "../style/resolve.ts";
import { DEFAULT, UNKNOWN_NAME } from "../style/style.ts";
import { withVoice } from "../style/voiced.ts";
import { knownOutput, type StyleTotal, type Totals } from "../usage/totals.ts";

interface StyleStatus {
  /** Loaded. */
  style: string | null;
  configured: string | null;
  restored: boolean;
  /** It was restored only because its file changed after Claude Code started, which is no fault. */
  edited: boolean;
  /** A style was chosen for this session alone: this one, or `next`. */
  pinned: boolean;
  /** How the two differ: a switch that waits for the next prompt, a name that loads nothing, or a forcing plugin. */
  mismatch: "pending" | "not-found" | "forced" | null;
  /** The style that the next prompt brings, where one is pending. */
  next: string | null;
  /** The style or an onstyle.yaml has a mistake, so its rules do not hold as they are written. */
  rulesMistyped: boolean;
}

/** Everything that a statusline can show. Null is a figure that we do not know. */
export interface Status extends StyleStatus {
  /** Set by a hook, beside the style. */
  voice: string | null;
  outputTokens: number | null;
  /** Some reply's final count never reached the transcript. */
  lowerBound: boolean;
  advisorOutputTokens: number | null;
  subagentOutputTokens: number | null;
  subagentsLowerBound: boolean;
  tokensPerTurn: number | null;
  turnLowerBound: boolean;
  previous: { style: string; tokensPerTurn: number; turnLowerBound: boolean } | null;
  /** Of the checked turns under this style, those that kept its reply rules. */
  followed: Followed | null;
  lastReplyTokens: number | null;
  costUsd: number | null;
  model: string | null;
  contextPercent: number | null;
  limits: Limits | null;
}

/** Sets what the model was last sent beside what the next prompt brings. Before any request, the two are one. */
export function styleStatusOf(
  { sent, next, source, dropped, style: inForce }: SessionStyle,
  settings?: Resolution,
): StyleStatus {
  const configured = settings?.configured ?? null;
  const shown = sent.name === UNKNOWN_NAME && sent.by !== "plugin" ? next : sent;
  const style = shown.name === UNKNOWN_NAME ? null : shown.name;

  let mismatch: StyleStatus["mismatch"] = null;
  if (next.by === "host" && source === "settings" && settings && loadsNothing(settings))
    mismatch = style === configured ? null : "not-found";
  else if (next.name !== UNKNOWN_NAME && style !== next.name && (style !== null || next.by === "mod"))
    mismatch = "pending";
  else if (settings?.forced && configured !== DEFAULT && configured !== style) mismatch = "forced";
  const restored = shown.by === "hook" && style !== DEFAULT;
  return {
    style,
    configured,
    restored,
    edited: restored && dropped?.cause === "changed",
    pinned: source === "pin",
    mismatch,
    next: mismatch === "pending" ? next.name : null,
    rulesMistyped: [inForce?.rules, ...(settings?.overlays ?? [])].some((file) => file?.errors.length),
  };
}

export const otherStyleIn = ({ styles }: Totals, style: string): StyleTotal | undefined =>
  styles.find(({ name, turns }) => turns > 0 && name !== style && name !== UNKNOWN_NAME);

const perTurn = ({ output, turns }: StyleTotal): number => Math.round(output / turns);

/** `previous` is the other style to set beside this one. */
export function statusOf(
  input: StatusInput,
  style: StyleStatus & Pick<Status, "voice">,
  memory: SessionMemory,
  totals?: Totals,
  previous?: StyleTotal,
): Status {
  const current = totals?.styles.find(
    ({ name, turns }) => turns > 0 && name === withVoice(style.style ?? "", style.voice),
  );
  return {
    ...style,
    outputTokens: totals ? knownOutput(totals.main) : null,
    lowerBound: Boolean(totals?.main.unfinished),
    advisorOutputTokens: totals ? knownOutput(totals.advisor) : null,
    subagentOutputTokens: totals ? knownOutput(totals.subagent) : null,
    subagentsLowerBound: Boolean(totals?.subagent.unfinished),
    tokensPerTurn: current?.output ? perTurn(current) : null,
    turnLowerBound: Boolean(current?.unfinished),
    previous: previous?.output
      ? { style: previous.name, tokensPerTurn: perTurn(previous), turnLowerBound: previous.unfinished > 0 }
      : null,
    followed: (style.style && followedIn(memory, style.style)) || null,
    lastReplyTokens: totals?.lastReplyOutput || null,
    costUsd: input.costUsd ?? null,
    model: input.model ?? null,
    contextPercent: input.contextPercent ?? null,
    limits: input.limits ?? null,
  };
}
