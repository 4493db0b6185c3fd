import type { Worker } from "node:worker_threads";
import type { Span } from "../../core/checks/check.ts";
import { spansOf } from "../../core/checks/patterns.ts";
import { isOnBun } from "../platform.ts";
import { within } from "./deadline.ts";

// The executable's engine cannot interrupt a regular expression. So there a pattern that could run away is
// first tried on a second thread, which we can stop waiting for. A thread that is left behind ends with the process.

const [WAITING, FINISHED, GAVE_UP] = [0, 1, 2];
/** After much backtracking that engine stops and reports no match, so a slow answer says nothing. */
const DOUBTFUL_MS = 150;
const START_MS = 2000;

const THREAD = `
const { parentPort, workerData: answer } = require("node:worker_threads");
const say = (word) => (Atomics.store(answer, 0, word), Atomics.notify(answer, 0));
parentPort.on("message", ([pattern, text]) => {
  const from = performance.now();
  text.match(pattern);
  say(performance.now() - from > ${DOUBTFUL_MS} ? ${GAVE_UP} : ${FINISHED});
});
say(${FINISHED});`;

type Thread = { worker: Worker; answer: Int32Array };

let idleThread: Thread | undefined;

function startThread(): Thread {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const answer = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(THREAD, { eval: true, workerData: answer });
  worker.unref();
  Atomics.wait(answer, 0, WAITING, START_MS);
  return { worker, answer };
}

function finishesOnThread(pattern: RegExp, text: string, milliseconds: number): boolean {
  const { worker, answer } = idleThread ?? startThread();
  idleThread = undefined;
  Atomics.store(answer, 0, WAITING);
  worker.postMessage([pattern, text]);
  const until = performance.now() + milliseconds;
  // The notice of an earlier answer can come late, and wake us for nothing.
  while (Atomics.load(answer, 0) === WAITING && performance.now() < until)
    Atomics.wait(answer, 0, WAITING, until - performance.now());
  const word = Atomics.load(answer, 0);
  if (word !== WAITING) idleThread = { worker, answer };
  return word === FINISHED;
}

/** Undefined where the time is up. Without a repeat, a pattern cannot run away. */
export function findWithin(milliseconds: number, pattern: RegExp, text: string): Span[] | undefined {
  const needsThread = isOnBun() && /[*+?{]/.test(pattern.source);
  if (needsThread && !finishesOnThread(pattern, text, milliseconds)) return undefined;
  return within(milliseconds, () => spansOf(pattern, text));
}
