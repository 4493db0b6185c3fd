import { WRITTEN_KINDS, type WrittenKind } from "../style/rules.ts";
import { asRecord, asString } from "../text/json.ts";
import type { Call, Sources, Written } from "./call.ts";
import { changesOf, fileOf, isGenerated } from "./changes.ts";
import { isMarkdown, markdownIn } from "./markdown.ts";
import { mayAddComment, syntaxOf } from "./syntax.ts";

/** A longer file or command is unreadable. */
const MAX_CHARACTERS = 1_000_000;

const parsed = <Result>(text: string, sources: Sources, work: () => Result): Result | undefined =>
  text.length > MAX_CHARACTERS ? undefined : sources.inTime(work, text.length);

async function inCommand({ input, cwd }: Call, sources: Sources, kinds: readonly WrittenKind[]): Promise<Written[]> {
  const command = asString(asRecord(input).command) ?? "";
  const has = (...words: RegExp[]): boolean => words.every((word) => word.test(command));
  const possible = kinds.filter((kind) =>
    kind === "commit"
      ? has(/\bgit\b/, /\scommit\b/)
      : kind === "pull-request" && has(/\bgh\b/, /\spr\s/, /\s(create|new|edit)\b/),
  );
  if (possible.length === 0) return [];
  const { messagesIn } = await import("./messages.ts");
  const found = parsed(command, sources, () => messagesIn(command, cwd, sources));
  return found?.filter(({ kind }) => possible.includes(kind)) ?? possible.map((kind) => ({ kind, text: null }));
}

async function inFile(call: Call, sources: Sources, kinds: readonly WrittenKind[]): Promise<Written[]> {
  const file = fileOf(call);
  const written: Written[] = [];
  if (!isMarkdown(file) && !syntaxOf(file) && call.tool !== "NotebookEdit") return written;
  for (const change of changesOf(call, sources)) {
    const syntax = syntaxOf(change.readAs);
    const kind = isMarkdown(change.readAs) ? "markdown" : "comment";
    if (!kinds.includes(kind) || change.added.size === 0 || isGenerated(change)) continue;
    let read = markdownIn;
    if (kind === "comment") {
      if (!syntax || !mayAddComment(change, syntax)) continue;
      read = await (await import("./comments.ts")).commentReaderFor(syntax);
    }
    const texts = parsed(change.text, sources, () => read(change));
    for (const text of texts ?? [{ text: null }]) written.push({ kind, file, ...text });
  }
  return written;
}

/** The prose that a tool call adds. A parser is loaded only for a call that may hold some of `kinds`. */
export const writtenBy = (
  call: Call,
  sources: Sources,
  kinds: readonly WrittenKind[] = WRITTEN_KINDS,
): Promise<Written[]> => (call.tool === "Bash" ? inCommand : inFile)(call, sources, kinds);
