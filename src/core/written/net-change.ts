import { lineEnd, lineStart, newlinesIn, placedLines } from "../text/lines.ts";
import { type Change, tidy } from "./changes.ts";

// What a turn's edits to one file come to. A line that a later edit took out again was never left there.

const keyOf = (line: string): string => line.trim();

/** Takes one line with this text out of `lines`, and says whether there was one. */
export function takeFrom(lines: Map<string, number>, line: string): boolean {
  const copies = lines.get(keyOf(line)) ?? 0;
  if (copies > 0) lines.set(keyOf(line), copies - 1);
  return copies > 0;
}

export function counted(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(keyOf(line), (counts.get(keyOf(line)) ?? 0) + 1);
  return counts;
}

/** A change to a whole file, with the lines that earlier changes added. Those are looked for only in the file's last state. */
export interface NetChange extends Change {
  earlierLines?: Map<string, number>;
}

export function withEarlierLines({ earlierLines, ...change }: NetChange): Change {
  if (!earlierLines) return change;
  const own = new Map(earlierLines);
  const added = placedLines(change.text).filter(([at, line]) => change.added.has(at) || takeFrom(own, line));
  return { ...change, added: new Map(added) };
}

function ownLinesOf(changes: NetChange[]): Map<string, number> {
  const own = counted(changes.flatMap(({ added }) => [...added.values()]));
  for (const { earlierLines = [] } of changes)
    for (const [key, copies] of earlierLines) own.set(key, (own.get(key) ?? 0) + copies);
  return own;
}

/** The changes to one file, once `next` has followed them. */
export function followedBy(changes: NetChange[], next: Change): NetChange[] {
  if (changes.length === 0) return [next];
  const earlier: NetChange[] = next.isWhole ? changes : changes.map(withEarlierLines);
  const own = ownLinesOf(earlier);
  // A reworded line is excused what its old wording had. That holds only for lines from before the turn.
  const foreign = next.removed.filter((line) => !takeFrom(own, line));
  const removed = [...new Set([...earlier.flatMap((change) => change.removed), ...foreign])];
  if (next.isWhole) return [{ ...next, removed, earlierLines: own }];
  const surviving = earlier.map((change) => ({
    ...change,
    added: new Map([...change.added].filter(([, line]) => takeFrom(own, line))),
  }));
  return [...surviving, { ...next, removed }];
}

/** Each run of new lines that follow one another. */
function runsIn({ added }: Change): [at: number, line: string][][] {
  const runs: [number, string][][] = [];
  let end = -1;
  for (const [at, line] of added) {
    if (at === end) runs.at(-1)?.push([at, line]);
    else runs.push([[at, line]]);
    end = at + line.length + 1;
  }
  return runs;
}

/**
 * A patch alone does not show whether its lines are inside a string or a code block. So each run of new lines that
 * stands exactly once in the file as it is now is read there. The others are read where they are.
 */
export function inContext(changes: Change[], fileNow: () => string | undefined): Change[] {
  const first = changes[0];
  const needsFile = changes.some(({ isWhole, readAs, added }) => !isWhole && !readAs && added.size > 0);
  const text = needsFile ? fileNow() : undefined;
  if (!first || text === undefined) return changes;
  const lines = placedLines(tidy(text));
  const searched = lines.map(([, line]) => keyOf(line)).join("\n");
  const found = new Set<number>();
  const removed = changes.flatMap((change) => change.removed);

  function isFound(run: [number, string][]): boolean {
    const wanted = run.map(([, line]) => keyOf(line)).join("\n");
    const at = searched.indexOf(wanted);
    if (at < 0 || searched.includes(wanted, at + 1)) return false;
    const firstIndex = newlinesIn(searched, 0, at);
    for (const index of run.keys()) found.add(firstIndex + index);
    // Where an edit gave only a part of a line, the rest was there before.
    const end = at + wanted.length;
    removed.push(
      `${searched.slice(lineStart(searched, at), at)} ${searched.slice(end, lineEnd(searched, end))}`.trim(),
    );
    return true;
  }

  const rest = changes.map((change) => ({
    ...change,
    added: new Map(
      runsIn(change)
        .filter((run) => !isFound(run))
        .flat(),
    ),
  }));
  const added = new Map(lines.filter((_, index) => found.has(index)));
  return [{ file: first.file, text: tidy(text), firstLine: 1, added, removed: removed.filter(Boolean) }, ...rest];
}
