import { asArray, asRecord, asString, type JsonRecord } from "../text/json.ts";

/** Every hook of ours. The installer, the build and `doctor` read this table, and a test holds hooks/hooks.json to it. */
export const HOOKS = [
  { event: "SessionStart", entry: "session-start" },
  { event: "UserPromptSubmit", entry: "user-prompt-submit" },
  { event: "SubagentStart", entry: "subagent-start" },
  { event: "PreToolUse", entry: "pre-tool-use", matcher: "Write|Edit|MultiEdit|NotebookEdit|Bash" },
  { event: "PostToolUse", entry: "post-tool-use", matcher: "Read|ExitPlanMode|Write|Edit|MultiEdit|NotebookEdit|Bash" },
  { event: "PostToolUseFailure", entry: "post-tool-use-failure", matcher: "Bash" },
  { event: "PostToolBatch", entry: "post-tool-batch" },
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

export const launcherPath = ({ ownDir }: { ownDir: string }): string => `${ownDir}/current/run`;

export const isOurCommand = (command: unknown): boolean => asString(command)?.startsWith(LOCATE) ?? false;

/** How to repair damaged files. Commands quote it, so it holds no apostrophe. */
export const repairOf = (isPlugin: boolean): string =>
  isPlugin
    ? "Run `claude plugin marketplace remove onstyle`, and add the plugin again from a fresh copy."
    : "Install it again from a fresh copy.";

export const damageNotice = (isPlugin: boolean): string =>
  `some of its files are damaged, so rules may go unchecked. ${repairOf(isPlugin)}`;

/** Shell code that gives the notice in the form that an entry's caller reads. Most hooks say nothing, so it is said once. */
function tellingOfDamage(entry: string | undefined, isPlugin: boolean): string | undefined {
  const text = `onstyle: ${damageNotice(isPlugin)}`;
  if (entry === "session-start") return `echo '${JSON.stringify({ systemMessage: text })}'`;
  if (entry === "mod") return `echo '${JSON.stringify({ decision: "block", reason: text })}'`;
  return entry === "statusline" ? "echo 'onstyle: damaged, install it again'" : undefined;
}

/** Reading the launcher into the shell that is already there saves starting another. */
const launch = (words: string): string => `set -- ${words}; . "$onstyle"`;

/**
 * Runs the launcher, and exits 0 whatever state it is in. On a script that is missing, cut short or has CRLF, sh
 * would exit 2, and Claude Code would block the prompt. A whole launcher never returns, so a return is damage too.
 */
function guardedLaunch(words: string, isPlugin: boolean, alsoOnDamage = ""): string {
  const telling = tellingOfDamage(words.split(" ")[0], isPlugin);
  const guard = telling
    ? `damaged() { ${alsoOnDamage}${telling}; }; trap '[ $? = 0 ] || damaged; exit 0' EXIT`
    : "trap 'exit 0' EXIT";
  return `${guard}; ${launch(words)} 2>/dev/null${telling ? "; exit 1" : ""}`;
}

/** For tmux, which ignores how a job ends. */
export const settingsCommand = (words: string): string => `${LOCATE}; [ -f "$onstyle" ] || exit 0; ${launch(words)}`;

/** Claude Code may keep CLAUDE_CONFIG_DIR from a hook, and HOME may be unset. The payload shows the folder too. */
const FROM_PAYLOAD = `onstyle_input=; [ -f "$onstyle" ] || { onstyle_input=$(cat); d=\${onstyle_input#*transcript_path?:?/}; d=\${d%%\\"*}; d=/\${d%/projects/*}/${LAUNCHER}; [ ! -f "$d" ] || onstyle=$d; }`;

/** A teammate may have no onstyle, which is no fault. Where its folder is linked and the launcher is gone, it is damaged. */
const IS_INSTALLED = `[ -f "$onstyle" ] || [ -L "\${onstyle%/*}" ]`;

/** What follows LOCATE in a settings file. `instead` is shell code that runs where onstyle is absent or damaged. */
export const locatedLaunch = (words: string, instead?: string): string =>
  `${FROM_PAYLOAD}; ${IS_INSTALLED} || ${instead ? `{ ${instead}; exit; }` : "exit 0"}; ${guardedLaunch(words, false, instead && `${instead}; `)}`;

/** Tells a hook that it was started by the command that this version writes. */
export const CURRENT_FLAG = "--guarded";

export const hookCommand = (entry: string): string => `${LOCATE}; ${locatedLaunch(`${entry} ${CURRENT_FLAG}`)}`;

export const hookGroup = (hook: Hook, command = hookCommand(hook.entry)): JsonRecord => ({
  ...("matcher" in hook ? { matcher: hook.matcher } : {}),
  hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }],
});

/** Hooks that run from a launcher of their own, and stand back where the settings have ours too. */
export const pluginHooks = (launcher: string): JsonRecord => ({
  hooks: Object.fromEntries(
    HOOKS.map((hook) => [
      hook.event,
      [hookGroup(hook, `onstyle=${launcher}; ${guardedLaunch(`${hook.entry} --plugin`, true)}`)],
    ]),
  ),
});

/** A plugin's hooks file with the mod in it. Where the mod does not run, /style comes to a hook instead. */
export function modHooks(launcher: string, module: string, others: JsonRecord = {}): JsonRecord {
  const command = `onstyle="\${CLAUDE_PLUGIN_ROOT}/${launcher}"; ${guardedLaunch("mod --absent", launcher !== "run")}`;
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
