import { asArray, asRecord, asString, type JsonRecord } from "../text/json.ts";

/** Every hook of ours. The installer, the build and `doctor` read this table, and a test holds hooks/hooks.json to it. */
export const HOOKS = [
  { event: "SessionStart", entry: "session-start" },
  { event: "UserPromptSubmit", entry: "user-prompt-submit" },
  { event: "SubagentStart", entry: "subagent-start" },
  { event: "PreToolUse", entry: "pre-tool-use", matcher: "Write|Edit|MultiEdit|NotebookEdit|Bash" },
  { event: "PostToolUse", entry: "post-tool-use", matcher: "Read|ExitPlanMode|Write|Edit|MultiEdit|NotebookEdit" },
  { event: "InstructionsLoaded", entry: "instructions-loaded", matcher: "nested_traversal|path_glob_match" },
  { event: "Stop", entry: "stop" },
  { event: "SessionEnd", entry: "session-end" },
] as const;

export type Hook = (typeof HOOKS)[number];
export type HookEvent = Hook["event"];

const TIMEOUT_SECONDS = 10;
const LAUNCHER = "onstyle/current/run";
// The same words in every scope: they hold no home path, and Claude Code runs equal commands once.
export const LOCATE = `onstyle="\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/${LAUNCHER}"`;
// Reading the launcher into the shell that is already there saves starting another.
export const launch = (words: string): string => `set -- ${words}; . "$onstyle"`;

export const launcherPath = ({ ownDir }: { ownDir: string }): string => `${ownDir}/current/run`;

export const isOurCommand = (command: unknown): boolean => asString(command)?.startsWith(LOCATE) ?? false;

export const settingsCommand = (words: string): string => `${LOCATE}; [ -f "$onstyle" ] || exit 0; ${launch(words)}`;

/** Claude Code may keep CLAUDE_CONFIG_DIR from a hook, and HOME may be unset. The payload shows the folder too. */
export const FROM_PAYLOAD = `onstyle_input=; [ -f "$onstyle" ] || { onstyle_input=$(cat); d=\${onstyle_input#*transcript_path?:?/}; d=\${d%%\\"*}; onstyle=/\${d%/projects/*}/${LAUNCHER}; }`;

export const hookCommand = (entry: string): string =>
  `${LOCATE}; ${FROM_PAYLOAD}; [ -f "$onstyle" ] || exit 0; ${launch(entry)}`;

export const hookGroup = (hook: Hook, command = hookCommand(hook.entry)): JsonRecord => ({
  ...("matcher" in hook ? { matcher: hook.matcher } : {}),
  hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }],
});

/** Hooks that run from a launcher of their own, and stand back where the settings have ours too. */
export const pluginHooks = (launcher: string): JsonRecord => ({
  hooks: Object.fromEntries(
    HOOKS.map((hook) => [hook.event, [hookGroup(hook, `onstyle=${launcher}; ${launch(`${hook.entry} --plugin`)}`)]]),
  ),
});

/** A plugin's hooks file with the mod in it. Where the mod does not run, /style comes to a hook instead. */
export function modHooks(launcher: string, module: string, others: JsonRecord = {}): JsonRecord {
  const command = `onstyle="\${CLAUDE_PLUGIN_ROOT}/${launcher}"; ${launch("mod --absent")}`;
  const fallback = { matcher: "^onstyle:style$", hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }] };
  return { hooks: { ...others, UserPromptExpansion: [fallback] }, modules: [module] };
}

/** Our commands under one event of a settings file, with their places in it. */
export function ourHooksIn(settings: JsonRecord, event: string): { group: number; index: number; command: string }[] {
  return asArray(asRecord(settings.hooks)[event]).flatMap((entry, group) =>
    asArray(asRecord(entry).hooks).flatMap((hook, index) => {
      const { command } = asRecord(hook);
      return isOurCommand(command) ? [{ group, index, command: String(command) }] : [];
    }),
  );
}
