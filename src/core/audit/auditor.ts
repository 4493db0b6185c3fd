import type { Prose } from "../rules/prose.ts";
import type { Kind, Verdict } from "../style/rules.ts";
import { withVoice } from "../style/voiced.ts";
import { entryOf } from "../text/maps.ts";
import { localDay } from "../usage/filter.ts";
import type { Turn } from "../usage/turns.ts";
import { type Audit, StyleAudit, type TurnCheck } from "./style-audit.ts";
import { Tics } from "./tics.ts";

/** One text of a turn, as it was read and checked. */
export interface Judged {
  turn: Turn;
  /** `aside` is a message on screen that is neither of the other two: a Stop hook followed it, or it was cut off. */
  kind: Kind | "aside";
  /** Undefined where it could not be read. */
  prose?: Prose;
  /** The transcript does not hold it. */
  isUnknown?: boolean;
  /** What the reply rules ban. */
  avoided: string[];
  verdict?: Verdict;
  /** Of all the messages of its turn. */
  whole?: TurnCheck;
}

const ON_SCREEN: Judged["kind"][] = ["reply", "narration", "aside"];

/** Adds up a whole history. */
export class Auditor {
  private readonly styles = new Map<string, StyleAudit>();
  private readonly tics = new Tics(() =>
    [...this.styles.values()].flatMap(({ kinds }) =>
      [kinds.reply, kinds.narration].flatMap(({ phrases }) => phrases.recurring()),
    ),
  );
  private readonly shown = { messages: 0, words: 0, narration: 0 };
  private first = Infinity;
  private last = -Infinity;

  add({ turn, kind, prose, avoided, verdict, whole }: Judged): void {
    if (kind !== "aside") {
      const style = entryOf(this.styles, withVoice(turn.style, turn.voice), () => new StyleAudit());
      style.add(turn, kind, prose, verdict, whole);
      this.first = Math.min(this.first, turn.time);
      this.last = Math.max(this.last, turn.time);
    }
    if (!prose || !ON_SCREEN.includes(kind)) return;
    this.shown.messages++;
    this.shown.words += prose.words;
    if (kind === "narration") this.shown.narration += prose.words;
    this.tics.add(prose.text, turn.session, avoided);
  }

  findings(rulesOf: string | null, gaps: string[]): Audit {
    const styles = [...this.styles]
      .map(([name, style]) => style.findings(name))
      // The feedback of the time was not about a draft's rules.
      .map((findings) => (rulesOf === null ? findings : { ...findings, afterFeedback: null }))
      .sort((a, b) => b.replies - a.replies || (a.name < b.name ? -1 : 1));
    const dayOf = (time: number): string | null => (styles.length > 0 ? localDay(time) : null);
    const { messages, words, narration } = this.shown;
    const tics = this.tics.findings();
    return {
      basis: "observed",
      from: dayOf(this.first),
      to: dayOf(this.last),
      rulesOf,
      messages,
      narrationShare: words > 0 ? narration / words : null,
      tics,
      suggestions: tics.flatMap(({ text, isAvoided }) => (isAvoided ? [] : text)),
      styles,
      gaps,
    };
  }
}
