import type { Prose } from "../rules/prose.ts";
import type { Kind, Verdict } from "../style/rules.ts";
import { type Phrase, Phrases } from "./phrases.ts";

export type KindKey = Exclude<Kind, "pull-request"> | "pullRequest";

export const kindKey = (kind: Kind): KindKey => (kind === "pull-request" ? "pullRequest" : kind);

export interface KindFindings {
  texts: number;
  words: number;
  /** Null where there is no text. */
  medianWords: number | null;
  /** Texts that could not be read, such as a commit message that a program made. They are in no other count. */
  unreadable: number;
  /** The texts that have a verdict. */
  checked: number;
  /** Null where none has. */
  followed: number | null;
  phrases: (Omit<Phrase, "replies"> & { texts: number })[];
  phrasesAreLowerBounds: boolean;
}

/** How often each length was met, which gives the median in flat memory. */
export class Lengths {
  private readonly counts = new Map<number, number>();
  count = 0;
  sum = 0;

  add(length: number): void {
    this.counts.set(length, (this.counts.get(length) ?? 0) + 1);
    this.count++;
    this.sum += length;
  }

  private at(rank: number): number {
    let passed = 0;
    for (const [length, count] of [...this.counts].sort(([a], [b]) => a - b)) {
      passed += count;
      if (passed > rank) return length;
    }
    return 0;
  }

  summary(): { median: number; mean: number } {
    const middle = (this.count - 1) / 2;
    return {
      median: (this.at(Math.floor(middle)) + this.at(Math.ceil(middle))) / 2,
      mean: this.sum / (this.count || 1),
    };
  }
}

/** A check that was cut short can find a break and never a success, so counting it would skew the share. */
export const isComplete = (verdict?: Verdict): verdict is Verdict => verdict?.unchecked.length === 0;

/** Adds up one style's texts of one kind. */
export class KindAudit {
  readonly words = new Lengths();
  readonly phrases = new Phrases();
  unreadable = 0;
  private checked = 0;
  private followed = 0;

  add(prose: Prose, session: string, verdict?: Verdict): void {
    this.words.add(prose.words);
    this.phrases.add(prose.text, session);
    if (!isComplete(verdict)) return;
    this.checked++;
    this.followed += Number(verdict.followed);
  }

  findings(): KindFindings {
    const { words, unreadable, checked, followed, phrases } = this;
    return {
      texts: words.count,
      words: words.sum,
      medianWords: words.count > 0 ? words.summary().median : null,
      unreadable,
      checked,
      followed: checked > 0 ? followed : null,
      phrases: phrases.recurring().map(({ replies, ...phrase }) => ({ ...phrase, texts: replies })),
      phrasesAreLowerBounds: phrases.isLowerBound,
    };
  }
}
