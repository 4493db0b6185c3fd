import { asAmount, asRecord, asString, type JsonRecord } from "../text/json.ts";
import { asPath } from "../text/path.ts";
import { shellWord } from "../text/printable.ts";
import { optionValue } from "./flags.ts";
import { isOurCommand, LOCATE, locatedLaunch, SH_ONLY, windowsLaunch } from "./registration.ts";

/** How much of each of a subscription's limits is used, in percent. */
export type Limits = Record<"fiveHour" | "sevenDay", number | null>;

/** What Claude Code tells a statusline, less what is misleading. Anything may be missing. */
export interface StatusInput {
  transcript?: string;
  dir?: string;
  cwd?: string;
  version?: string;
  /** The raw setting, whether or not it loads. */
  configured?: string;
  costUsd?: number;
  model?: string;
  contextPercent?: number;
  /** Only a subscriber has them. */
  limits?: Limits;
  /** Whether the conversation has a reply, which a fork's may have before its transcript exists. */
  hasReply?: boolean;
  /** Of Claude Code, where that is not the process that started us. */
  pid?: number;
}

/** A limit can be overrun a little. But Claude Code has also been seen to send a reset time in a percentage's place. */
const MAX_PERCENT = 1000;

function percentOf(window: unknown): number | undefined {
  const percent = asAmount(asRecord(window).used_percentage);
  return percent !== undefined && percent < MAX_PERCENT ? percent : undefined;
}

export function statusInputOf(payload: JsonRecord): StatusInput {
  const context = asRecord(payload.context_window);
  const lastOutput = asAmount(context.total_output_tokens);
  const used = (span: string): number | null => percentOf(asRecord(payload.rate_limits)[span]) ?? null;
  const limits = { fiveHour: used("five_hour"), sevenDay: used("seven_day") };
  return {
    transcript: asPath(payload.transcript_path),
    dir: asPath(asRecord(payload.workspace).project_dir),
    cwd: asPath(payload.cwd),
    version: asString(payload.version),
    configured: asString(asRecord(payload.output_style).name),
    costUsd: asAmount(asRecord(payload.cost).total_cost_usd),
    model: asString(asRecord(payload.model).display_name),
    contextPercent: percentOf(context),
    limits: (limits.fiveHour ?? limits.sevenDay) === null ? undefined : limits,
    hasReply: lastOutput === undefined ? undefined : lastOutput > 0 && context.current_usage !== null,
  };
}

export interface StatuslineSetup {
  segments?: string;
  /** A statusline command to show above ours. */
  with?: string;
  /** Show the statusline of the user's own settings above ours. */
  withUser?: boolean;
}

/** The user's earlier command is encoded, as the two shells of Windows quote in different ways. */
export function wrappedIn(args: string[]): string | undefined {
  const encoded = optionValue(args, "--with-encoded");
  return encoded ? decodeURIComponent(encoded) : optionValue(args, "--with");
}

/** A statusline always goes through a shell. The first line is for Git Bash, and the second for PowerShell. */
function commandOnWindows({ segments, with: earlier, withUser }: StatuslineSetup, windowsDir: string): string {
  const words = [
    ...windowsLaunch(windowsDir),
    "statusline",
    ...(segments ? ["--segments", segments] : []),
    ...(withUser ? ["--with-user"] : []),
    ...(earlier ? ["--with-encoded", encodeURIComponent(earlier).replaceAll("'", "%27")] : []),
  ];
  const forPowerShell = words.map((word) =>
    /^[\w-]+$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`,
  );
  const [bash, powerShell] =
    earlier || withUser ? [' --shell "$BASH"', " --shell (Get-Process -Id $PID).Path"] : ["", ""];
  return `${SH_ONLY}exec ${words.map(shellWord).join(" ")}${bash}\n& ${forPowerShell.join(" ")}${powerShell}`;
}

export function statuslineCommand(setup: StatuslineSetup, windowsDir?: string): string {
  if (windowsDir) return commandOnWindows(setup, windowsDir);
  const words = `statusline${setup.segments ? ` --segments ${setup.segments}` : ""}${setup.withUser ? " --with-user" : ""}`;
  if (!setup.with) return `${SH_ONLY}${LOCATE}; ${locatedLaunch(words)}`;
  const earlierAlone = `{ printf %s "$onstyle_input"; cat; } | /bin/sh -c "$w"`;
  // A team's settings also reach PowerShell, which runs only the second line.
  return `${SH_ONLY}${LOCATE}; w=${shellWord(setup.with)}; ${locatedLaunch(`${words} --with "$w"`, earlierAlone)}\n${setup.with}`;
}

export function parseStatuslineCommand(command: string): StatuslineSetup {
  const [, word, rest = command] = /^[^;]*; w=((?:'[^']*'|\\'|[^';])+)(;.*)/.exec(command.replace(SH_ONLY, "")) ?? [];
  return {
    segments: / --segments ([a-z,]+)/.exec(rest)?.[1],
    with: word?.replace(/'([^']*)'|\\(')/g, "$1$2") ?? wrappedIn(rest.split(/[\s']+/)),
    withUser: rest.includes(" --with-user"),
  };
}

/** The statusline of a settings file that is not ours, also where ours wraps it. */
export function foreignStatusline(settings: JsonRecord): string | undefined {
  const command = asString(asRecord(settings.statusLine).command);
  return command && isOurCommand(command) ? parseStatuslineCommand(command).with : command;
}
