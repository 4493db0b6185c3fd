import { expect, test } from "vitest";
import { Box, cli, EXECUTABLE } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const GB = 1e9;

/** Stands in for a machine's cores and memory, and tells of each thread that starts. */
const machineWith = ({ cores = 8, free = 64 * GB, limit = 0 }) => `
  const threads = require("node:worker_threads");
  Object.assign(require("node:os"), { availableParallelism: () => ${cores}, freemem: () => ${free} });
  process.constrainedMemory = () => ${limit};
  threads.Worker = class extends threads.Worker {
    constructor(...args) {
      super(...args);
      console.error("THREAD");
    }
  };`;

test.skipIf(EXECUTABLE).each([
  ["much work gets threads", {}, 16e6, 2],
  ["little work gets none", {}, 1000, 0],
  ["one core gets none", { cores: 1 }, 16e6, 0],
  ["a machine that is short of memory gets none", { free: 0.1 * GB }, 16e6, 0],
  ["a container that is short of memory gets none", { limit: 0.1 * GB }, 16e6, 0],
])("%s", async (_, machine, bytes, threads) => {
  const sessions = ["a", "b"].map((id) => new Transcript(id).prompt("a".repeat(bytes)).reply(5));
  const box = new Box({ ...filesOf(...sessions), "machine.cjs": machineWith(machine) });
  const [node, ...report] = cli("report", "--json");
  const { stdout, stderr } = await box.run([node, "--require", box.path("machine.cjs"), ...report]);
  expect([JSON.parse(stdout).total.outputTokens, stderr.match(/THREAD/g)?.length ?? 0]).toEqual([10, threads]);
});
