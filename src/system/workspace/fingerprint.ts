import { createHash } from "node:crypto";
import { fstatSync, type Stats } from "node:fs";
import { resolve } from "node:path";
import { listFolder, readText, statOf } from "../disk/read.ts";
import { gitDirIn } from "../host/repository.ts";

export interface Fingerprint {
  hash: string;
  /** The files in the tree that our own output is redirected to. */
  redirects: string[];
}

/** Changes with any file of a working tree but those `ignored`, and with the commit that is checked out. */
export function fingerprintOf(source: string, ignored: string[] = []): Fingerprint {
  const hash = createHash("sha1");
  const skipped = new Set(ignored);
  const streams = [1, 2].map((fd) => fstatSync(fd));
  const isRedirect = (file?: Stats): boolean => streams.some(({ dev, ino }) => file?.ino === ino && file.dev === dev);
  const redirects: string[] = [];
  const visit = (path: string): void => {
    for (const entry of listFolder(source + path)) {
      const child = `${path}/${entry.name}`;
      if (entry.name === ".git" || child.endsWith("/.claude/worktrees") || skipped.has(source + child)) continue;
      const stats = entry.isFile() ? statOf(source + child) : undefined;
      if (entry.isDirectory()) visit(child);
      else if (isRedirect(stats)) redirects.push(source + child);
      else hash.update(`${child} ${stats?.size} ${stats?.mtimeMs}\0`);
    }
  };
  visit("");
  hash.update(readText(`${resolve(source, gitDirIn(`${source}/.git`) ?? ".git")}/logs/HEAD`) ?? "");
  return { hash: hash.digest("hex"), redirects };
}
