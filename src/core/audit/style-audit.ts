import { sum } from "simple-statistics";
import { KINDS, type Kind } from "../checks/kinds.ts";
import { TRAITS, type Trait } from "../checks/no.ts";
import { score, type Verdict } from "../rules/verdict.ts";
import { type Cluster, type Share, shareInterval } from "../stats/share.ts";
import { entryOf } from "../text/maps.ts";
import { localDay } from "../usage/filter.ts";
import type { JudgedTurn, Measures, TurnFacts } from "./judged.ts";
import { KindAudit, type KindFindings, type KindKey, kindKey, Lengths } from "./kinds.ts";
import { type BrokenTurn, withLatest } from "./latest.ts";
import type { WordsPerTurn } from "./words.ts";
import { WordCount, wordsIn } from "./words.ts";

/** The first turns of a session, against which the later ones show drift. */
export const EARLY_TURNS = 5;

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
  /** The turns that have a verdict, and those under a rule that have none. */
  checked: number;
  unchecked: number;
  /** Null where none has. */
  followed: number | null;
  traits: Record<TraitKey, number>;
}

export interface StyleFindings extends AuditCounts, WordsPerTurn {
  name: string;
  sessions: number;
  lines: { median: number; mean: number };
  words: { median: number; mean: number };
  rate: Rate | null;
  /** How many turns broke each check. */
  broken: Record<string, number>;
  latest: BrokenTurn[];
  drift: Record<Phase, Rate | null>;
  afterFeedback: Rate | null;
  kinds: Record<KindKey, KindFindings>;
  days: (AuditCounts & { day: string })[];
}

export const traitKey = (trait: Trait): TraitKey => (trait === "em-dash" ? "emDash" : trait);

const noCounts = (): AuditCounts => ({
  replies: 0,
  checked: 0,
  unchecked: 0,
  followed: null,
  traits: Object.fromEntries(TRAITS.map((trait) => [traitKey(trait), 0])) as AuditCounts["traits"],
});

function partsOf({ index, afterCompaction, hasFeedback }: TurnFacts): Part[] {
  const phase = afterCompaction ? "afterCompaction" : index <= EARLY_TURNS ? "early" : "late";
  return hasFeedback ? ["all", phase, "afterFeedback"] : ["all", phase];
}

/** Adds up one style's texts, and keeps none. */
export class StyleAudit {
  readonly kinds = Object.fromEntries(KINDS.map((kind) => [kind, new KindAudit()])) as Record<Kind, KindAudit>;
  private readonly total = noCounts();
  private readonly days = new Map<string, AuditCounts>();
  private readonly lines = new Lengths();
  private readonly sessions = new Map<string, Groups>();
  private readonly broken: StyleFindings["broken"] = {};
  private readonly words = new WordCount();
  private latest: StyleFindings["latest"] = [];

  add(judged: JudgedTurn): void {
    const { turn, texts, ruledKinds } = judged;
    for (const kind of ruledKinds) this.kinds[kind].hasRules = true;
    for (const one of texts) if (one.kind !== "aside") this.kinds[one.kind].add(one);
    this.words.add(wordsIn(texts));
    const verdict = score(texts);
    if (verdict.followed === false) this.latest = withLatest(this.latest, turn, verdict.broken);
    // A turn that was interrupted has no reply, and is in no share of turns.
    const reply = texts.find(({ kind }) => kind === "reply")?.measures;
    if (reply) this.addEndedTurn(judged, reply, verdict);
  }

  private addEndedTurn({ turn, rules, tests }: JudgedTurn, reply: Measures, { followed, broken }: Verdict): void {
    const periods = [this.total, entryOf(this.days, localDay(turn.time), noCounts)];
    const groups = entryOf(this.sessions, turn.session, (): Groups => ({}));
    for (const counts of periods) {
      counts.replies++;
      for (const trait of reply.traits) counts.traits[traitKey(trait)]++;
      if (followed === null) counts.unchecked++;
    }
    this.lines.add(reply.lines);
    if (rules.length === 0 || followed === null) return;
    const hit = Number(followed);
    for (const counts of periods) {
      counts.checked++;
      counts.followed = (counts.followed ?? 0) + hit;
    }
    for (const part of partsOf(turn))
      groups[part] = { hits: (groups[part]?.hits ?? 0) + hit, total: (groups[part]?.total ?? 0) + 1 };
    for (const name of new Set(tests.map((test) => test.name)))
      this.broken[name] = (this.broken[name] ?? 0) + Number(broken.some(({ rule }) => rule === name));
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
      ...this.words.findings(),
      kinds: Object.fromEntries(
        KINDS.map((kind) => [kindKey(kind), this.kinds[kind].findings()]),
      ) as StyleFindings["kinds"],
      days: [...this.days].map(([day, counts]) => ({ day, ...counts })).sort((a, b) => (a.day < b.day ? -1 : 1)),
    };
  }
}
