import { parseJson } from "../text/json.ts";
import { isAbsolute } from "../text/path.ts";

/** The options and variables of `claude` that bear on which style it loads, and in which session. */
interface Flags {
  settings?: string;
  settingSources?: string[];
  pluginDirs: string[];
  bare: boolean;
  safeMode: boolean;
  /** A session's id, name or file. */
  resume?: string;
  /** Takes up an earlier session: the latest, the one in `resume`, or one that the user will pick. */
  resumes?: "latest" | "chosen";
  forks?: boolean;
  sessionId?: string;
  /** An app drives it through stdin. */
  isSteered?: boolean;
  prints?: boolean;
}

/** How and where a Claude Code was, or would be, started. */
export interface Launch {
  /** Settings come from the launch folder. */
  dir: string;
  /** Style files come from the working folder, which follows `cd`. */
  cwd: string;
  flags: Flags;
  /** We could not see its options, so `flags` may lack some. */
  hidesFlags?: boolean;
  version?: string;
}

export const readsSource = ({ flags }: Launch, source: "user" | "project" | "local"): boolean =>
  flags.settingSources?.includes(source) ?? true;

type Variables = Record<string, unknown>;

/** Claude Code's own options end at `--`. */
export const optionsIn = (args: string[]): string[] => (args.includes("--") ? args.slice(0, args.indexOf("--")) : args);

/** `--name=value`, `-pc` and `-prNAME` as separate words. */
function separated(arg: string): string[] {
  const long = /^(--[\w-]+)=(.*)$/s.exec(arg);
  if (long) return long.slice(1);
  const [, switches = "", option, value] = /^-(?=.)([cp]*)(?:([dnrw])(.*))?$/s.exec(arg) ?? [];
  const letters = [...switches, ...(option ?? "")];
  return letters.length === 0 ? [arg] : [...letters.map((letter) => `-${letter}`), ...(value ? [value] : [])];
}

export const isSwitchedOn = (value: unknown): boolean => /^(true|yes|on|1)$/i.test(String(value).trim());

/** Adds what these variables switch on. They count from the environment, and from `env` in trusted settings. */
export function withVariables(flags: Flags, variables: Variables): Flags {
  const pluginDirs = String(variables.CLAUDE_CODE_PLUGIN_DIRS ?? "").split(/;|(?<!(?:^|;)[A-Za-z]):/);
  return {
    ...flags,
    pluginDirs: [
      ...new Set([...flags.pluginDirs, ...pluginDirs.filter((dir) => dir.startsWith("~") || isAbsolute(dir))]),
    ],
    bare: flags.bare || isSwitchedOn(variables.CLAUDE_CODE_SIMPLE),
    safeMode: flags.safeMode || isSwitchedOn(variables.CLAUDE_CODE_SAFE_MODE),
  };
}

export function parseFlags(args: string[], variables: Variables = {}): Flags {
  const words = optionsIn(args).flatMap(separated);
  const has = (...names: string[]): boolean => words.some((word) => names.includes(word));
  const values = (...names: string[]): string[] => words.filter((_, at) => names.includes(words[at - 1] ?? ""));
  const isRestricted = has("--restricted") || isSwitchedOn(variables.CLAUDE_CODE_RESTRICTED);
  const sources = isRestricted ? "" : values("--setting-sources").at(-1);
  const chooses = has("--resume", "-r", "--from-pr", "--teleport");
  const flags: Flags = {
    settings: values("--settings").at(-1),
    settingSources: sources?.split(",").map((source) => source.trim()),
    pluginDirs: values("--plugin-dir"),
    bare: has("--bare"),
    safeMode: has("--safe-mode"),
    resume: values("--resume", "-r").findLast((value) => !value.startsWith("-")),
    resumes: has("--continue", "-c") ? "latest" : chooses ? "chosen" : undefined,
    forks: has("--fork-session"),
    sessionId: values("--session-id").at(-1),
    isSteered: has("--input-format"),
    prints: has("--print", "-p"),
  };
  return withVariables(flags, variables);
}

/** The switch that keeps style files from loading, if one does. */
export function stylesOffBy({ bare, safeMode }: Flags): string | undefined {
  if (bare) return "--bare or CLAUDE_CODE_SIMPLE";
  return safeMode ? "--safe-mode or CLAUDE_CODE_SAFE_MODE" : undefined;
}

const MAX_PATH_WORDS = 32;
/** The program's own path may hold spaces. */
const PROGRAM = /^(\/((?! -).)*?\/(claude|cli\.js)(?= |$)|\S*) ?/;
const TAKES_NO_VALUE =
  /^(-[cp]+|--(print|continue|bare|safe-mode|restricted|verbose|fork-session|dangerously-.*|.*=.*))$/;
const SWITCHES_OFF = /^--(bare|safe-mode|restricted|)$/;

/**
 * Nothing in the line shows where a prompt ends. After its first word, an option counts only where its value is one that
 * we could check, or only options follow it, and never where it would switch the style off.
 */
function withoutPrompt(args: string[], checked: Set<number>): string[] {
  const isOption = (at: number): boolean => args[at]?.startsWith("-") ?? false;
  const isProse = (_: string, at: number): boolean =>
    !isOption(at) && (!isOption(at - 1) || TAKES_NO_VALUE.test(args[at - 1] ?? ""));
  const [first, last] = [args.findIndex(isProse), args.findLastIndex(isProse)];
  return args.filter(
    (arg, at) =>
      first < 0 || at < first || checked.has(at) || checked.has(at + 1) || (at > last && !SWITCHES_OFF.test(arg)),
  );
}

/** The arguments in a line of `ps`, which joins them with spaces. A value runs on as far as it is JSON or a path that exists. */
export function argumentsInLine(line: string, exists: (path: string) => boolean): string[] {
  const words = line
    .replace(PROGRAM, " ")
    .replace(/ (--settings|--plugin-dir)=/g, " $1 ")
    .split(" ")
    .slice(1);
  const args: string[] = [];
  const checked = new Set<number>();
  while (words.length > 0) {
    const upTo = (last: number): string => words.slice(0, last + 1).join(" ");
    const endsValue = (word: string, at: number): boolean =>
      words[0]?.startsWith("{")
        ? word.endsWith("}") && parseJson(upTo(at)) !== undefined
        : at < MAX_PATH_WORDS && exists(upTo(at));
    const last = /^--(settings|plugin-dir)$/.test(args.at(-1) ?? "") ? words.findLastIndex(endsValue) : -1;
    if (last >= 0) checked.add(args.length);
    args.push(words.splice(0, Math.max(last, 0) + 1).join(" "));
  }
  return withoutPrompt(
    args.filter((arg, at) => arg || at > 0),
    checked,
  );
}

/** For the entries that Claude Code and tmux start, which have no time to load an option parser. */
export function optionValue(args: string[], name: string): string | undefined {
  const index = args.indexOf(name);
  return index < 0 ? undefined : args[index + 1];
}
