import type { Launch } from "../../core/host/flags.ts";
import { answersTo, fileProblems, type StyleFiles } from "../../core/style/file-problems.ts";
import { overlayMistakes } from "../../core/style/overlay.ts";
import type { Problem } from "../../core/style/problem.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { overlayStrangers, settingProblems, styleNotes, whyNotLoaded } from "../../core/style/setting-problems.ts";
import type { Context } from "../context.ts";
import { readText } from "../disk/read.ts";
import { filesUnder, projectDirs, styleFolders } from "./folders.ts";
import { unseenPolicy } from "./policy.ts";

const MISSPELT_FOLDERS = ["output-style", "output_styles", "outputStyles"];

function readStyleFiles(context: Context, launch: Launch): StyleFiles {
  const dirs = projectDirs(context, launch.cwd);
  const claudeDirs = [...dirs.map((dir) => `${dir}/.claude`), context.configDir];
  const unread = [
    ...[...dirs, context.home].map((dir) => `${dir}/.chainlesschain/output-styles`),
    ...claudeDirs.flatMap((dir) => MISSPELT_FOLDERS.map((name) => `${dir}/${name}`)),
  ];
  return {
    folders: styleFolders(context, launch).map(({ path }) => filesUnder(path)),
    strays: unread.flatMap((folder) => filesUnder(folder)).map(({ path }) => path),
  };
}

/** Why the style that some settings file asks for does not load, the likeliest cause first. */
export function loadingProblems(
  context: Context,
  resolution: Resolution,
  files = fileProblems(resolution, readStyleFiles(context, resolution.launch)),
): Problem[] {
  const lostFile = files.find(({ file = "" }) => answersTo(resolution.configured, file, readText(file)));
  return whyNotLoaded(resolution, lostFile);
}

/** Every way in which a style is lost here, each once. */
export function styleProblems(context: Context, resolution: Resolution): Problem[] {
  const files = fileProblems(resolution, readStyleFiles(context, resolution.launch));
  const loading = loadingProblems(context, resolution, files);
  const others = [
    ...settingProblems(resolution),
    ...files,
    ...overlayMistakes(context, resolution.overlays),
    ...overlayStrangers(resolution),
    ...styleNotes(resolution, unseenPolicy(context)),
  ];
  return [...loading, ...others.filter((other) => !loading.some(({ message }) => message.endsWith(other.message)))];
}
