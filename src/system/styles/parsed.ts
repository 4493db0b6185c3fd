import type { Context } from "../context.ts";
import { signatureOf, statOf } from "../disk/read.ts";
import { cachePath, readState, writeState } from "../disk/state.ts";
import type { FoundFile } from "./folders.ts";

/** What `parse` makes of each file, kept under `key` until the file or our own build changes. It is given what it made before. */
export async function parsedOnce<Parsed>(
  context: Context,
  key: string,
  files: FoundFile[],
  parse: (path: string, before?: Parsed) => Promise<Parsed | undefined>,
): Promise<Parsed[]> {
  if (files.length === 0) return [];
  const build = signatureOf(statOf(`${context.bundleDir}/run`));
  const indexPath = cachePath(context, "parsed", key);
  const stored = readState<Record<string, Parsed>>(indexPath) ?? {};
  const index: Record<string, Parsed> = {};
  const earlier = (path: string): Parsed | undefined =>
    Object.entries(stored).find(([version]) => version.startsWith(`${path} `))?.[1];
  for (const { path, signature } of files) {
    const version = `${path} ${signature} ${build}`;
    const parsed = stored[version] ?? (await parse(path, earlier(path)));
    if (parsed) index[version] = parsed;
  }
  if (Object.keys(index).some((version) => !stored[version])) writeState(context, indexPath, index);
  return Object.values(index);
}
