import { expect, test } from "vitest";
import { pairedRatio } from "../../src/stats/interval.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { SEED } from "../support/box.ts";

test.each([
  { tasks: 12, runs: 1, spreadOfEffect: 0.2 },
  { tasks: 5, runs: 3, spreadOfEffect: 0.2 },
  { tasks: 3, runs: 3, spreadOfEffect: 0 },
  { tasks: 1, runs: 6, spreadOfEffect: 0 },
])(
  "the interval covers a true ratio 93 to 97% of the time with $tasks tasks of $runs runs",
  ({ tasks, runs, spreadOfEffect }) => {
    const random = seededRandom(SEED);
    const noise = (spread) =>
      Math.exp(spread * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()));
    const sample = (centre) => Array.from({ length: runs }, () => centre * noise(0.4));
    const covers = () => {
      const sizes = Array.from({ length: tasks }, () => 500 * noise(1));
      const { low, high } = pairedRatio(
        sizes.map((size) => ({ baseline: sample(size), style: sample(size * 0.6 * noise(spreadOfEffect)) })),
        0.05,
      );
      return low <= 0.6 && high >= 0.6;
    };
    const coverage = Array.from({ length: 4000 }, covers).filter(Boolean).length / 4000;
    expect(coverage).toBeGreaterThanOrEqual(0.93);
    expect(coverage).toBeLessThanOrEqual(0.97);
  },
);
