/** The texts that tool calls leave behind. */
export const WRITTEN_KINDS = ["comment", "commit", "pull-request", "markdown", "review"] as const;
export type WrittenKind = (typeof WRITTEN_KINDS)[number];

/** The kinds of text that a rule can be about. */
export const KINDS = ["reply", "narration", ...WRITTEN_KINDS] as const;
export type Kind = (typeof KINDS)[number];

/** In the place of a kind: a rule for every kind of text. */
export const ALL = "all";
export const RULE_KINDS = [ALL, ...KINDS] as const;
export type RuleKind = (typeof RULE_KINDS)[number];

/** An aside is a message that is neither narration nor the reply: a Stop hook followed it, or it was cut off. */
export type TextKind = Kind | "aside";

export const isMessage = (kind: TextKind): boolean => kind === "reply" || kind === "narration" || kind === "aside";

/** These are hard to take back, so they are checked before their command runs. */
export const isPublished = (kind: TextKind): boolean =>
  kind === "commit" || kind === "pull-request" || kind === "review";

export const isInFile = (kind: TextKind): boolean => kind === "comment" || kind === "markdown";

interface KindWords {
  /** In a list of rules, for the user. */
  title: string;
  /** In the rules that the model is told. */
  subject: string;
  /** For one such text. */
  noun: string;
}

export const KIND_WORDS: Record<RuleKind, KindWords> = {
  all: {
    title: "all text",
    subject: "All that you write, in messages, comments, documents, commits and pull requests",
    noun: "text",
  },
  reply: { title: "replies", subject: "The last message of a turn", noun: "reply" },
  narration: { title: "narration", subject: "A message before a tool call", noun: "narration" },
  comment: { title: "comments", subject: "Each code comment or docstring that you add", noun: "comment" },
  commit: { title: "commits", subject: "Commit messages", noun: "commit message" },
  "pull-request": { title: "pull requests", subject: "Pull requests", noun: "pull request" },
  markdown: { title: "Markdown", subject: "Text that you add to a Markdown file", noun: "text" },
  review: {
    title: "reviews",
    subject: "Comments and replies that you post on pull requests and issues",
    noun: "review comment",
  },
};

/** Where a text stands. */
export interface Location {
  file?: string;
  /** Of the text's first line, from 1. In a notebook it counts within the cell. */
  line?: number;
  /** A commit's short hash where git printed it, and otherwise its subject in quotes. */
  commit?: string;
}

/** Something that Claude wrote. Every source gives these, and the checks see nothing else. */
export interface Text extends Location {
  kind: TextKind;
  /** To be read as Markdown. It has no comment marks or trailers. */
  text: string;
  /** Some or all of it cannot be read, such as a value that only the shell knows. What is left can still break a rule. */
  isPartial?: boolean;
  /** Nothing shows whether it was left. If it breaks a rule, it is unchecked. */
  isInDoubt?: boolean;
  /** A commit's or pull request's trailers and footer. They are no prose, so only a ban on their words applies. */
  trailers?: string;
  /** What its lines said before an edit changed them. Claude is not blamed for that. */
  before?: string;
  /** Its file's path from the project's root. */
  path?: string;
  /** A commit's first line or a pull request's title, as it was written. Unset for a merge. */
  subject?: string;
  /** A commit or pull request with its trailers and its template's lines. */
  whole?: string;
  /** An edit gave a pull request a new title, and left its description as it was. */
  isTitleOnly?: boolean;
}

export const unreadable = (kind: TextKind, location: Partial<Text> = {}): Text => ({
  kind,
  text: "",
  isPartial: true,
  ...location,
});

export const isUnreadable = ({ text, trailers, isPartial }: Text): boolean =>
  Boolean(isPartial) && !text.trim() && !trailers;

export const nounFor = (kind: TextKind): string => (kind === "aside" ? "message" : KIND_WORDS[kind].noun);
