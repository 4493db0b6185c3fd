import type { Kind } from "../checks/kinds.ts";
import { score } from "../rules/verdict.ts";
import type { JudgedText } from "./judged.ts";

export type KindKey = Exclude<Kind, "pull-request"> | "pullRequest";

export const kindKey = (kind: Kind): KindKey => (kind === "pull-request" ? "pullRequest" : kind);

export interface KindFindings {
  texts: number;
  words: number;
  /** Null where there is no text. */
  medianWords: number | null;
  /** Texts that could not be read, such as a commit message that a program made. They are not among `texts`. */
  unreadable: number;
  /** Texts under a rule that have no verdict, as they could be read only in part or not at all. */
  unchecked: number;
  /** The texts that have a verdict. */
  checked: number;
  /** Null where no rule holds for this kind. */
  followed: number | null;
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

/** Adds up one style's texts of one kind. */
export class KindAudit {
  readonly words = new Lengths();
  hasRules = false;
  private readonly counts = { unreadable: 0, unchecked: 0, checked: 0, followed: 0 };

  add(text: JudgedText): void {
    if (text.measures) this.words.add(text.measures.words);
    else this.counts.unreadable++;
    if (text.outcomes.length === 0) return;
    const { followed } = score([text]);
    this.counts[followed === null ? "unchecked" : "checked"]++;
    this.counts.followed += Number(followed === true);
  }

  findings(): KindFindings {
    const { words, counts } = this;
    return {
      texts: words.count,
      words: words.sum,
      medianWords: words.count > 0 ? words.summary().median : null,
      ...counts,
      followed: this.hasRules ? counts.followed : null,
    };
  }
}
