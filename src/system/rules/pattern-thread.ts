import type { Worker } from "node:worker_threads";
import { isOnBun } from "../platform.ts";
import { within } from "./deadline.ts";

// The executable's engine cannot interrupt a regular expression. So there a pattern that could run away is
// tested on a second thread, which we can stop waiting for. A thread that is left behind ends with the process.

const [WAITING, NOT_FOUND, FOUND, GAVE_UP] = [0, 1, 2, 3];
/** After much backtracking that engine stops and reports no match, so a slow "no" says nothing. */
const DOUBTFUL_MS = 150;
const START_MS = 2000;

const THREAD = `
const { parentPort, workerData: answer } = require("node:worker_threads");
const say = (word) => (Atomics.store(answer, 0, word), Atomics.notify(answer, 0));
parentPort.on("message", ([pattern, text]) => {
  const from = performance.now();
  say(pattern.test(text) ? ${FOUND} : performance.now() - from > ${DOUBTFUL_MS} ? ${GAVE_UP} : ${NOT_FOUND});
});
say(${NOT_FOUND});`;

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

function testOnThread(pattern: RegExp, text: string, milliseconds: number): boolean | undefined {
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
  return word === WAITING || word === GAVE_UP ? undefined : word === FOUND;
}

/** Undefined where the time is up. Without a repeat, a pattern cannot run away. */
export function testWithin(milliseconds: number, pattern: RegExp, text: string): boolean | undefined {
  const needsThread = isOnBun() && /[*+?{]/.test(pattern.source);
  return needsThread ? testOnThread(pattern, text, milliseconds) : within(milliseconds, () => pattern.test(text));
}
