import { baseName } from "../../core/style/style.ts";
import type { Context } from "../context.ts";
import { listFolder } from "../disk/read.ts";

export const starterNames = (context: Context): string[] =>
  listFolder(`${context.bundleDir}/starters`).map(({ name }) => baseName(name));

/** Marks a pinned starter, so that none takes the place of a user's deleted style with the same name. */
export const STARTER_PIN = "starter:";

export function starterFile(context: Context, word: string): string | undefined {
  const name = word.toLowerCase().replace(STARTER_PIN, "");
  return starterNames(context).includes(name) ? `${context.bundleDir}/starters/${name}.md` : undefined;
}
