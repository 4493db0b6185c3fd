import { isMessage } from "../checks/kinds.ts";
import { withVoice } from "../style/voiced.ts";
import { entryOf } from "../text/maps.ts";
import { localDay } from "../usage/filter.ts";
import type { JudgedTurn } from "./judged.ts";
import { type Period, RuleAudit, type RuleFindings } from "./rule-audit.ts";
import { StyleAudit, type StyleFindings } from "./style-audit.ts";
import type { WordsPerTurn } from "./words.ts";

/** Its periods are of the turns under some rule: those that had been told none, and the others. */
export interface Audit extends Record<Period, WordsPerTurn> {
  basis: "observed";
  /** The first and last local day with a text. */
  from: string | null;
  to: string | null;
  /** The style whose rules were applied to every reply. Null where each style has its own. */
  rulesOf: string | null;
  /** Every message on screen, and the share of their words that came before a tool call. */
  messages: number;
  narrationShare: number | null;
  rules: RuleFindings[];
  styles: StyleFindings[];
  /** What could not be read or checked. */
  gaps: string[];
}

/** Adds up a whole history. */
export class Auditor {
  readonly rules = new RuleAudit();
  private readonly styles = new Map<string, StyleAudit>();
  private readonly shown = { messages: 0, words: 0, narration: 0 };
  private first = Infinity;
  private last = -Infinity;

  add(judged: JudgedTurn): void {
    const { turn, texts } = judged;
    if (texts.length > 0) this.rules.add(judged);
    if (texts.some(({ kind }) => kind !== "aside")) {
      entryOf(this.styles, withVoice(turn.style, turn.voice), () => new StyleAudit()).add(judged);
      this.first = Math.min(this.first, turn.time);
      this.last = Math.max(this.last, turn.time);
    }
    for (const { kind, measures } of texts) {
      if (!measures || !isMessage(kind)) continue;
      this.shown.messages++;
      this.shown.words += measures.words;
      if (kind === "narration") this.shown.narration += measures.words;
    }
  }

  findings(rulesOf: string | null, gaps: string[]): Audit {
    const styles = [...this.styles]
      .map(([name, style]) => style.findings(name))
      // The feedback of the time was not about a draft's rules.
      .map((findings) => (rulesOf === null ? findings : { ...findings, afterFeedback: null }))
      .sort((a, b) => b.replies - a.replies || (a.name < b.name ? -1 : 1));
    const dayOf = (time: number): string | null => (styles.length > 0 ? localDay(time) : null);
    const { messages, words, narration } = this.shown;
    return {
      basis: "observed",
      from: dayOf(this.first),
      to: dayOf(this.last),
      rulesOf,
      messages,
      narrationShare: words > 0 ? narration / words : null,
      ...this.rules.findings(),
      styles,
      gaps,
    };
  }
}
