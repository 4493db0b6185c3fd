import { median } from "simple-statistics";
import { type Box, ROOT } from "../tests/support/box.ts";

export interface Contender {
  /** A line for `/bin/sh -c`, which is how Claude Code and tmux start ours. */
  command: string;
  input?: string | (() => string);
  env?: NodeJS.ProcessEnv;
  /** Runs before each timing, off the clock. */
  prepare?(): unknown;
  /** What its output must hold, so that a fast failure is never timed. */
  expect?: string | (() => string);
}

export interface Row {
  label: string;
  against: string;
  /** Ours over theirs: the median of the rounds' ratios. */
  wall: number;
  cpu: number;
  /** Ours alone. */
  ms: number;
  megabytes: number;
}

export const PEERS = `${ROOT}/bench/peers/node_modules`;
export const CCUSAGE = `${PEERS}/@ccusage/ccusage-${process.platform}-${process.arch}/bin/ccusage`;
export const CCSTATUSLINE = `${process.execPath} ${PEERS}/.bin/ccstatusline`;
export const ONSTYLE = '"$HOME/.local/bin/onstyle"';

export function emptyNode(box: Box): Record<string, Contender> {
  return { "empty Node": { command: `exec ${process.execPath} ${box.write({ "empty.cjs": "" }).path("empty.cjs")}` } };
}

async function runOnce(
  box: Box,
  { command, input = "", env, prepare, expect }: Contender,
  wrapper: string,
): Promise<string> {
  await prepare?.();
  const script = `TIMEFORMAT='%3U %3S'; from=$EPOCHREALTIME; time { ${wrapper} /bin/sh -c "$1" || exit; to=$EPOCHREALTIME; }; echo $from $to >&2`;
  const { stdout, stderr, status } = await box.run(["bash", "-c", script, "bash", command], {
    input: typeof input === "function" ? input() : input,
    env,
  });
  const wanted = typeof expect === "function" ? expect() : (expect ?? "");
  if (status !== 0 || !stdout.includes(wanted))
    throw new Error(`${command} did not print ${wanted}:\n${stdout.slice(0, 2000)}${stderr}`);
  return stderr;
}

async function time(box: Box, contender: Contender): Promise<{ wall: number; cpu: number }> {
  const [user = 0, system = 0, from = 0, to = 0] = (await runOnce(box, contender, ""))
    .trim()
    .split(/\s+/)
    .slice(-4)
    .map(Number);
  return { wall: to - from, cpu: user + system };
}

/** Runs ours and the others in turn, round after round, so that a busy moment hits them all alike. */
export async function race(
  box: Box,
  label: string,
  ours: Contender,
  others: Record<string, Contender>,
  rounds = 61,
): Promise<Row[]> {
  const contenders = [ours, ...Object.values(others)];
  for (const contender of contenders) await time(box, contender);
  const kilobytes = /peak (\d+)/.exec(await runOnce(box, ours, "/usr/bin/time -f 'peak %M'"))?.[1];

  const samples = contenders.map((): { wall: number; cpu: number }[] => []);
  for (let round = 0; round < rounds; round++) {
    for (let step = 0; step < contenders.length; step++) {
      const index = (round + step) % contenders.length;
      samples[index]?.push(await time(box, contenders[index] as Contender));
    }
  }
  const [own = [], ...theirs] = samples;
  return Object.keys(others).map((against, index) => {
    const ratio = (key: "wall" | "cpu"): number =>
      median(own.map((sample, round) => sample[key] / (theirs[index]?.[round]?.[key] ?? 0)));
    return {
      label,
      against,
      wall: ratio("wall"),
      cpu: ratio("cpu"),
      ms: 1000 * median(own.map(({ wall }) => wall)),
      megabytes: Number(kilobytes) / 1024,
    };
  });
}
