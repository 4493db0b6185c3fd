import { MAX_CONTEXT_CHARACTERS } from "../claude/hook.ts";
import { has } from "../claude/versions.ts";
import { intentOf } from "../styles/intent.ts";
import { oneLine } from "../styles/problem.ts";
import type { Resolution } from "../styles/resolve.ts";
import { DEFAULT, type Style } from "../styles/style.ts";
import { quoted } from "../text/printable.ts";
import { changedSince, readHostCache } from "./host-cache.ts";
import { restorationOf } from "./text.ts";

/** A style that Claude Code will not send, or not in its current words. */
export interface Dropped {
  style: Style;
  cause: "name" | "subfolder" | "changed" | "old-host";
  /** Undefined where the style is too long for a hook to deliver. */
  text?: string;
}

function causeOf(resolution: Resolution, session: string, startedWith?: string): Omit<Dropped, "text"> | undefined {
  const { style, launch } = resolution;
  const intent = intentOf(resolution);
  if (intent || !style) return intent;
  if (style.file && changedSince(readHostCache(session), style)) return { style, cause: "changed" };
  const switched = startedWith !== undefined && startedWith !== style.name;
  return switched && !has(launch.version, "liveSwitch") ? { style, cause: "old-host" } : undefined;
}

export function droppedStyle(resolution: Resolution, session: string, startedWith?: string): Dropped | undefined {
  const dropped = causeOf(resolution, session, startedWith);
  if (!dropped) return undefined;
  const loaded = resolution.style?.name ?? DEFAULT;
  const text = restorationOf(dropped.style, loaded === DEFAULT || loaded === dropped.style.name ? undefined : loaded);
  return { ...dropped, text: text.length <= MAX_CONTEXT_CHARACTERS ? text : undefined };
}

export async function loadingNotice(resolution: Resolution): Promise<string | undefined> {
  const [problem] = (await import("../styles/setting-problems.ts")).loadingProblems(resolution);
  return problem && oneLine(problem);
}

/** One line for the user: what we did, why, and the lasting fix. */
export async function noticeOf({ style, cause, text }: Dropped, resolution: Resolution): Promise<string> {
  const name = quoted(style.name);
  const outcome = text
    ? `restored ${name}.`
    : `could not restore ${name}, as it is over a hook's cap of 10,000 characters.`;
  if (cause === "changed")
    return `${outcome} Its file changed after Claude Code started; restart claude to load it for good.`;
  if (cause === "old-host") return `${outcome} This Claude Code loads a switch only after /clear; run: claude update`;
  return `${outcome} ${await loadingNotice(resolution)}`;
}
