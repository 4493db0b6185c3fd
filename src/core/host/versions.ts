/** The 2.1.x release of Claude Code from which each behaviour was observed. */
const SINCE = {
  /** Before it, a transcript can hold the placeholder count that opened a reply. */
  finalCounts: 43,
  styleMarkers: 100,
  conciseStyle: 237,
  /** Before it, the transcript names a style even when none of that name loaded. */
  verifiedMarkers: 238,
  /** A header behind a BOM, or one that needs repair and has CRLF, is lost on 2.1.237. */
  tolerantHeaders: 238,
  liveSwitch: 251,
  instructionMarkers: 268,
  /** `-p --resume` reports the whole session's cost, not the call's. */
  accumulatingCost: 277,
  anyCase: 339,
  mods: 340,
  /** On 2.1.237, every sandboxed command fails for root. */
  sandboxAsRoot: 358,
} as const;

/** The newest release whose transcripts we know. Raising it has the sessions that were not understood read again. */
export const NEWEST_KNOWN = "2.1.358";

export type Behaviour = keyof typeof SINCE;

/** The patch number within 2.1. Earlier lines come before all of them, and later lines after. */
function placeInLine(version: string): number {
  const [major = 0, minor = 0, patch = 0] = version.split(".").map((part) => Number.parseInt(part, 10));
  if (major === 2 && minor === 1) return patch;
  return major < 2 || (major === 2 && minor === 0) ? -Infinity : Infinity;
}

/** A scan asks about the same version for every line. */
let last = { version: "", place: Infinity };

/** An unknown version is taken to be a current one. */
export function has(version: string | undefined, behaviour: Behaviour): boolean {
  if (!version) return true;
  if (version !== last.version) last = { version, place: placeInLine(version) };
  return !(last.place < SINCE[behaviour]);
}

/** Hook payloads carry no version, but AI_AGENT reads `claude-code_2-1-358_harness`. */
export const hostVersion = ({ env }: { env: { AI_AGENT?: string } }): string | undefined =>
  /^claude-code[_/](\d+[-.]\d+[-.]\d+)/.exec(env.AI_AGENT ?? "")?.[1]?.replaceAll("-", ".");
