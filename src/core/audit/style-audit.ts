import { sum } from "simple-statistics";
import type { Prose } from "../rules/prose.ts";
import { type Cluster, type Share, shareInterval } from "../stats/share.ts";
import {
  type Break,
  FEEDBACK_OPENING,
  KINDS,
  type Kind,
  kindOf,
  type TextRule,
  TRAITS,
  type Trait,
  type Verdict,
  verdictOf,
} from "../style/rules.ts";
import { entryOf } from "../text/maps.ts";
import { localDay } from "../usage/filter.ts";
import type { Turn } from "../usage/turns.ts";
import { isComplete, KindAudit, type KindFindings, type KindKey, kindKey, Lengths } from "./kinds.ts";
import type { Phrase } from "./phrases.ts";
import type { Tic } from "./tics.ts";

/** The first turns of a session, against which the later ones show drift. */
export const EARLY_TURNS = 5;
const LATEST = 5;

/** `followed` of `replies`, with a 95% interval by session. */
export interface Rate extends Share {
  followed: number;
  replies: number;
}

type Phase = "early" | "late" | "afterCompaction";
type Part = Phase | "all" | "afterFeedback";
type Groups = Partial<Record<Part, Cluster>>;
type TraitKey = Exclude<Trait, "em-dash"> | "emDash";

export interface AuditCounts {
  replies: number;
  /** The replies that have a verdict. */
  checked: number;
  /** Null where none has. */
  followed: number | null;
  traits: Record<TraitKey, number>;
}

export interface StyleFindings extends AuditCounts {
  name: string;
  sessions: number;
  lines: { median: number; mean: number };
  words: { median: number; mean: number };
  rate: Rate | null;
  /** How many replies broke each rule. */
  broken: Partial<Record<Break["rule"], number>>;
  latest: { session: string; time: string; turn: number; broken: Pick<Break, "rule" | "fact">[] }[];
  drift: Record<Phase, Rate | null>;
  afterFeedback: Rate | null;
  phrases: (Phrase & { isAvoided: boolean })[];
  phrasesAreLowerBounds: boolean;
  kinds: Record<KindKey, KindFindings>;
  days: (AuditCounts & { day: string })[];
}

export const traitKey = (trait: Trait): TraitKey => (trait === "em-dash" ? "emDash" : trait);

const noCounts = (): AuditCounts => ({
  replies: 0,
  checked: 0,
  followed: null,
  traits: Object.fromEntries(TRAITS.map((trait) => [traitKey(trait), 0])) as AuditCounts["traits"],
});

function namesIn({ maxLines, maxWords, language, avoid, no, first }: TextRule): Break["rule"][] {
  const limits = [maxLines && "max-lines", maxWords && "max-words", language && "language", first && "first"] as const;
  return [...limits.flatMap((name) => name || []), ...(avoid.length > 0 ? (["avoid"] as const) : []), ...no];
}

function partsOf({ index, afterCompaction, contexts }: Turn): Part[] {
  const phase = afterCompaction ? "afterCompaction" : index <= EARLY_TURNS ? "early" : "late";
  // Feedback opens our hook's text, or follows a restored style's.
  const hasFeedback = contexts.some((text) => `\n\n${text}`.includes(`\n\n${FEEDBACK_OPENING}`));
  return hasFeedback ? ["all", phase, "afterFeedback"] : ["all", phase];
}

/** A turn under its reply and narration rules. */
export interface TurnCheck {
  rules: TextRule[];
  verdict: Verdict;
}

function underReplyRules({ rules, verdict: { broken, unchecked } }: TurnCheck): Verdict {
  const isReplys = ({ number }: Break): boolean =>
    rules.some((rule) => rule.number === number && kindOf(rule) === "reply");
  return verdictOf(broken.filter(isReplys), unchecked);
}

/** Adds up one style's texts. It keeps no text but the phrases. */
export class StyleAudit {
  readonly kinds = Object.fromEntries(KINDS.map((kind) => [kind, new KindAudit()])) as Record<Kind, KindAudit>;
  private readonly total = noCounts();
  private readonly days = new Map<string, AuditCounts>();
  private readonly lines = new Lengths();
  private readonly sessions = new Map<string, Groups>();
  private readonly broken: StyleFindings["broken"] = {};
  private readonly avoided = new Set<string>();
  private latest: StyleFindings["latest"] = [];

  /** There is no verdict without rules, and no prose where the text could not be read. */
  add(turn: Turn, kind: Kind, prose: Prose | undefined, verdict?: Verdict, whole?: TurnCheck): void {
    const own = kind === "reply" && verdict && whole ? underReplyRules(whole) : verdict;
    if (prose) this.kinds[kind].add(prose, turn.session, own);
    else this.kinds[kind].unreadable++;
    if (prose && kind === "reply") this.addReply(turn, prose, whole?.rules ?? [], whole?.verdict);
  }

  private addReply(turn: Turn, prose: Prose, rules: TextRule[], verdict?: Verdict): void {
    const periods = [this.total, entryOf(this.days, localDay(turn.time), noCounts)];
    const groups = entryOf(this.sessions, turn.session, (): Groups => ({}));
    for (const counts of periods) {
      counts.replies++;
      for (const trait of prose.traits) counts.traits[traitKey(trait)]++;
    }
    this.lines.add(prose.lines);
    for (const { avoid } of rules) for (const entry of avoid) this.avoided.add(entry.toLowerCase());
    if (!isComplete(verdict)) return;
    const hit = Number(verdict.followed);
    for (const counts of periods) {
      counts.checked++;
      counts.followed = (counts.followed ?? 0) + hit;
    }
    for (const part of partsOf(turn))
      groups[part] = { hits: (groups[part]?.hits ?? 0) + hit, total: (groups[part]?.total ?? 0) + 1 };
    const broken = verdict.broken.map(({ rule, fact }) => ({ rule, fact }));
    for (const name of new Set(rules.flatMap(namesIn)))
      this.broken[name] = (this.broken[name] ?? 0) + Number(broken.some(({ rule }) => rule === name));
    if (verdict.followed) return;
    const newest = { session: turn.session, time: new Date(turn.time * 1000).toISOString(), turn: turn.index, broken };
    this.latest = [newest, ...this.latest].sort((a, b) => Date.parse(b.time) - Date.parse(a.time)).slice(0, LATEST);
  }

  private rateOf(part: Part): Rate | null {
    const groups = [...this.sessions.values()].flatMap((session) => session[part] ?? []);
    const [followed, replies] = [sum(groups.map(({ hits }) => hits)), sum(groups.map(({ total }) => total))];
    const interval = shareInterval(groups);
    return interval && { followed, replies, ...interval };
  }

  findings(name: string): StyleFindings {
    const drift = { early: this.rateOf("early"), late: this.rateOf("late") };
    return {
      name,
      sessions: this.sessions.size,
      ...this.total,
      lines: this.lines.summary(),
      words: this.kinds.reply.words.summary(),
      rate: this.rateOf("all"),
      broken: this.broken,
      latest: this.latest,
      drift: { ...drift, afterCompaction: this.rateOf("afterCompaction") },
      afterFeedback: this.rateOf("afterFeedback"),
      phrases: this.kinds.reply.phrases
        .recurring()
        .map((phrase) => ({ ...phrase, isAvoided: this.avoided.has(phrase.text.toLowerCase()) })),
      phrasesAreLowerBounds: this.kinds.reply.phrases.isLowerBound,
      kinds: Object.fromEntries(
        KINDS.map((kind) => [kindKey(kind), this.kinds[kind].findings()]),
      ) as StyleFindings["kinds"],
      days: [...this.days].map(([day, counts]) => ({ day, ...counts })).sort((a, b) => (a.day < b.day ? -1 : 1)),
    };
  }
}

export interface Audit {
  basis: "observed";
  /** The first and last local day with a text. */
  from: string | null;
  to: string | null;
  /** The style whose rules were applied to every reply. Null where each style has its own. */
  rulesOf: string | null;
  /** Every message on screen, and the share of their words that came before a tool call. */
  messages: number;
  narrationShare: number | null;
  tics: Tic[];
  /** The tics that no rule bans yet. */
  suggestions: string[];
  styles: StyleFindings[];
  /** What could not be read or checked. */
  gaps: string[];
}
