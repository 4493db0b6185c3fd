import type { Layer } from "../../core/host/layers.ts";
import { rulesNoteOf } from "../../core/session/rules-note.ts";
import type { SessionStyle } from "../../core/session/session-style.ts";
import { reminderOf, turnLineOf } from "../../core/session/words.ts";
import { describeRules } from "../../core/style/describe-rule.ts";
import { unshadowed } from "../../core/style/names.ts";
import { defaultWithKeys, overlayMistakes } from "../../core/style/overlay.ts";
import type { Problem } from "../../core/style/problem.ts";
import { type Resolution, styleInForce, styleSetting, unreadRootLayer } from "../../core/style/resolve.ts";
import { textRulesOf } from "../../core/style/rules.ts";
import { DEFAULT, isSent, NO_STYLE, type Origin, type Style } from "../../core/style/style.ts";
import type { Context } from "../../system/context.ts";
import { realPath, statOf } from "../../system/disk/read.ts";
import { fileMeant, findStyle, resolveHere } from "../../system/styles/find.ts";
import { bodyOf } from "../../system/styles/resolve.ts";

// A resolution as `why` and `list` give it to scripts.

export type Explanation = ReturnType<typeof explanationOf>;
export type Listed = ReturnType<typeof listingOf>[number];

export function explanationOf(resolution: Resolution, decided: SessionStyle) {
  const { winner, configured, styles, forced, layers } = resolution;
  const style = decided.source === "pin" ? decided.style : decided.loaded;
  const unread = unreadRootLayer(resolution);
  const stateOf = (layer: Layer): "unread" | "absent" | "void" | "read" => {
    if (layer === unread) return "unread";
    return layer.text === undefined ? "absent" : layer.void ? "void" : "read";
  };
  const shadowed = styles.filter((other) => other.name === style?.name && other.file !== style.file);
  return {
    style: style?.name ?? DEFAULT,
    source: decided.source,
    origin: isSent(style) ? style.origin : null,
    file: style?.file ?? null,
    configured,
    forced,
    restorable: decided.dropped?.style.name ?? null,
    layers: (unread ? layers.toSpliced(1, 0, unread) : layers).map((layer) => ({
      scope: layer.scope,
      file: layer.file,
      state: stateOf(layer),
      value: styleSetting(layer) ?? null,
      wins: layer === winner,
    })),
    shadows: shadowed.map(({ origin, file }) => ({ origin, file })),
    overlays: decided.style?.overlays ?? [],
  };
}

export function listingOf({ styles, style: loaded }: Resolution) {
  const plain = defaultWithKeys(styles) ?? NO_STYLE;
  const all = [...new Set([plain, ...styles])];
  const visible = new Set(unshadowed(all));
  return all.map((style) => {
    const { name, description, origin, file } = style;
    return { name, description, origin, file, active: style === (loaded ?? plain), shadowed: !visible.has(style) };
  });
}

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
  /** The paragraph that tells the model its rules on writing. */
  rulesNote: string | null;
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
  const path = fileMeant(context, resolution.styles, typed);
  if (!path) return findStyle(context, resolution.styles, typed);
  const { style } = (await import("../../system/styles/first-read.ts")).readStyleFile(path);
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
    rulesNote: rulesNoteOf(textRulesOf(style?.rules)).text ?? null,
    turnLine: (isSent(style) && turnLineOf(style)) || null,
    rules: style?.rules ? describeRules(style.rules) : [],
    overlays: style?.overlays ?? [],
    problems: overlayMistakes(context, resolution.overlays),
  };
}
