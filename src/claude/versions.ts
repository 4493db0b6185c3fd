/** The 2.1.x release of Claude Code from which each behaviour was observed. */
export const SINCE = {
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
  builtInAnyCase: 339,
} as const;

export type Behaviour = keyof typeof SINCE;

/** An unknown version is taken to be a current one. */
export function has(version: string | undefined, behaviour: Behaviour): boolean {
  if (!version) return true;
  const [major = 0, minor = 0, patch = 0] = version.split(".").map((part) => Number.parseInt(part, 10));
  return !((major - 2 || minor - 1 || patch - SINCE[behaviour]) < 0);
}

/** Hook payloads carry no version, but AI_AGENT reads `claude-code_2-1-358_harness`. */
export const hostVersion = (): string | undefined =>
  /^claude-code[_/](\d+[-.]\d+[-.]\d+)/.exec(process.env.AI_AGENT ?? "")?.[1]?.replaceAll("-", ".");
