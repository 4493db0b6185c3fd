import { type Examined, machineSchema } from "../../core/doctor/machine.ts";
import { Failure } from "../../core/text/failure.ts";
import { parseJson } from "../../core/text/json.ts";
import { shortPath } from "../../core/text/path.ts";
import { printable, quoted, shellWord } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { runSupervised } from "../../system/programs/supervise.ts";

/** Opens each line of an answer, which sets it apart from login banners. The number is the protocol's version. */
const LINE_MARK = "onstyle-export 1 ";
/** The last line, without which an answer is taken to be cut short. */
export const END = "end";

const MISMATCH = "its answer was not understood; install the same onstyle version on both machines";

export const framed = (answer: unknown): string => `${LINE_MARK}${JSON.stringify(answer)}\n${LINE_MARK}${END}`;

export interface SshOptions {
  host?: string[];
  /** Seconds for each host. */
  timeout: number;
  sshConfig?: string;
}

type HostAnswer = { host: string; records: unknown[]; failure?: undefined } | { host: string; failure: string };

const NOT_INSTALLED = 86;

/** A non-interactive shell reads no profile, so onstyle and claude are looked for where installers put them. */
const FIND_AND_RUN = `
for dir in "$HOME/.local/bin" "\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/onstyle/current" "$HOME/.claude/local" "$HOME/.npm-global/bin" \\
  "$HOME/.volta/bin" "$HOME"/.nvm/versions/node/*/bin /opt/homebrew/bin /usr/local/bin; do PATH=$PATH:$dir; done
command -v onstyle >/dev/null && command -v claude >/dev/null ||
  PATH=$PATH:$("\${SHELL:-/bin/sh}" -lc env 2>/dev/null | sed -n 's/^PATH=//p')
onstyle=$(command -v onstyle) || exit ${NOT_INSTALLED}
link=$(readlink "$onstyle")
case $link in /*/onstyle/current/onstyle) export CLAUDE_CONFIG_DIR="\${CLAUDE_CONFIG_DIR:-\${link%/onstyle/current/onstyle}}" ;; esac
echo
exec "$onstyle" export`;

function checkHost(host: string): void {
  // ssh puts the name into ProxyCommand and Match lines, which a shell reads.
  if (!/^[\p{L}\p{N}_[][\p{L}\p{N}_.@:%+/[\]-]*$/u.test(host)) {
    throw new Failure(
      `${quoted(host)} is not a host name. Give a name, user@name or an alias from your ssh config.`,
      2,
    );
  }
}

function causeOf(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => line.trim());
  return printable(lines.at(-1) ?? "it gave no answer")
    .trim()
    .replace(/\.$/, "")
    .slice(0, 300);
}

async function ask(
  context: Context,
  host: string,
  words: string[],
  { timeout, sshConfig }: SshOptions,
): Promise<HostAnswer> {
  const options = ["BatchMode=yes", "RemoteCommand=none", "ClearAllForwardings=yes"].flatMap((option) => [
    "-o",
    option,
  ]);
  // The script travels on stdin, so no login shell, of whatever kind, ever parses our words.
  const { stdout, stderr, exitCode, timedOut } = await runSupervised(
    context,
    ["ssh", "-T", ...(sshConfig ? ["-F", sshConfig] : []), ...options, "--", host, "/bin/sh -s"],
    {
      cwd: context.cwd,
      input: `{ ${FIND_AND_RUN} ${words.map(shellWord).join(" ")}\n} </dev/null\n`,
      timeoutMs: timeout * 1000,
    },
  );
  const lines = stdout
    .split("\n")
    .flatMap((line) => (line.startsWith(LINE_MARK) ? [line.slice(LINE_MARK.length)] : []));
  if (lines.at(-1) === END) return { host, records: lines.slice(0, -1).map(parseJson) };
  if (timedOut) return { host, failure: `no answer within ${timeout} s; check the host, or raise --timeout` };
  if (exitCode === NOT_INSTALLED)
    return {
      host,
      failure:
        "onstyle is not installed there; run its install.sh on that machine, or copy the executable there and run ./onstyle install",
    };
  return { host, failure: exitCode === 255 ? `unreachable: ${causeOf(stderr)}` : causeOf(stderr) };
}

/** Runs `onstyle export …` on every host at once, over the user's own ssh. */
export function askHosts(context: Context, words: string[], options: SshOptions): Promise<HostAnswer[]> {
  const hosts = [...new Set(options.host)];
  hosts.forEach(checkHost);
  return Promise.all(hosts.map((host) => ask(context, host, words, options)));
}

/** A folder under this home means the same place under each host's home. */
export async function examineHosts(
  context: Context,
  dir: string,
  isRequired: boolean,
  options: SshOptions,
): Promise<Examined[]> {
  const words = ["machine", `--dir=${shortPath(context, dir)}`, ...(isRequired ? [] : ["--or-home"])];
  return (await askHosts(context, words, options)).map((answer) => {
    const machine = answer.failure === undefined ? machineSchema.safeParse(answer.records[0]).data : undefined;
    return machine ? { host: answer.host, machine } : { host: answer.host, failure: answer.failure ?? MISMATCH };
  });
}
