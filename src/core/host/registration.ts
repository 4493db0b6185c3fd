import { asArray, asRecord, asString, type JsonRecord } from "../text/json.ts";
import type { Places } from "../text/path.ts";

/** Every hook of ours. The installer, the build and `doctor` read this table, and a test holds hooks/hooks.json to it. */
export const HOOKS = [
  { event: "SessionStart", entry: "session-start" },
  { event: "UserPromptSubmit", entry: "user-prompt-submit" },
  { event: "SubagentStart", entry: "subagent-start" },
  { event: "PreToolUse", entry: "pre-tool-use", matcher: "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell" },
  {
    event: "PostToolUse",
    entry: "post-tool-use",
    matcher: "Read|ExitPlanMode|Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell",
  },
  { event: "PostToolUseFailure", entry: "post-tool-use-failure", matcher: "Bash|PowerShell" },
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

/**
 * sh reads this as `true #`, and goes on. PowerShell reads an empty variable and a comment, and so passes over the
 * rest of the line. Claude Code uses PowerShell on Windows where there is no Git Bash.
 */
export const SH_ONLY = `\${onstyle_unset-true }#; `;

/** On Windows a copy of Node, or of the executable, runs a launcher of its own. No shell is needed. */
export const windowsLaunch = (windowsDir: string): [program: string, launcher: string] => [
  `${windowsDir}/node.exe`,
  `${windowsDir}/windows-run.cjs`,
];

/** A shared file holds no home path, so it has the commands for sh on every system. They do nothing on Windows. */
export const windowsDirFor = ({ windowsDir }: Places, scope: string): string | undefined =>
  scope === "project" ? undefined : windowsDir;

export function isOurCommand(command: unknown): boolean {
  const text = asString(command) ?? "";
  return text.startsWith(LOCATE) || text.startsWith(SH_ONLY) || /^\S.*\/node\.exe \S.*\/windows-run\.cjs /.test(text);
}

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

/** Tells a hook that it was started by the command that this version writes. Change it whenever that command changes. */
export const CURRENT_FLAG = "--current=2";

export const hookCommand = (entry: string): string =>
  `${SH_ONLY}${LOCATE}; ${locatedLaunch(`${entry} ${CURRENT_FLAG}`)}`;

/** A line for a shell, or with `args` a program that Claude Code starts itself. */
export interface HookCall {
  command: string;
  args?: string[];
}

function callOnWindows(windowsDir: string, ...words: string[]): HookCall {
  const [command, launcher] = windowsLaunch(windowsDir);
  return { command, args: [launcher, ...words] };
}

export const hookCall = ({ entry }: Hook, windowsDir?: string): HookCall =>
  windowsDir ? callOnWindows(windowsDir, entry, CURRENT_FLAG) : { command: hookCommand(entry) };

/** Either form as one text, to compare. */
export const lineOf = ({ command, args }: HookCall | JsonRecord): string => [command, ...asArray(args)].join(" ");

const groupOf = (matcher: string | undefined, call: HookCall): JsonRecord => ({
  ...(matcher ? { matcher } : {}),
  hooks: [{ type: "command", ...call, timeout: TIMEOUT_SECONDS }],
});

export const hookGroup = (hook: Hook, call = hookCall(hook)): JsonRecord =>
  groupOf("matcher" in hook ? hook.matcher : undefined, call);

/** The launcher and the mod say the same. */
export const WINDOWS_ADVICE =
  "on Windows the plugin works only beside an install. From a release, run: onstyle-windows-x64.exe install.";

/** A second line, which sh never reaches. It says once how to install, as the launcher does under Git Bash. */
const adviceInPowerShell = (): string => `
$config = if ($env:CLAUDE_CONFIG_DIR) { $env:CLAUDE_CONFIG_DIR } else { "$HOME/.claude" }; $told = "$env:CLAUDE_PLUGIN_DATA/told"; if (!(Test-Path -LiteralPath "$config/onstyle/current") -and !(Test-Path -LiteralPath $told)) { $null = New-Item -Force $told; echo '${JSON.stringify({ systemMessage: `onstyle: ${WINDOWS_ADVICE} Until then no rule is checked.` })}' }`;

/** Hooks that run from a launcher of their own, and stand back where the settings have ours too. */
export const pluginHooks = (launcher: string): JsonRecord => ({
  hooks: Object.fromEntries(
    HOOKS.map((hook) => {
      const command = `${SH_ONLY}onstyle=${launcher}; ${guardedLaunch(`${hook.entry} --plugin`, true)}`;
      return [hook.event, [hookGroup(hook, { command: command + (hook === HOOKS[0] ? adviceInPowerShell() : "") })]];
    }),
  ),
});

const withMod = (module: string, fallback: HookCall, others: JsonRecord = {}): JsonRecord => ({
  hooks: { ...others, UserPromptExpansion: [groupOf("^onstyle:style$", fallback)] },
  modules: [module],
});

/** A plugin's hooks file with the mod in it. Where the mod does not run, /style comes to a hook instead. */
export function modHooks(launcher: string, module: string, others?: JsonRecord): JsonRecord {
  const command = `${SH_ONLY}onstyle="\${CLAUDE_PLUGIN_ROOT}/${launcher}"; ${guardedLaunch("mod --absent", launcher !== "run")}`;
  return withMod(module, { command }, others);
}

export const modHooksOnWindows = (windowsDir: string): JsonRecord =>
  withMod("./mod.js", callOnWindows(windowsDir, "mod", "--absent"));

/** Our commands under one event of a settings file, with their places in it. */
export function ourHooksIn(settings: JsonRecord, event: string): { group: number; index: number; command: string }[] {
  return asArray(asRecord(settings.hooks)[event]).flatMap((entry, group) =>
    asArray(asRecord(entry).hooks).flatMap((hook, index) => {
      const command = lineOf(asRecord(hook));
      return isOurCommand(command) ? [{ group, index, command }] : [];
    }),
  );
}
