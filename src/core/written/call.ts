import type { WrittenKind } from "../style/rules.ts";

export const EDITING_TOOLS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];

/** A tool call, from a hook's payload or from a transcript. */
export interface Call {
  tool: string;
  input: unknown;
  /** An edit's `tool_response` or `toolUseResult`, which tells what the file held before. */
  result?: unknown;
  cwd: string;
}

/** What a reader may ask of the world. */
export interface Sources {
  /** By absolute path: a file as it is after an edit, or before a command. Undefined where that is not known. */
  readFile(path: string): string | undefined;
  /** Undefined where the work fails or takes too long. `characters` is the length of what it parses. */
  inTime<Result>(work: () => Result, characters: number): Result | undefined;
  /** What `~` stands for. */
  home?: string;
}

/** One text that a call adds. */
export interface Written {
  kind: WrittenKind;
  /** To be read as Markdown. It has no comment marks or trailers. Null where it cannot be read. */
  text: string | null;
  file?: string;
  /** Of the text's first line, from 1, and in a notebook within its cell. The other lines follow as in the file. */
  line?: number;
}

/** A text and its line, before it is given a kind. */
export type Excerpt = Pick<Written, "text" | "line">;
