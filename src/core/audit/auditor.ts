import { isMessage } from "../checks/kinds.ts";
import { withVoice } from "../style/voiced.ts";
import { entryOf } from "../text/maps.ts";
import { localDay } from "../usage/filter.ts";
import { type Audit, bannedInReplies, type JudgedTurn, StyleAudit } from "./style-audit.ts";
import { Tics } from "./tics.ts";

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

  add(judged: JudgedTurn): void {
    const { turn, texts, rules } = judged;
    if (texts.some(({ text }) => text.kind !== "aside")) {
      entryOf(this.styles, withVoice(turn.style, turn.voice), () => new StyleAudit()).add(judged);
      this.first = Math.min(this.first, turn.time);
      this.last = Math.max(this.last, turn.time);
    }
    const avoided = bannedInReplies(rules);
    for (const { text, prose } of texts) {
      if (!prose || !isMessage(text.kind)) continue;
      this.shown.messages++;
      this.shown.words += prose.words;
      if (text.kind === "narration") this.shown.narration += prose.words;
      this.tics.add(prose.text, turn.session, avoided);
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
