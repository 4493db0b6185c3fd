import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Context } from "../context.ts";
import { pathsUnder, statOf } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";

/** What `install` adds to the bundles, and which differs between machines. */
const MACHINE_FILES = /^(node-path|onstyle)(\.\d+\.tmp)?$|^(linux|darwin)-\w+\//;

function digestOf(folder: string, files: string[]): string {
  const hash = createHash("sha256");
  for (const file of files)
    hash.update(file).update(statOf(`${folder}/${file}`) ? readFileSync(`${folder}/${file}`) : "");
  return hash.digest("hex").slice(0, 12);
}

/** The running version's files, the folder that its installed copy has, and whether they are all there. */
export function versionOf({ bundleDir, ownDir }: Context): { files: string[]; app: string; isWhole: boolean } {
  const files = pathsUnder(bundleDir).filter(
    (file) => !MACHINE_FILES.test(file) && statOf(`${bundleDir}/${file}`)?.isFile(),
  );
  const digest = digestOf(bundleDir, files);
  const app = `${ownDir}/app/${digest}`;
  return { files, app, isWhole: digestOf(app, files) === digest };
}

export function copyBundles(from: string, files: string[], to: string): void {
  for (const file of files) writePrivate(`${to}/${file}`, readFileSync(`${from}/${file}`));
}
