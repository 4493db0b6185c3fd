import { has } from "../host/versions.ts";
import { fileName } from "../text/path.ts";
import type { Rules } from "./rules.ts";

export const DEFAULT = "default";
/** In place of a style, a model or a day that a transcript does not name. */
export const UNKNOWN_NAME = "unknown";
/** A style file that is not installed is loaded from a plugin of this name. */
export const DRAFT_PLUGIN = "draft";
/** Claude Code silently skips a larger file. */
export const MAX_STYLE_BYTES = 2 ** 20;

export type Origin = "built-in" | "plugin" | "user" | "project" | "managed";

export interface Damage {
  kind: "encoding" | "misplaced" | "unclosed" | "cut" | "broken" | "old-host";
  detail?: string;
  followsBlankLines?: boolean;
}

/** What a style file says of itself. */
export interface StyleFacts {
  name: string;
  description: string;
  /** Of the body. */
  hash: string;
  /** In the units that Claude Code's cap on a hook's text counts. */
  bodyLength?: number;
  /** Where the body starts in the file's text. */
  bodyAt?: number;
  keepsCodingInstructions?: boolean;
  forced?: boolean;
  subagents?: boolean;
  reminder?: string;
  rules?: Rules;
  /** Older hosts lose this file's header. */
  fragile?: boolean;
  /** How Claude Code misreads the file, if it does. */
  damage?: Damage;
  /** Header keys that are nearly real ones, with the real spelling. */
  lookAlikes?: [written: string, real: string][];
  /** Set while an edit's mistake keeps this version's rules in force. */
  lastGood?: StyleFacts;
}

export interface Style extends StyleFacts {
  origin: Origin;
  /** Null for a built-in. */
  file: string | null;
  /** Each onstyle.yaml that has given it keys. */
  overlays?: { file: string; keys: string[] }[];
  /** A repository's onstyle.yaml wrote the reminder. */
  hasProjectReminder?: boolean;
}

export const NO_STYLE: Style = {
  name: DEFAULT,
  description: "No output style",
  hash: "",
  origin: "built-in",
  file: null,
};

/** Default is no text of Claude Code's, whatever onstyle.yaml gives it. */
export const isSent = (style: Style | undefined): style is Style =>
  style !== undefined && (style.file !== null || style.name !== DEFAULT);

/** Equal but for case, outer and non-breaking spaces, and how an accent is encoded. */
export const folded = (name: string): string => name.trim().normalize("NFKC").toLowerCase();

/** A slip in the frontmatter costs a style its name, and a running Claude Code still has it under the old one. */
export const lastKnownAs = (styles: Style[], name: string): Style | undefined =>
  styles.findLast((style) => style.name === name) ?? styles.findLast((style) => style.lastGood?.name === name);

export const displayName = (name: string): string => (name === DEFAULT ? "Default" : name);

export const baseName = (file: string): string => fileName(file).replace(/\.md$/, "");

export const asBody = (text: string): string => text.trim().replaceAll("\r\n", "\n");

const builtIn = (name: string, description: string, reminder: string): Style => ({
  name,
  description,
  reminder,
  hash: "built-in",
  keepsCodingInstructions: true,
  origin: "built-in",
  file: null,
});

const BUILT_INS = [
  builtIn(
    "Concise",
    "Short replies that put the result first",
    "Replies give the result first and leave out lead-ins, running commentary and recaps. The work is as thorough as ever, and errors, warnings and detail that the user asks for stay complete.",
  ),
  builtIn(
    "Explanatory",
    "Explains its choices as it works",
    "Alongside the work, replies briefly explain why an approach was chosen and how this codebase does things.",
  ),
  builtIn(
    "Learning",
    "Hands you small pieces to write yourself",
    "Replies teach while the work gets done, and hand the user small, meaningful pieces of code to write themselves.",
  ),
  builtIn(
    "Proactive",
    "Gets on with the work and asks less",
    "Work starts straight away, and routine choices are made without a question. Destructive or risky steps still wait for the user.",
  ),
];

export const builtInStyles = (version?: string): Style[] =>
  has(version, "conciseStyle") ? BUILT_INS : BUILT_INS.filter((style) => style.name !== "Concise");
