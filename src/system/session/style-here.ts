import { type SessionStyle, sessionStyle } from "../../core/session/session-style.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { Style } from "../../core/style/style.ts";
import type { Context } from "../context.ts";
import { resolveHere } from "../styles/find.ts";
import { readEvidence } from "./evidence.ts";

/** Claude Code tells the commands that it runs which session they are in, and that may have a style of its own. */
export async function styleHere(context: Context, settings: Resolution): Promise<SessionStyle> {
  const session = context.env.CLAUDE_CODE_SESSION_ID;
  const own = session ? sessionStyle(await readEvidence(context, { session, cwd: context.cwd })) : undefined;
  return own && (own.source === "pin" || own.source === "transcript") ? own : sessionStyle({ settings });
}

/** Where a command runs: its settings, and the style that holds there. */
export interface Here {
  context: Context;
  settings: Resolution;
  inForce: Style | undefined;
}

export async function hereOf(context: Context): Promise<Here> {
  const settings = await resolveHere(context);
  return { context, settings, inForce: (await styleHere(context, settings)).style };
}
