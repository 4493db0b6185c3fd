import { reminderOf, turnLineOf } from "../../core/session/words.ts";
import { overlayMistakes } from "../../core/style/overlay.ts";
import type { Problem } from "../../core/style/problem.ts";
import { type Resolution, styleInForce } from "../../core/style/resolve.ts";
import { describeRules } from "../../core/style/rules.ts";
import { DEFAULT, isSent, type Origin, type Style } from "../../core/style/style.ts";
import type { Context } from "../../system/context.ts";
import { realPath, statOf } from "../../system/disk/read.ts";
import { bodyOf } from "../../system/styles/catalogue.ts";
import { findStyle, meansFile, resolveHere } from "../../system/styles/find.ts";

export interface ShownStyle {
  name: string;
  description: string;
  /** `file` for one that is not installed. */
  origin: Origin | "file";
  file: string | null;
  active: boolean;
  keepCodingInstructions: boolean;
  subagents: boolean;
  bytes: number | null;
  body: string | null;
  reminder: string | null;
  /** What the mod adds to every turn. */
  turnLine: string | null;
  rules: string[];
  overlays: { file: string; keys: string[] }[];
  problems: Problem[];
}

async function styleMeant(
  context: Context,
  resolution: Resolution,
  typed: string | undefined,
): Promise<Style | undefined> {
  if (typed === undefined) return styleInForce(resolution);
  if (!meansFile(resolution.styles, typed)) return findStyle(context, resolution.styles, typed);
  const { style } = (await import("../../system/styles/first-read.ts")).readStyleFile(typed);
  return resolution.styles.findLast(({ file }) => file && realPath(file) === style.file) ?? style;
}

export async function describeStyle(context: Context, typed: string | undefined): Promise<ShownStyle> {
  const resolution = await resolveHere(context);
  const style = await styleMeant(context, resolution, typed);
  const file = style?.file ?? null;
  return {
    name: style?.name ?? DEFAULT,
    description: style?.description ?? "No output style, and so no reminder",
    origin: !style ? "built-in" : resolution.styles.includes(style) ? style.origin : "file",
    file,
    active: style === resolution.style,
    keepCodingInstructions: !file || Boolean(style?.keepsCodingInstructions),
    subagents: Boolean(style?.subagents),
    bytes: file ? (statOf(file)?.size ?? null) : null,
    body: style?.file ? bodyOf(style) : null,
    reminder: (style && reminderOf(style, bodyOf(style))) ?? null,
    turnLine: (isSent(style) && turnLineOf(style)) || null,
    rules: style?.rules ? describeRules(style.rules) : [],
    overlays: style?.overlays ?? [],
    problems: overlayMistakes(context, resolution.overlays),
  };
}
