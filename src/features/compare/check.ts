import type { Experiment, Task } from "../../core/comparison/experiment.ts";
import type { Attempt } from "../../core/comparison/schedule.ts";
import { writePrivate } from "../../system/disk/write.ts";
import { isOnBun } from "../../system/platform.ts";
import { runSupervised } from "../../system/programs/supervise.ts";
import { environmentOf, type Host, NODE_DIR } from "../../system/workspace/session.ts";
import { BUBBLEWRAP, type SetUp } from "../../system/workspace/setup.ts";
import type { Copy } from "../../system/workspace/snapshot.ts";
import { bundledSuite, patternOf } from "./tasks.ts";

// What a run's work is held to.

export type Outcome = Pick<Attempt, "outcome" | "cause" | "detail">;

const NOT_FOUND = 127;

export async function checkWork(
  { context, signal }: Host,
  { dir, suiteDir, timeoutSeconds }: Experiment,
  { hasBubblewrap }: SetUp,
  { check, expect }: Task,
  reply: string,
  copy: Copy,
): Promise<Outcome> {
  const missing = expect.find((pattern) => !patternOf(pattern).test(reply));
  if (missing !== undefined) return { outcome: "failed", detail: `the reply lacks /${missing}/` };
  if (check === undefined) return { outcome: expect.length > 0 ? "passed" : "done" };
  const ONSTYLE_REPLY = `${copy.folder}-reply.txt`;
  writePrivate(ONSTYLE_REPLY, reply);
  // The user did not choose a bundled check, so the model's code gets none of their rights. check.mjs takes away more.
  const isBundled = dir === null;
  const [oursFirst, oursLast] = [`${NODE_DIR}:${context.env.PATH}`, `${context.env.PATH}:${NODE_DIR}`];
  // The executable stands in for Node but has no permission model, so it runs that code only inside bubblewrap.
  const contained = hasBubblewrap ? { ONSTYLE_IN_BUBBLEWRAP: "1" } : {};
  const env = isBundled
    ? {
        ...contained,
        ONSTYLE_SUITE: bundledSuite(context),
        PATH: isOnBun() && !hasBubblewrap ? oursLast : oursFirst,
      }
    : environmentOf(context, { ONSTYLE_REPLY, ONSTYLE_SUITE: suiteDir, PATH: oursLast });
  const argv = [...(isBundled && hasBubblewrap ? BUBBLEWRAP : []), "/bin/sh", "-c", check];
  const options = { cwd: copy.dir, env, signal, timeoutMs: timeoutSeconds * 1000 };
  const { exitCode, timedOut } = await runSupervised(context, argv, options);
  if (exitCode === 0) return { outcome: "passed" };
  if (signal.aborted) return { outcome: "error", cause: "interrupted" };
  if (isBundled && exitCode === NOT_FOUND)
    return { outcome: "error", cause: "machine", detail: "the bundled checks need Node 20 or later; put one on PATH" };
  return { outcome: "failed", detail: timedOut ? "the check timed out" : `the check exited with status ${exitCode}` };
}
