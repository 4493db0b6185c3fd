import { dirname } from "node:path";
import type { Match, Target } from "../../core/rules/decide.ts";
import { coverageOf } from "../../core/rules/globs.ts";
import { UNSEEN } from "../../core/shell/words.ts";
import type { WriteRule } from "../../core/style/rules.ts";
import { isInside } from "../../core/text/path.ts";
import { realPath, statOf } from "../disk/read.ts";
import { rootFor } from "../host/repository.ts";
import { ignoresCase, relative, resolve, speltLike } from "../platform.ts";
import { within } from "./deadline.ts";
import { isReadable } from "./problems.ts";

// Which write rules cover the paths that a call writes.

const DEADLINE_MS = 3000;
/** How a path that is only partly known ends, in what the user and the model read. */
const ELLIPSIS = "\u2026";

export interface Inspection {
  targets: Target[];
  matches: Match[];
}

const anywhereIn = (root: string, isNew: boolean): Target => ({ root, path: ELLIPSIS, isNew, isUnseen: true });

/** A write inside the project, with the folders that must be made to hold it. */
function targetsAt(path: string, creates: boolean, launchRoot: string): Target[] {
  const isUnseen = path.endsWith(UNSEEN);
  if (isUnseen && (path === `/${UNSEEN}` || `${launchRoot}/`.startsWith(path.slice(0, -1))))
    return [anywhereIn(launchRoot, creates)];
  const root = rootFor(path, launchRoot);
  if (path === root || !isInside(root, path)) return [];
  const targets = [
    { root, path: relative(root, path).replace(UNSEEN, ELLIPSIS), isNew: creates && !statOf(path), isUnseen },
  ];
  for (let folder = dirname(path); creates && isInside(root, folder) && !statOf(folder); folder = dirname(folder))
    targets.push({ root, path: relative(root, folder), isNew: true, isUnseen: false });
  return targets;
}

function matchOf(rule: WriteRule, target: Target): Match {
  const files = rule.read.filter((file) => isReadable(target.root, file, rule));
  return { rule, target, required: files.map((file) => realPath(resolve(target.root, file))) };
}

/** Each write is a path, and whether it is made if missing. Writes that outlast the deadline are covered by every rule. */
export function inspectWrites(writes: [string, boolean][], rules: WriteRule[], root: string): Inspection {
  if (writes.length === 0) return { targets: [], matches: [] };
  const inspected = within(DEADLINE_MS, () => {
    const targets = writes.flatMap(([path, creates]) => targetsAt(speltLike(root, path), creates, root));
    const matches = rules.flatMap((rule) => {
      const covered = targets.filter(coverageOf(rule, ignoresCase()));
      const target = covered.find(({ isUnseen }) => !isUnseen) ?? covered[0];
      return target ? matchOf(rule, target) : [];
    });
    return { targets, matches };
  });
  const anywhere = anywhereIn(root, true);
  return inspected ?? { targets: [anywhere], matches: rules.map((rule) => matchOf(rule, anywhere)) };
}
