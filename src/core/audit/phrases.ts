import { GAP } from "../text/letters.ts";

// A phrase is how clauses begin: those that share their first three words are one phrase, as far as they all agree.

export interface Phrase {
  text: string;
  place: "opener" | "closer" | "body";
  replies: number;
  sessions: number;
}

interface Entry extends Record<Phrase["place"], number> {
  text: string;
  sessions: number;
  lastSession: string;
  lastReply: number;
}

/** Past this, the rarest are forgotten, which keeps memory flat. */
const MAX_ENTRIES = 20_000;
const MAX_CHARACTERS = 60;
const MIN_SESSIONS = 2;
const SHOWN = 20;

const LETTER = "A-Za-z\u00c0-\u1fff\uac00-\ud7af";
const UNSPACED = "\u3040-\u30ff\u3400-\u9fff";
const WORD = `[${LETTER}][${LETTER}'-]*`;
const EDGE = `(?<=^(?:- )?|[.!?:;,\u2014] |[\u2014\u3002\uff01\uff0c\uff1a\uff1f])`;
/** The groups are the start that names a phrase, and its third word. */
const CLAUSE = new RegExp(
  `${EDGE}(${WORD}(?: ${WORD}( ${WORD})?)?|[${UNSPACED}]{2,5})(?: ${WORD}|[${UNSPACED}])*`,
  "gm",
);
const SENTENCE_END = /[.!?]\s+\S|[\n\u3002\uff01\uff1f]\s*\S/;
const WORD_CHARACTER = new RegExp(`[${LETTER}'-]`);

function sharedStart(known: string, clause: string): string {
  const [a, b] = [known.toLowerCase(), clause.toLowerCase()];
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  const splitsWord = WORD_CHARACTER.test(a.charAt(length) + b.charAt(length));
  return (splitsWord ? known.slice(0, length).replace(/[^\s\u3040-\u9fff]*$/, "") : known.slice(0, length)).trimEnd();
}

const repliesOf = ({ opener, closer, body }: Entry): number => opener + closer + body;

export class Phrases {
  private readonly entries = new Map<string, Entry>();
  private replies = 0;
  /** Some phrases were forgotten on the way, so a count may be short. */
  isLowerBound = false;

  /** One session's replies must come together. */
  add(prose: string, session: string): void {
    this.replies++;
    const text = prose.trim().replaceAll("\u2019", "'");
    for (const { 0: clause, 1: start = "", 2: thirdWord, index } of text.matchAll(CLAUSE)) {
      const rest = text.slice(index + clause.length, index + 400);
      const isLast = index + 400 >= text.length && !SENTENCE_END.test(rest.replaceAll(GAP, ""));
      const place = index === 0 ? "opener" : isLast ? "closer" : "body";
      // "Perfect!" is a habit at either end of a reply, and "The" before a file's name is none.
      const isWhole = place !== "body" && /^(?:[.!?,:\u3002\uff01\uff0c\uff1f](?!\w)| ?\u2014|$)/.test(rest);
      if (thirdWord || isWhole || (start >= "\u3040" && start.length === 5)) this.count(start, clause, place, session);
    }
    if (this.entries.size > MAX_ENTRIES) this.forgetRarest();
  }

  private count(start: string, clause: string, place: Phrase["place"], session: string): void {
    const key = start.toLowerCase();
    let entry = this.entries.get(key);
    if (!entry) {
      // A copy, since a slice would keep the whole reply in memory.
      const text = ` ${sharedStart(clause.slice(0, MAX_CHARACTERS), clause)}`.slice(1);
      entry = { text, opener: 0, closer: 0, body: 0, sessions: 0, lastSession: "", lastReply: 0 };
      this.entries.set(` ${key}`.slice(1), entry);
    }
    if (entry.lastReply === this.replies) return;
    if (entry.text.length > key.length) entry.text = sharedStart(entry.text, clause);
    if (entry.lastSession !== session) entry.sessions++;
    entry[place]++;
    entry.lastSession = session;
    entry.lastReply = this.replies;
  }

  private forgetRarest(): void {
    this.isLowerBound = true;
    for (let most = 1; this.entries.size > MAX_ENTRIES / 2; most++)
      for (const [key, { sessions }] of this.entries) if (sessions <= most) this.entries.delete(key);
  }

  /** The most widespread, with openers and closers counted double. */
  recurring(): Phrase[] {
    const weight = ({ place, sessions }: Phrase): number => sessions * (place === "body" ? 1 : 2);
    return [...this.entries.values()]
      .filter(({ sessions, text }) => sessions >= MIN_SESSIONS && text !== "")
      .map((entry): Phrase => {
        const place = (["opener", "closer"] as const).find((end) => entry[end] * 2 >= repliesOf(entry)) ?? "body";
        return { text: entry.text, place, replies: repliesOf(entry), sessions: entry.sessions };
      })
      .sort((a, b) => weight(b) - weight(a) || b.replies - a.replies || (a.text < b.text ? -1 : 1))
      .slice(0, SHOWN);
  }
}
