import { nearestNames } from "../../core/style/look-alike.ts";
import { eitherOf, stylesMeantBy, unshadowed } from "../../core/style/names.ts";
import { defaultWithKeys } from "../../core/style/overlay.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { baseName, DEFAULT, displayName, folded, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { fileName } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { launchIn } from "../host/launch.ts";
import { resolve, spelt } from "../platform.ts";
import { installedVersion } from "../programs/run.ts";
import { resolveStyle } from "./resolve.ts";
import { STARTER_PIN, starterFile, starterNames } from "./starters.ts";

/** What a `claude` started here with these arguments would load. */
export const resolveHere = async (context: Context, args: string[] = []): Promise<Resolution> =>
  resolveStyle(context, launchIn(context, context.cwd, args, await installedVersion(context)));

/** The style that a person means by a name: in any case, by its file, or without its plugin's prefix. Undefined is Default. */
export function findStyle(context: Context, styles: Style[], typed: string): Style | undefined {
  const exact = styles.findLast(({ name }) => name === typed);
  if (exact || [DEFAULT, "none"].includes(folded(typed))) return exact ?? defaultWithKeys(unshadowed(styles));
  const matches = stylesMeantBy(styles, typed);
  if (matches.length === 1) return matches[0];
  if (matches.length > 1)
    throw new Failure(`${quoted(typed)} could be ${eitherOf(matches.map(({ name }) => name))}. Give the exact name.`);
  if (starterFile(context, typed))
    throw new Failure(`${quoted(typed)} is a starter, not yet a style. Run: onstyle new ${typed}`);
  const nearest = nearestNames(typed, [
    ...new Set([...styles.map(({ name }) => displayName(name)), "Default", ...starterNames(context)]),
  ]);
  const guess = nearest.length > 0 ? ` Did you mean ${eitherOf(nearest)}?` : "";
  throw new Failure(`No style is named ${quoted(typed)}.${guess} \`onstyle list\` shows them all.`);
}

/** A style's name may hold a slash or end in .md, so a word is a path only where no style has it as its name. */
export const meansFile = (styles: Style[], word: string): boolean =>
  !styles.some(({ name }) => name === word) &&
  (spelt(word).includes("/") || (/\.(md|markdown)$/i.test(word) && statOf(word) !== undefined));

/** The file that a word stands for, where it names no installed style: a path, or a starter. */
export function fileMeant(context: Context, styles: Style[], word: string): string | undefined {
  if (meansFile(styles, word)) return word;
  return stylesMeantBy(styles, word).length > 0 ? undefined : starterFile(context, word);
}

/** A word that names the same style from any folder. */
export function pinFor(context: Context, styles: Style[], word: string): string {
  if (meansFile(styles, word)) return resolve(word);
  // A starter's file moves with each upgrade, so its name is kept.
  const starter = fileMeant(context, styles, word);
  return starter ? STARTER_PIN + baseName(fileName(starter)) : (findStyle(context, styles, word)?.name ?? DEFAULT);
}
