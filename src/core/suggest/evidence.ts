import type { JudgedText, JudgedTurn } from "../audit/judged.ts";
import { type Breaks, countOutcome, ENOUGH, noBreaks } from "../audit/rule-audit.ts";
import { isMessage, KINDS, type TextKind } from "../checks/kinds.ts";
import { type Clause, ruleWith } from "../style/clauses.ts";
import { rulesFor, type TextRule } from "../style/rules.ts";
import { entryOf } from "../text/maps.ts";
import { CANDIDATE_HABITS, habitSuggestion } from "./habits.ts";
import type { ClaudesWords, LimitedKind, WordsOfTexts } from "./limits.ts";
import { type Head, openingSuggestions } from "./openings.ts";
import type { Broken } from "./suggestion.ts";
import { covers, type Proposal, type Suggestion } from "./suggestion.ts";

const noWords = (): WordsOfTexts => ({ comment: [], commit: [] });

const kindsReachedBy = (clause: Clause): TextKind[] =>
  [...KINDS, "aside" as const].filter((kind) => rulesFor(kind, [ruleWith(clause)]).length > 0);

/** Gathers, in one reading of the history, all that the suggestions rest on. */
export class Evidence {
  turns = 0;
  /** When Claude first worked in this repository, and the subjects of the commits that it made anywhere. */
  firstTimeHere = Infinity;
  readonly subjects = new Set<string>();
  private readonly tried: Clause[];
  /** By a tried rule's number and the kind of text. */
  private readonly breaks = new Map<string, Breaks>();
  private readonly heads: Head[] = [];
  private readonly words = { here: noWords(), anywhere: noWords() };

  constructor(private readonly asked: Proposal[]) {
    this.tried = [...asked, ...CANDIDATE_HABITS];
  }

  /** The rules to try, each with what asked for it, if anything did. */
  rules(): [TextRule, Proposal | undefined][] {
    return this.tried.map((clause, number) => [{ ...ruleWith(clause), number }, this.asked[number]]);
  }

  add({ turn, texts }: JudgedTurn, isHere: boolean): void {
    this.turns++;
    if (isHere) this.firstTimeHere = Math.min(this.firstTimeHere, turn.time);
    for (const one of texts) this.addText(one, turn.session, isHere);
  }

  private addText(
    { kind, subject, isPartial, measures, outcomes, broken }: JudgedText,
    session: string,
    isHere: boolean,
  ): void {
    for (const [{ rule }, followed] of outcomes) countOutcome(this.breaksOf(rule.number, kind), followed);
    if (kind === "commit" && subject) this.subjects.add(subject);
    if (!measures || isPartial) return;
    if (isMessage(kind)) {
      const hasHabit = broken.some(({ rule }) => rule === "announcing" || rule === "flattery");
      this.heads.push({ text: measures.head ?? "", session, hasHabit });
    } else if (kind === "comment" || kind === "commit") {
      this.words.anywhere[kind].push(measures.words);
      if (isHere) this.words.here[kind].push(measures.words);
    }
  }

  private breaksOf(number: number, kind: TextKind): Breaks {
    return entryOf(this.breaks, `${number} ${kind}`, noBreaks);
  }

  private brokenIn(number: number, kinds: TextKind[]): Broken {
    const sum = (key: keyof Broken): number =>
      kinds.reduce((total, kind) => total + this.breaksOf(number, kind)[key], 0);
    return { texts: sum("texts"), broken: sum("broken") };
  }

  /** The most broken first. */
  askedSuggestions(): Suggestion[] {
    return this.asked
      .map((one, number) => ({ ...one, ...this.brokenIn(number, kindsReachedBy(one)) }))
      .sort((a, b) => b.broken - a.broken);
  }

  /** The habits and openings that are neither asked against nor among `inForce`. */
  habitSuggestions(inForce: Clause[]): Suggestion[] {
    const held = [...inForce, ...this.asked];
    const habits = CANDIDATE_HABITS.flatMap((candidate, at) =>
      habitSuggestion(
        candidate,
        {
          ofKind: (kind) => this.brokenIn(this.asked.length + at, [kind]),
          underRule: (kind) => this.brokenIn(this.asked.length + at, kindsReachedBy({ ...candidate, in: kind })),
        },
        held,
      ),
    );
    return [...habits, ...openingSuggestions(this.heads).filter((one) => !held.some((clause) => covers(clause, one)))];
  }

  /** Those of this repository, or where they are too few, all. */
  wordsOf(kind: LimitedKind): ClaudesWords {
    const isHere = this.words.here[kind].length >= ENOUGH;
    return { isHere, counts: this.words[isHere ? "here" : "anywhere"][kind] };
  }
}
