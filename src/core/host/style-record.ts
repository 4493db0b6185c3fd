import { type Line, parseLines } from "./transcript-line.ts";
import { has } from "./versions.ts";

/** A style in one wording. `version` is the hash of its text, where the transcript has it. */
export interface StyleText {
  name: string;
  version: string | null;
}

/** What a transcript has recorded of the style, up to one of its lines. */
export interface StyleRecord {
  /** By Claude Code itself. Null for Default, and undefined where that version of it records none. */
  loaded?: StyleText | null;
  /** Another plugin rewrote that text or left it out, or it is recorded in a way that we do not know. */
  isAltered?: boolean;
  /** What we gave the model in its place. `isFresh` until a reply follows. */
  given?: StyleText & { by: "hook" | "mod"; isFresh?: boolean };
}

export const NO_RECORD: StyleRecord = { loaded: null };

type Naming = { name: string | null; textHash?: string };

/** Without a hash of its text, a name stands for the text that it last had. `seen` keeps those, latest last. */
function textOf({ name, textHash }: Naming, seen: StyleText[]): StyleText | null {
  if (name === null || name === "Default" || name === "default") return null;
  const last = seen.findLast((text) => text.name === name);
  if (last && (!textHash || last.version === textHash)) return last;
  const text = { name, version: textHash ?? null };
  seen.push(text);
  return text;
}

/** The record after a line, given that of its parent. It is the same object where nothing changed. */
export function recordAfter(before: StyleRecord, line: Line, seen: StyleText[]): StyleRecord {
  const { loaded, given } = before;
  switch (line.kind) {
    case "reply":
      return given?.isFresh ? { ...before, given: { ...given, isFresh: false } } : before;
    case "prompt":
      // Older hosts repeat the marker after every prompt, and return to Default by leaving it out.
      if (line.midTurn || has(line.version, "instructionMarkers")) return before;
      return { ...before, loaded: has(line.version, "styleMarkers") ? null : undefined };
    case "style": {
      if (!line.instructions && loaded?.name === line.name) return before;
      // New instructions end a restoration, unless it came with the same request. They do not end a pin.
      const endsOurs = line.instructions && given?.by === "hook" && !given.isFresh;
      return { loaded: textOf(line, seen), isAltered: line.altered, given: endsOurs ? undefined : given };
    }
    case "restoration":
    case "pin": {
      const by = line.kind === "pin" ? "mod" : "hook";
      if (by === "hook" && given?.by === "mod") return before;
      if (line.name === null) return { ...before, given: undefined };
      const text = textOf(line, seen) ?? { name: "default", version: null };
      return { ...before, given: { ...text, by, isFresh: by === "hook" } };
    }
    case "unpin":
      return { loaded: textOf(line, seen) };
    case "alteration":
      return loaded === null ? before : { ...before, isAltered: true };
    case "unfamiliar":
      return line.isMessage || before.isAltered ? before : { ...before, isAltered: true };
    case "compaction":
      return { ...before, given: undefined };
    default:
      return before;
  }
}

/** What the end of a transcript shows of the latest turn. */
export interface LatestTurn {
  hasReply: boolean;
  /** What Claude Code loaded for its latest request. Undefined until it has written that far. */
  loaded?: string;
}

// Inside a JSON string these quotes would be escaped, so no prompt or reply can pass for them.
const MARKER = '"attachment":{"type":"output_style';
const REPLY = '"type":"assistant"';

const RENAMED_MARKER = /"attachment":\{"type":"(\w*[sS]tyle|\w+","style":)/;

const textAround = (tail: Buffer, at: number): string =>
  tail.toString("utf8", tail.lastIndexOf("\n", at) + 1, tail.indexOf("\n", at));

function markedIn(text: string): string | undefined {
  const [line] = parseLines(text);
  return line?.kind === "style" ? (line.name ?? "default") : undefined;
}

/** For a hook, which has no time to follow a whole transcript. `turn` is the id of the latest prompt. */
export function latestTurnIn(tail: Buffer, turn: string | undefined): LatestTurn {
  const lastReply = tail.lastIndexOf(REPLY);
  const hasReply = lastReply >= 0;
  const start = turn ? tail.indexOf(`"promptId":${JSON.stringify(turn)}`) : -1;
  if (start < 0) return { hasReply };
  const marker = tail.lastIndexOf(MARKER);
  if (marker < 0 && RENAMED_MARKER.test(tail.toString("latin1"))) return { hasReply };
  const loaded = marker < 0 ? "default" : markedIn(textAround(tail, marker));
  if (marker > start) return { hasReply, loaded };
  // Default has no marker. Only a whole turn without one shows it, and only if no other style was left standing.
  const isWhole = lastReply > start && !textAround(tail, start).includes('"tool_result"');
  return { hasReply, loaded: isWhole && loaded === "default" ? loaded : undefined };
}
