import type { Kind } from "../checks/kinds.ts";
import type { HookInput } from "../host/hook.ts";
import { SHELL_TOOLS, WRITES_IN_POWERSHELL } from "../shell/signs.ts";
import type { Disk } from "../shell/state.ts";
import { asRecord, asString } from "../text/json.ts";
import type { Change } from "./changes.ts";

export const EDITING_TOOLS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];

/** A tool call, from a hook's payload or from a transcript. */
export interface Call {
  tool: string;
  input: unknown;
  /** Its `tool_response` or `toolUseResult`, which tells what a file held before. */
  result?: unknown;
  /** What a command printed, where it ran and failed. */
  failure?: string;
  cwd: string;
}

export const callOf = (
  { tool = "", toolInput, toolResponse, toolError, cwd }: HookInput,
  cwdOtherwise: string,
): Call => ({
  tool,
  input: toolInput,
  result: toolResponse,
  failure: toolError,
  cwd: cwd ?? cwdOtherwise,
});

export const commandOf = ({ tool, input }: Pick<Call, "tool" | "input">): string =>
  SHELL_TOOLS.includes(tool) ? (asString(asRecord(input).command) ?? "") : "";

/** What is known of the project that a call worked in. Paths are absolute. */
export interface ProjectFiles {
  /** Whether Claude Code keeps this file for itself, as it does plans and memories. */
  isHostFile(path: string): boolean;
  /** From the project's root. It starts with `..` for a file outside. */
  pathInProject(path: string): string;
  /** The text of its templates for pull requests. */
  templates(): string[];
}

/** What reading a call may ask of the world. */
export interface Sources extends ProjectFiles {
  /** The disk as it was before the call. */
  disk: Disk;
  env: Record<string, string | undefined>;
  /** A file as it is today. It only tells what surrounds the lines that a call added. */
  fileNow(path: string): string | undefined;
  /** Undefined where the work fails or takes too long. `characters` is the length of what it parses. */
  inTime<Result>(work: () => Result, characters: number): Result | undefined;
}

/** A longer file or command is unreadable. */
export const MAX_CHARACTERS = 1_000_000;

export const parsedInTime = <Result>(text: string, sources: Sources, work: () => Result): Result | undefined =>
  text.length > MAX_CHARACTERS ? undefined : sources.inTime(work, text.length);

/** A commit message, a pull request or a review comment, with UNSEEN for what cannot be read. An edit may give only one of the parts. */
export interface Publication {
  kind: Kind;
  title?: string;
  body?: string;
  /** It takes the place of an earlier one, as `--amend` and `gh pr edit` do. */
  replaces?: boolean;
  /** Tells one repository, or one pull request, from another. */
  target?: string;
  hash?: string;
  isMerge?: boolean;
  /** The files that its text was read from. */
  files?: string[];
  /** Its program prints nothing that shows it was made. */
  isSilent?: boolean;
  /** Nothing shows whether it stands. */
  isInDoubt?: boolean;
}

/** One thing that a call does to the texts of its turn. */
export type Act =
  | ({ did: "publish" } & Publication)
  | { did: "undo"; commits: number; target: string; isInDoubt?: boolean }
  | { did: "change"; change: Change }
  /** A file was changed in a way that cannot be read. `script` is what changed it, where that is known. */
  | { did: "obscure"; file: string; script?: string }
  /** Lines that are not known may have been taken out of a file, or of the files in a folder. */
  | { did: "unsettle"; file: string }
  | { did: "copy"; source: string; file: string }
  | { did: "remove"; file: string };

/** Empty for an act that is about no file. */
export const fileOf = (act: Act): string => (act.did === "change" ? act.change.file : "file" in act ? act.file : "");

/** The kinds that a command may publish, by its words alone. Most name none, and are then never parsed. */
export function mayPublish(command: string): Kind[] {
  const commits = /\b(git|gh)\b/i.test(command) && /\s(commit|merge|reset)\b/.test(command);
  const posts = /\b(gh|glab)\b/i.test(command) && /\s(pr|mr|issue|api)\s/.test(command);
  return [...(commits ? ["commit" as const] : []), ...(posts ? (["pull-request", "review"] as const) : [])];
}

const CHANGES_TEXT = [
  /(?<![2=-])>(?![&=]|\s*\/dev\/null)/,
  /\b(tee|rm|unlink|mv|cp|patch|write\w*|appendFile\w*)\b|\bfile=/,
  /\b(sed|perl)\b.* (-\w*i|--in-place)/,
  /\bgit (apply|restore|checkout)\b/,
  WRITES_IN_POWERSHELL,
];

/** Whether a command may put text in a file or take it out, by its words alone. */
export const mayChangeText = (command: string): boolean => CHANGES_TEXT.some((sign) => sign.test(command));
