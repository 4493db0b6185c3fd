import picomatch from "picomatch/posix.js";
import type { WriteRule } from "../style/rules.ts";
import { printable } from "../text/printable.ts";
import type { Target } from "./decide.ts";

const depthOf = (path: string): number => path.split("/").length;

/** Whether some path that opens with `start` could match. */
function couldMatch(glob: string, start: string): boolean {
  const { base, isGlob } = picomatch.scan(glob, { unescape: true });
  const fixed = isGlob && base ? `${base}/` : base;
  const isDeepEnough = glob.includes("**") || depthOf(glob) >= depthOf(start);
  return isDeepEnough && (fixed.startsWith(start) || (isGlob && start.startsWith(fixed)));
}

interface Globs {
  included: string[];
  /** Spells a path as the globs are spelt. The two tests take such a path. */
  fold(path: string): string;
  matches(path: string): boolean;
  isExcluded(path: string): boolean;
}

function compiled(globs: string[], ignoresCase: boolean): Globs {
  const fold = (text: string): string => (ignoresCase ? text.toLowerCase() : text).normalize();
  const tidy = (glob: string): string =>
    fold(glob)
      .replace(/^!?(\.\/)?/, "")
      .replace(/\/$/, "/**")
      // As in a shell, `(auth)` is a folder's name. Only `@(a|b)` and its kin are choices.
      .replace(/(?<![?*+@!\\])\(([^|()]*)\)/g, "\\($1\\)");
  const excluded = globs.filter((glob) => glob.startsWith("!")).map(tidy);
  const listed = globs.filter((glob) => !glob.startsWith("!")).map(tidy);
  const included = listed.length > 0 ? listed : ["**"];
  const [isIncluded, isExcluded] = [picomatch(included, { dot: true }), picomatch(excluded, { dot: true })];
  return {
    included,
    isExcluded,
    fold: (path: string) => fold(printable(path)),
    matches: (path: string) => isIncluded(path) && !isExcluded(path),
  };
}

/** Tests paths from the project's root. A folder stands for its files, and a glob that starts with `!` leaves paths out. */
export function pathsMatching(globs: string[], ignoresCase: boolean): (path: string) => boolean {
  const { fold, matches } = compiled(
    globs.flatMap((glob) => (/[*/]$/.test(glob) ? glob : [glob, `${glob}/`])),
    ignoresCase,
  );
  return (path) => matches(fold(path));
}

/** Whether a rule covers a target. One that is only partly known is covered if any way to finish it would be. */
export function coverageOf({ globs, on }: WriteRule, ignoresCase = false): (target: Target) => boolean {
  const { included, isExcluded, fold, matches } = compiled(globs, ignoresCase);
  return (target) => {
    const path = fold(target.path);
    if (on === "create" && !target.isNew) return false;
    if (!target.isUnseen) return matches(path);
    return included.some((glob) => couldMatch(glob, path.slice(0, -1))) && !isExcluded(`${path}/x`);
  };
}
