import type { Orders, Question } from "../../core/host/mod-protocol.ts";
import type { Evidence, SessionStyle } from "../../core/session/session-style.ts";
import { sessionStyle } from "../../core/session/session-style.ts";
import { reminderOf, restorationFor, switchNote, turnLineOf } from "../../core/session/words.ts";
import { DEFAULT, isSent, type Style } from "../../core/style/style.ts";
import { shortHash } from "../../core/text/hash.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { hostPid } from "../../system/host/launch.ts";
import { builtInWording, type Wording } from "../../system/host/scratch-claude.ts";
import { programOf } from "../../system/platform.ts";
import { requireClaude } from "../../system/programs/run.ts";
import { bodyOf } from "../../system/styles/resolve.ts";

/** The very program that runs this session where the system shows it, else the one on PATH. */
function runningClaude(context: Context): string {
  const pid = hostPid(context);
  const program = (pid && programOf(pid)) || "";
  return /claude/.test(program) && !program.endsWith("/node") ? program : requireClaude(context);
}

async function wordingOf(context: Context, style: Style | undefined, version: string): Promise<Wording> {
  if (!isSent(style)) return { body: "" };
  return style.file
    ? { body: bodyOf(style) }
    : builtInWording(context, style.name, version, () => runningClaude(context));
}

/** What our start hook says where it knows of no mod. A restored text gives way only to another style. */
function supersededText(evidence: Evidence, overrides: boolean): string | undefined {
  const unaided = sessionStyle({ ...evidence, hasMod: false });
  if (!unaided.style) return undefined;
  const body = bodyOf(unaided.style);
  return unaided.dropped && overrides ? restorationFor(unaided, body) : reminderOf(unaided.style, body);
}

/** What the mod must do for the model to have the style that was decided. */
export async function ordersFor(
  context: Context,
  { version, lastNote }: Question,
  evidence: Evidence,
  { style, loaded, next, source, pinProblem }: SessionStyle,
): Promise<Orders> {
  const name = style?.name ?? DEFAULT;
  const overrides = next.by === "mod";
  // Claude Code does not know that its text was set aside, so the end of a pin brings that text too.
  const wording = overrides || lastNote?.isPinned ? await wordingOf(context, style, version) : undefined;
  const text = wording && switchNote(name, wording.body, overrides);
  let line = overrides || isSent(loaded) ? turnLineOf(style) : undefined;
  if (line && isSent(style) && !style.file) {
    // A built-in's own line says something, so ours follows it. Where it cannot be had, it stays and the hooks remind.
    const own = (wording ?? (await wordingOf(context, style, version).catch(() => undefined)))?.line;
    line = own ? `${own} ${line}` : overrides ? line : undefined;
  }
  if (overrides && isSent(style)) line ??= wording?.line ?? `Keep to the output style ${quoted(name)}.`;
  return {
    style: source === "unknown" ? next.name : name,
    isPinned: source === "pin",
    overrides,
    line,
    addsLine: !isSent(loaded),
    superseded: overrides || line ? supersededText(evidence, overrides) : undefined,
    note: text ? { id: shortHash(text), isPinned: overrides, text } : undefined,
    notice: pinProblem && `The pin to ${quoted(evidence.pin?.word ?? "")} does not apply: ${pinProblem}`,
  };
}

/** The hooks leave the reminder out where these orders keep the style in view. */
export const remindsBy = ({ overrides, line }: Orders): boolean => overrides || line !== undefined;
