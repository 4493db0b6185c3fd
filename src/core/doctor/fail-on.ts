import type { Problem } from "../style/problem.ts";

/** Every code that `doctor` can give. */
export const PROBLEM_CODES = [
  "wrong-case",
  "file-name",
  "plugin-prefix",
  "unknown-style",
  "settings-void",
  "settings-unchecked",
  "look-alike-key",
  "subfolder-launch",
  "local-override",
  "forced-by-plugin",
  "styles-off",
  "unseen-policy",
  "frontmatter-misplaced",
  "frontmatter-unclosed",
  "frontmatter-broken",
  "frontmatter-cut",
  "frontmatter-old-host",
  "style-encoding",
  "wrong-extension",
  "style-too-large",
  "duplicate-name",
  "stray-readme",
  "unread-folder",
  "coding-instructions-off",
  "onstyle-yaml-invalid",
  "onstyle-yaml-unknown-style",
  "rule-mistyped",
  "rule-file-missing",
  "not-installed",
  "hooks-disabled",
  "hooks-incomplete",
  "hooks-root-only",
  "registered-twice",
  "statusline-hidden",
  "command-failed",
  "state-unwritable",
  "history-unwritable",
  "compare-leftovers",
  "last-error",
  "mod-absent",
  "mod-hooks-off",
  "mod-managed",
  "mod-unsupported",
  "mod-unknown",
  "plugin-differs",
  "claude-missing",
  "old-claude",
  "claude-not-understood",
  "language-setting",
  "style-differs",
  "host-failed",
] as const;

export const FAIL_ON = ["problem", "note", "none", ...PROBLEM_CODES];

/** Whether what was found should exit 1. `note` takes in the problems too. */
export const fails = (found: Problem[], failOn = ["problem"]): boolean =>
  found.some(
    ({ code, note }) => failOn.includes(code) || failOn.includes("note") || (!note && failOn.includes("problem")),
  );
