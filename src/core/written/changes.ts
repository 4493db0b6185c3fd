import { asAmount, asArray, asRecord, asString, type JsonRecord, withoutBom } from "../text/json.ts";
import { type Call, EDITING_TOOLS, type Excerpt, type Sources } from "./call.ts";

/** What an edit left, with as much around it as is known. */
export interface Change {
  /** The name that tells its language. */
  readAs: string;
  text: string;
  /** The line of the file at which `text` starts, where that is known. */
  firstLine?: number;
  /** The new lines by where they start in `text`, in order. A line that only moved, or was indented, is not new. */
  added: Map<number, string>;
  /** The text that they replaced. */
  old: string;
}

type Part = Omit<Change, "readAs">;

interface Replacement {
  old: string;
  fresh: string;
  isEverywhere: boolean;
}

const tidy = (text: string): string => withoutBom(text).replaceAll("\r\n", "\n");
const textAt = (value: unknown): string => tidy(asString(value) ?? "");

export const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

export function newlinesIn(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** `lines` are those of a passage that starts at `firstLine`, with what is left out blank. */
export function excerptOf(lines: string[], firstLine: number | undefined): Excerpt[] {
  const first = lines.findIndex((line) => line.trim());
  return first < 0 ? [] : [{ text: lines.slice(first).join("\n").trimEnd(), line: firstLine && firstLine + first }];
}

/** The whole lines of `text` from `start` to `end` took the place of `old`. */
function compared(old: string, text: string, firstLine?: number, start = 0, end = text.length): Part {
  const kept = new Map<string, number>();
  for (const line of old.split("\n")) kept.set(line.trim(), (kept.get(line.trim()) ?? 0) + 1);
  const added = new Map<number, string>();
  let at = start;
  for (const line of text.slice(start, end).split("\n")) {
    const copies = kept.get(line.trim()) ?? 0;
    if (copies > 0) kept.set(line.trim(), copies - 1);
    else if (line.trim()) added.set(at, line);
    at += line.length + 1;
  }
  return { text, firstLine, added, old };
}

/** A whole file, in which the replacement's new text is at `at`. */
function replacedAt(text: string, at: number, { old, fresh }: Replacement): Part {
  const [start, end] = [lineStart(text, at), lineEnd(text, at + fresh.length)];
  return compared(text.slice(start, at) + old + text.slice(at + fresh.length, end), text, 1, start, end);
}

function applied(text: string | undefined, { old, fresh, isEverywhere }: Replacement): string | undefined {
  if (!text?.includes(old)) return undefined;
  return isEverywhere && old ? text.replaceAll(old, () => fresh) : text.replace(old, () => fresh);
}

const onlyOne = ([first, ...others]: Replacement[]): Replacement | undefined =>
  others.length > 0 || first?.isEverywhere ? undefined : first;

function fromOriginal(before: string, replacements: Replacement[]): Part | undefined {
  const after = replacements.reduce<string | undefined>(applied, before);
  const single = onlyOne(replacements);
  if (after === undefined) return undefined;
  return single ? replacedAt(after, before.indexOf(single.old), single) : compared(before, after, 1);
}

function fromEdited(after: string, replacements: Replacement[], hunks: JsonRecord[]): Part | undefined {
  const single = onlyOne(replacements);
  if (single) {
    // The new text may also stand earlier in the file.
    const skipped = after.split("\n", Math.max((asAmount(hunks[0]?.newStart) ?? 1) - 1, 0)).join("\n");
    const at = after.indexOf(single.fresh, skipped.length);
    return at < 0 ? undefined : replacedAt(after, at, single);
  }
  const undone = replacements.map((one) => ({ ...one, old: one.fresh, fresh: one.old }));
  const before = undone.reduceRight<string | undefined>(applied, after);
  return before === undefined ? undefined : compared(before, after, 1);
}

function fromHunk({ lines, newStart }: JsonRecord): Part {
  const side = (sign: string): string =>
    asArray(lines)
      .map(textAt)
      .flatMap((line) => (line[0] === " " || line[0] === sign ? line.slice(1).trimEnd() : []))
      .join("\n");
  return compared(side("-"), side("+"), asAmount(newStart));
}

/** From the best account that there is: the file before, the file after, the patch, or the call alone. */
function partsOf(call: Call, sources: Sources): Part[] {
  const [input, result] = [asRecord(call.input), asRecord(call.result)];
  const original = asString(result.originalFile ?? result.originalFileContents);
  const hunks = asArray(result.structuredPatch).map(asRecord);
  if (call.tool === "Write") {
    if (original === undefined && result.type === "update" && result.structuredPatch) return hunks.map(fromHunk);
    return [compared(textAt(original), textAt(input.content), 1)];
  }
  const replacements = (call.tool === "Edit" ? [input] : asArray(input.edits).map(asRecord)).map((edit) => ({
    old: textAt(edit.old_string),
    fresh: textAt(edit.new_string),
    isEverywhere: edit.replace_all === true,
  }));
  const known = original === undefined ? undefined : fromOriginal(tidy(original), replacements);
  if (known) return [known];
  const edited = sources.readFile(fileOf(call));
  const found = edited === undefined ? undefined : fromEdited(tidy(edited), replacements, hunks);
  if (found) return [found];
  return hunks.length > 0 ? hunks.map(fromHunk) : replacements.map(({ old, fresh }) => compared(old, fresh));
}

const CELL_FILES: Record<string, string> = { python: ".py", r: ".r", scala: ".scala", typescript: ".ts", sql: ".sql" };

function cellChanges(call: Call): Change[] {
  const { new_source, cell_type, edit_mode } = asRecord(call.input);
  const result = asRecord(call.result);
  const language = asString(result.language)?.toLowerCase() ?? "python";
  const readAs = (cell_type ?? result.cell_type) === "markdown" ? ".md" : (CELL_FILES[language] ?? "");
  return edit_mode === "delete" ? [] : [{ readAs, ...compared(textAt(result.old_source), textAt(new_source), 1) }];
}

export function fileOf({ input, cwd }: Call): string {
  const path = asString(asRecord(input).file_path ?? asRecord(input).notebook_path) ?? "";
  return /^(\/|\w:|$)/.test(path) ? path : `${cwd}/${path}`;
}

export function changesOf(call: Call, sources: Sources): Change[] {
  if (!EDITING_TOOLS.includes(call.tool)) return [];
  if (call.tool === "NotebookEdit") return cellChanges(call);
  return partsOf(call, sources).map((part) => ({ readAs: fileOf(call), ...part }));
}

const GENERATED_NAME = /[\\/]node_modules[\\/]|(\.(min|pb|g|gen|designer)|[._]generated|_pb2(_grpc)?|-lock)\.\w+$/i;
const GENERATED_MARK =
  /^[ \t]*[/*#<"-][^\n]*(@generated\b|<auto-generated|\bgenerated\b.*\bdo not (edit|modify)|\bdo not (edit|modify)\b.*generated)|^[ \t/*#<!"-]+(this (file|code) (is|was) )?(auto-?|automatically )generated(\W*$|[.,:!]| (by|from|with|using|file|code)\b| -)/im;
const HEADER_CHARACTERS = 1000;

export const isGenerated = ({ readAs, text, firstLine = 1 }: Change): boolean =>
  GENERATED_NAME.test(readAs) || (firstLine === 1 && GENERATED_MARK.test(text.slice(0, HEADER_CHARACTERS)));
