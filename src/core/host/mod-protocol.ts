// What the mod, inside Claude Code, and our program say to each other: one JSON object each way.

/** A note of the mod's to the model, as kept on that row of the conversation. */
export interface Note {
  id: string;
  isPinned: boolean;
}

export interface Question {
  /**
   * `instructions` is Claude Code sending a style's text, `style` is our command, and `output-style` is Claude Code's
   * own, once it has run.
   */
  event: "start" | "prompt" | "instructions" | "style" | "output-style";
  /** Why a session starts, or what follows a command. */
  detail?: string;
  /** The proof that Claude Code lets the mod change what the model is sent. */
  hearsHooks: boolean;
  session: string;
  /** The session that this one was cleared or forked from, until our program has heard of it. */
  parent?: string;
  transcript: string;
  dir: string;
  cwd: string;
  version: string;
  /** The setting, as Claude Code has it. */
  reported: string;
  /** Managed policy sets the style, from a file or from elsewhere. */
  isManaged: boolean;
  lastNote?: Note;
}

/** What the mod is to do until it has another answer. */
export interface Orders {
  /** The session's style, for telemetry. */
  style: string;
  isPinned: boolean;
  /** Leave out Claude Code's own text and lines for its style. */
  overrides: boolean;
  /** In the place of Claude Code's line for each request. */
  line?: string;
  /** Claude Code sends no such line, so ours goes with each prompt. */
  addsLine: boolean;
  /** What our start hook said before it could know of the mod or the pin, and must not reach the model. */
  superseded?: string;
  /** What the conversation's last note must be. */
  note?: Note & { text: string };
  /** For the user, with that note. */
  notice?: string;
}

export interface ModAnswer {
  orders?: Orders;
  /** Nothing is pinned, added or due, so the same question need not be asked again. */
  isSettled?: boolean;
  /** For the user, after a command. */
  text?: string;
  /** The style that a command switched to, as people see it. */
  upcoming?: string;
  failed?: boolean;
}
