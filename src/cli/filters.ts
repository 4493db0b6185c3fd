import { resolve } from "node:path";
import { type Filter, type FilterOptions, filterOf, type ProjectFolder } from "../core/usage/filter.ts";
import { realPath, statOf } from "../system/disk/read.ts";
import { repositoryOf } from "../system/host/repository.ts";

function folderNamed(project: string): ProjectFolder | undefined {
  if (!project.includes("/") && !statOf(project)?.isDirectory()) return undefined;
  const folder = realPath(resolve(project));
  const repository = repositoryOf(folder);
  return { folder, repository: repository?.root === folder ? repository.project : undefined };
}

/** A style of the past need not exist any more, so a word is a name unless it is a file or starts as a path does. */
async function styleNamed(word: string): Promise<string> {
  const isFile = /^\.{0,2}\//.test(word) || (/\/|\.md$/.test(word) && statOf(word)?.isFile());
  return isFile ? (await import("../system/styles/first-read.ts")).readStyleFile(word).style.name : word;
}

export async function filterFrom(options: FilterOptions): Promise<Filter> {
  const style = options.style && (await styleNamed(options.style));
  return filterOf({ ...options, style }, Date.now() / 1000, folderNamed(options.project ?? ""));
}
