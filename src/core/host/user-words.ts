// A prompt also holds text that the user did not type, which Claude Code wraps in tags.

export interface UserWords {
  /** What gives a go-ahead, and shows the user's language. */
  typed: string;
  /** With what they pasted: the request as they would send it again. */
  withPastes: string;
}

const PASTE = "pasted_content";
const NOTICES = "task-notification|agent-message|teammate-message";
const OPENING_TAG = new RegExp(`<(${PASTE}|ide_[a-z_]{1,30}|system-reminder|${NOTICES})( [^<>\\n]{0,500})?>`, "g");
/** Claude Code may put a line of its own before an agent's message, and advice after any notice. */
const OPENS_AS_NOTICE = new RegExp(`^\\s*([^\\n]{0,80} sent a message[^\\n]{0,80}:\\s*)?<(${NOTICES})[ >]`);

/** Undefined where the user wrote none of it: a notice, an agent's message, or an editor's note alone. */
export function userWordsIn(prompt: string): UserWords | undefined {
  if (OPENS_AS_NOTICE.test(prompt)) return undefined;
  const words = { typed: "", withPastes: "" };
  /** A tag that is never closed is one that the user only mentions. */
  const unclosed = new Set<string>();
  let done = 0;
  for (const { 0: tag, 1: name = "", 2: attributes = "", index } of prompt.matchAll(OPENING_TAG)) {
    if (index < done || unclosed.has(name)) continue;
    const start = index + tag.length;
    const closing = new RegExp(`</${name}( [^<>\\n]{0,500})?>`, "g");
    closing.lastIndex = start;
    let end = closing.exec(prompt);
    // A paste's closing tag repeats its id, so a paste can hold another.
    while (end?.[1] && end[1] !== attributes) end = closing.exec(prompt);
    if (!end) {
      unclosed.add(name);
      continue;
    }
    const before = prompt.slice(done, index);
    words.typed += before;
    words.withPastes += name === PASTE ? before + prompt.slice(start, end.index) : before;
    done = closing.lastIndex;
  }
  if (done === 0) return { typed: prompt, withPastes: prompt };
  const rest = prompt.slice(done);
  const withPastes = (words.withPastes + rest).trim();
  return withPastes ? { typed: (words.typed + rest).trim(), withPastes } : undefined;
}
