import { spansOf } from "../checks/patterns.ts";
import { counterOf } from "../checks/search.ts";
import { countWords } from "../text/languages.ts";
import { plainText } from "../text/letters.ts";
import { entryOf } from "../text/maps.ts";
import type { Phrase } from "./phrases.ts";

// A tic announces, flatters or offers, and says nothing of the work. Each is counted by the check that `avoid` runs,
// so that a ban flags just the messages that were counted.

export interface Tic {
  text: string;
  messages: number;
  sessions: number;
  /** A rule already banned it in every one of those messages. */
  isAvoided: boolean;
  /** It was noticed late in a long history, so earlier uses are not counted. */
  isLowerBound: boolean;
}

const WELL_KNOWN =
  `Let me|Now let me|Now let's|Now I'll|Now I need to|I need to|Now I have|Now I understand|Now I see|I'll start by
  I see the issue|I see the problem|I can see|I'll help you|Let me know if|Want me to|Would you like me to|Feel free to
  Say the word|Hope this helps|Happy to help|I'd be happy to|You're right|You're absolutely right|I apologize|Great question
  Good question|Excellent question|Good catch|Great catch|Good point|Great point|Good call|Perfect!|Excellent!|Great!|Certainly!
  Absolutely!|Of course!|Here's a summary|It's worth noting|It's important to note|To be honest|smoking gun|the full picture
  delve|load-bearing|production-ready|seamlessly`.split(/\||\n\s*/);

const PERSONAL = /\b(I|me|let's|you)\b/i;
/** What starts so is about the work, and what holds such a word reports on it. */
const INFORMS =
  /^(the|an?|this|that|these|there|it|all|no|not|both|if|in|for|when|yes)\b|\b(tests?|pass\w*|fail\w*|green|clean|done|build|lint|complete|\w{2,}[^e]ed)\b/i;
/** The share of messages that a phrase must be in: any tic, and one that is known only by opening or closing them. */
const MIN_SHARE = 0.003;
const MIN_SHARE_AT_AN_END = 0.03;
const MIN_SESSIONS = 2;
const SHOWN = 10;
/** Messages wait until there is this much text, by when the habits in it are known. */
const MAX_WAITING_CHARACTERS = 2_000_000;

interface Waiting {
  text: string;
  session: string;
  avoided: string[];
}

interface Counter extends Tic {
  lastSession?: string;
  isIn(text: string): boolean;
}

const folded = (text: string): string =>
  plainText(text)
    .toLowerCase()
    .replace(/\s{2,}|[^\S ]/g, " ");

function banOn(phrase: string): (text: string) => boolean {
  const count = counterOf(phrase);
  return (text) => count({ plain: plainText(text) }, { find: spansOf }) !== 0;
}

/** Counts the tics in every message on screen, whatever its style. */
export class Tics {
  private readonly counters = new Map<string, Counter>();
  private waiting: Waiting[] = [];
  private characters = 0;
  private messages = 0;

  /** `recurring` gives the phrases that have recurred so far. */
  constructor(private readonly recurring: () => Phrase[]) {}

  /** One session's messages must come together. `avoided` is what its rules ban. */
  add(text: string, session: string, avoided: string[]): void {
    this.waiting.push({ text, session, avoided });
    this.messages++;
    this.characters += text.length;
    if (this.characters > MAX_WAITING_CHARACTERS) this.countWaiting();
  }

  private isHabit({ text, place, replies }: Phrase): boolean {
    if (countWords(text) < 2 || INFORMS.test(text)) return false;
    if (WELL_KNOWN.some((known) => folded(text).includes(folded(known)))) return false;
    return PERSONAL.test(text) || (place !== "body" && replies >= this.messages * MIN_SHARE_AT_AN_END);
  }

  private countWaiting(): void {
    const habits = this.recurring().flatMap((phrase) => (this.isHabit(phrase) ? phrase.text : []));
    const start = { messages: 0, sessions: 0, isAvoided: true, isLowerBound: this.messages > this.waiting.length };
    for (const text of [...WELL_KNOWN, ...habits])
      entryOf(this.counters, folded(text), () => ({ text, ...start, isIn: banOn(text) }));
    for (const { text, session, avoided } of this.waiting) {
      const searched = folded(text);
      for (const [key, counter] of this.counters) {
        if (!searched.includes(key) || !counter.isIn(text)) continue;
        counter.messages++;
        if (counter.lastSession !== session) counter.sessions++;
        counter.lastSession = session;
        counter.isAvoided &&= avoided.some((entry) => ` ${key} `.includes(` ${folded(entry)} `));
      }
    }
    this.waiting = [];
    this.characters = 0;
  }

  /** The commonest first. Of two that flag nearly the same messages, the longer is the safer ban. */
  findings(): Tic[] {
    this.countWaiting();
    const common = [...this.counters].filter(
      ([, { messages, sessions }]) => sessions >= MIN_SESSIONS && messages >= this.messages * MIN_SHARE,
    );
    const hasLonger = (key: string, { messages }: Tic): boolean =>
      common.some(([other, tic]) => other !== key && other.includes(key) && tic.messages >= messages * 0.9);
    return common
      .filter(([key, tic]) => !hasLonger(key, tic))
      .map(([, { lastSession, isIn, ...tic }]) => tic)
      .sort((a, b) => b.messages - a.messages || (a.text < b.text ? -1 : 1))
      .slice(0, SHOWN);
  }
}
