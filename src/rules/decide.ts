import { resolve } from "node:path";
import picomatch from "picomatch/posix.js";
import { realPath } from "../disk/read.ts";
import type { Action, WriteRule } from "../styles/rules.ts";
import { printable, quoted } from "../text/printable.ts";
import { isReadable } from "./problems.ts";
import type { Target } from "./targets.ts";

/** What has happened in the session so far. */
export interface Progress {
  /** Real paths. */
  reads: string[];
  isApproved(rule: WriteRule): boolean;
}

export interface Finding {
  rule: WriteRule;
  target: Target;
  /** What must happen first. None where the rule is met. */
  steps: string[];
}

export interface Decision {
  /** Undefined leaves the call to the usual permission check. */
  action?: Action;
  reason?: string;
  findings: Finding[];
}

function matcherFor({ globs }: WriteRule): (path: string) => boolean {
  const tidy = (glob: string): string => glob.normalize().replace(/^!/, "").replace(/\/$/, "/**");
  const excluded = globs.filter((glob) => glob.startsWith("!"));
  const included = globs.filter((glob) => !glob.startsWith("!"));
  return picomatch(included.length > 0 ? included.map(tidy) : "**", { dot: true, ignore: excluded.map(tidy) });
}

function stepsFor(rule: WriteRule, { root }: Target, progress: Progress): string[] {
  const unread = rule.read.filter(
    (file) => isReadable(root, file) && !progress.reads.includes(realPath(resolve(root, file))),
  );
  const steps = unread.map(
    (file) => `First read ${printable(resolve(root, file))} with the Read tool, then repeat this call.`,
  );
  if (rule.approval && !progress.isApproved(rule)) {
    const word = rule.approval === true ? "ok" : (rule.approval[0] ?? "");
    steps.push(
      `First show the user a plan and end your turn. The call can go ahead once they answer with just a go-ahead, such as ${quoted(word)}.`,
    );
  }
  return steps;
}

export function decide(styleName: string, rules: WriteRule[], targets: Target[], progress: Progress): Decision {
  const findings = rules.flatMap((rule) => {
    const matches = matcherFor(rule);
    const target = targets.find(
      ({ path, isNew }) => (isNew || rule.on === "change") && matches(printable(path).normalize()),
    );
    return target ? [{ rule, target, steps: stepsFor(rule, target, progress) }] : [];
  });
  const broken = findings.filter(({ steps }) => steps.length > 0);
  const action = (["deny", "ask", "warn"] as const).find((strength) =>
    broken.some(({ rule }) => rule.action === strength),
  );
  const reasons = broken.map(({ rule, target, steps }) => {
    const opening = `The output style ${quoted(styleName)} has a rule on ${target.isNew ? "creating" : "changing"} ${printable(target.path)}.`;
    return [opening, ...steps, rule.message ?? ""].join(" ").trim();
  });
  return { action, reason: action && reasons.join("\n"), findings };
}
