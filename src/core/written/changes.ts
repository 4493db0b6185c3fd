import { asAmount, asArray, asRecord, asString, withoutBom } from "../text/json.ts";
import { lineEnd, lineStart } from "../text/lines.ts";
import { pathFrom, withSlashes } from "../text/path.ts";
import type { Call, Sources } from "./call.ts";

// What an edit did to a file, line by line.

/** What an edit left, with as much around it as is known. */
export interface Change {
  file: string;
  /** The name that tells its language, where that is not the file's. */
  readAs?: string;
  text: string;
  /** The line of the file at which `text` starts, where that is known. */
  firstLine?: number;
  /** `text` is all that the file held after the edit. */
  isWhole?: boolean;
  /** `text` is a part of a line, and nothing shows what stands around it. */
  isFragment?: boolean;
  /** The new lines by where they start in `text`, in order. A line that only moved, or was indented, is not new. */
  added: Map<number, string>;
  /** The lines that went, without their indents. */
  removed: string[];
}

type Part = Omit<Change, "file">;

export interface Replacement {
  old: string;
  fresh: string;
  isEverywhere: boolean;
}

export const tidy = (text: unknown): string => withoutBom(asString(text) ?? "").replaceAll("\r\n", "\n");

/** The whole lines of `text` from `start` to `end` took the place of `old`. */
export function compared(old: string, text: string, firstLine?: number, start = 0, end = text.length): Part {
  const unmatched = new Map<string, number>();
  for (const line of old.split("\n")) {
    const key = line.trim();
    if (key) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  }
  const added = new Map<number, string>();
  let at = start;
  for (const line of text.slice(start, end).split("\n")) {
    const key = line.trim();
    const copies = unmatched.get(key);
    if (copies) unmatched.set(key, copies - 1);
    else if (key) added.set(at, line);
    at += line.length + 1;
  }
  const removed: string[] = [];
  for (const [line, copies] of unmatched) for (let copy = 0; copy < copies; copy++) removed.push(line);
  return { text, firstLine, added, removed };
}

export const rewritten = (before: string, after: string): Part => ({ ...compared(before, after, 1), isWhole: true });

function applied(text: string | undefined, { old, fresh, isEverywhere }: Replacement): string | undefined {
  if (!text?.includes(old)) return undefined;
  return isEverywhere && old ? text.replaceAll(old, () => fresh) : text.replace(old, () => fresh);
}

/** Undefined where the file did not hold what is replaced. */
export function replacedIn(before: string, replacements: Replacement[]): Part | undefined {
  const after = replacements.reduce<string | undefined>(applied, before);
  const [only, another] = replacements;
  if (after === undefined) return undefined;
  if (!only || another || only.isEverywhere) return rewritten(before, after);
  const at = before.indexOf(only.old);
  const start = lineStart(after, at);
  const old = before.slice(start, lineEnd(before, at + only.old.length));
  return { ...compared(old, after, 1, start, lineEnd(after, at + only.fresh.length)), isWhole: true };
}

/** One hunk of a patch, as Claude Code records it. */
export function fromHunk(hunk: unknown): Part {
  const { lines, newStart } = asRecord(hunk);
  const side = (sign: string): string =>
    asArray(lines)
      .map(tidy)
      .flatMap((line) => (line[0] === " " || line[0] === sign ? line.slice(1).trimEnd() : []))
      .join("\n");
  return compared(side("-"), side("+"), asAmount(newStart));
}

/** From the best account that there is: the file before, the patch, or the call alone. */
function partsOf(call: Call, knownBefore: string | undefined): Part[] {
  const [input, result] = [asRecord(call.input), asRecord(call.result)];
  const original = asString(result.originalFile ?? result.originalFileContents);
  const hunks = asArray(result.structuredPatch);
  if (call.tool === "Write") {
    if (original === undefined && result.type === "update" && result.structuredPatch) return hunks.map(fromHunk);
    return [rewritten(tidy(original), tidy(input.content))];
  }
  const replacements = (call.tool === "Edit" ? [input] : asArray(input.edits).map(asRecord)).map((edit) => ({
    old: tidy(edit.old_string),
    fresh: tidy(edit.new_string),
    isEverywhere: edit.replace_all === true,
  }));
  const before = original ?? (hunks.length > 0 ? undefined : knownBefore);
  const whole = before === undefined ? undefined : replacedIn(tidy(before), replacements);
  if (whole) return [whole];
  return hunks.length > 0 ? hunks.map(fromHunk) : replacements.map(({ old, fresh }) => compared(old, fresh));
}

const CELL_FILES: Record<string, string> = { python: ".py", r: ".r", scala: ".scala", typescript: ".ts", sql: ".sql" };

function cellChange(call: Call): Omit<Change, "file"> {
  const { new_source, cell_type, edit_mode } = asRecord(call.input);
  const result = asRecord(call.result);
  const language = asString(result.language)?.toLowerCase() ?? "python";
  const readAs = (cell_type ?? result.cell_type) === "markdown" ? ".md" : (CELL_FILES[language] ?? ".unknown");
  return { readAs, ...compared(tidy(result.old_source), edit_mode === "delete" ? "" : tidy(new_source), 1) };
}

/** What a call of an editing tool changed. */
export function changesOf(call: Call, { disk }: Sources): Change[] {
  const { file_path, notebook_path } = asRecord(call.input);
  const path = asString(file_path ?? notebook_path) ?? "";
  const file = path && pathFrom(withSlashes(call.cwd), path);
  const parts = call.tool === "NotebookEdit" ? [cellChange(call)] : partsOf(call, disk.textOf(file));
  return parts.map((part) => ({ file, ...part }));
}
