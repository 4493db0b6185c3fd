import { describe, expect, test } from "vitest";
import { moreTasksNeeded, pairedRatio, welchRatio } from "../../../src/core/stats/interval.ts";
import { qualityDifference, TASKS_TO_SHOW_KEPT } from "../../../src/core/stats/quality.ts";
import { seededRandom } from "../../../src/core/stats/random.ts";
import { anytimeRatio } from "../../../src/core/stats/ratio.ts";
import { shareInterval } from "../../../src/core/stats/share.ts";
import { SEED } from "../../support/box.ts";

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const rate = (trials, happens) => times(trials, happens).filter(Boolean).length / trials;
const excludesOne = ({ low, high }) => low !== null && (low > 1 || high < 1);

function dice() {
  const random = seededRandom(SEED);
  const noise = (spread) =>
    Math.exp(spread * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()));
  const hits = (total, chance) => times(total, () => random() < chance).filter(Boolean).length;
  // One reply in ten is far longer or shorter than its task's others.
  return { random, noise, hits, wild: () => noise(random() < 0.1 ? 2 : 0.25) };
}

describe("paired runs", () => {
  test.each([
    { tasks: 12, runs: 1, spreadOfEffect: 0.2 },
    { tasks: 6, runs: 3, spreadOfEffect: 0.2 },
    { tasks: 5, runs: 1, spreadOfEffect: 0.2 },
    { tasks: 3, runs: 3, spreadOfEffect: 0 },
    { tasks: 1, runs: 6, spreadOfEffect: 0 },
  ])("cover a true ratio 93 to 98% of the time with $tasks tasks of $runs runs", ({ tasks, runs, spreadOfEffect }) => {
    const { noise } = dice();
    const sample = (centre) => times(runs, () => centre * noise(0.4));
    const task = (size) => ({ baseline: sample(size), style: sample(size * 0.6 * noise(spreadOfEffect)) });
    const coverage = rate(3000, () => {
      const { low, high } = pairedRatio(
        times(tasks, () => task(500 * noise(1))),
        0.05,
      );
      return low <= 0.6 && high >= 0.6;
    });
    expect(coverage).toBeGreaterThanOrEqual(0.93);
    expect(coverage).toBeLessThanOrEqual(0.98);
  });

  test("find a 30% cut under heavy tails in three experiments of four, and invent none", () => {
    const { wild } = dice();
    const found = (ratio) =>
      rate(3000, () =>
        excludesOne(
          pairedRatio(
            times(24, () => ({ baseline: [wild()], style: [ratio * wild()] })),
            0.05,
          ),
        ),
      );
    expect(found(0.7)).toBeGreaterThan(0.75);
    expect(found(1)).toBeLessThan(0.06);
  });

  test("use the signed-rank table's bounds, and are not moved by one wild task", () => {
    // Of ten tasks' 55 midpoints, the interval runs from the ninth lowest to the ninth highest.
    const tasks = (last) =>
      [...times(9, (index) => -1 + index / 10), last].map((log) => ({ baseline: [1], style: [Math.exp(log)] }));
    const { low, ratio, high } = pairedRatio(tasks(-0.1), 0.05);
    expect([low, ratio, high].map((value) => Math.log(value).toFixed(2))).toEqual(["-0.80", "-0.55", "-0.30"]);
    expect(pairedRatio(tasks(9), 0.05).ratio).toBe(ratio);
  });

  test("ask for more tasks the smaller the effect", () => {
    const tasks = (centre) => times(8, (index) => ({ baseline: [1], style: [centre * Math.exp((index - 3.5) / 5)] }));
    const [small, large] = [0.9, 0.75].map((centre) => moreTasksNeeded(tasks(centre), 0.05));
    expect([small > 100, large > 5 && large < 40, moreTasksNeeded(tasks(1).slice(0, 1), 0.05)]).toEqual([
      true,
      true,
      4,
    ]);
  });
});

describe("quality", () => {
  const same = (tasks) => times(tasks, () => ({ style: 1, baseline: 1 }));

  test("needs 22 tasks before identical marks count as kept", () => {
    expect([1, 3, 21, 22].map((tasks) => qualityDifference(same(tasks), 0.05).verdict)).toEqual([
      "inconclusive",
      "inconclusive",
      "inconclusive",
      "kept",
    ]);
    expect([TASKS_TO_SHOW_KEPT, qualityDifference([], 0.05)]).toEqual([22, null]);
  });

  test.each([12, 24, 32, 50])("is kept at most one time in ten where a tenth of %i tasks fail outright", (tasks) => {
    const { random } = dice();
    const task = () => ({ baseline: 1, style: random() < 0.1 ? 0 : 1 });
    expect(rate(3000, () => qualityDifference(times(tasks, task), 0.05).verdict === "kept")).toBeLessThan(0.11);
  });

  test("is lost where the interval lies below zero, however small the loss", () => {
    const tasks = times(100, (index) => ({ baseline: 1, style: index % 5 ? 1 : 0.75 }));
    expect(qualityDifference(tasks, 0.05)).toMatchObject({ verdict: "lost", low: expect.closeTo(-0.07, 2) });
  });

  test("is seldom kept at a loss of the margin, seldom lost at no loss, and mostly right otherwise", () => {
    const { hits } = dice();
    const task = (loss) => ({ baseline: hits(4, 0.95) / 4, style: hits(4, 0.95 - loss) / 4 });
    const share = (verdict, loss) =>
      rate(
        2000,
        () =>
          qualityDifference(
            times(24, () => task(loss)),
            0.05,
          ).verdict === verdict,
      );
    expect(share("kept", 0.1)).toBeLessThan(0.05);
    expect(share("lost", 0)).toBeLessThan(0.03);
    expect(share("kept", 0)).toBeGreaterThan(0.75);
    expect(share("lost", 0.25)).toBeGreaterThan(0.95);
  });
});

test.each([5, 40])("a share's interval covers the truth over %i sessions that differ", (sessions) => {
  const { random, noise, hits } = dice();
  const session = (total) => ({ total, hits: hits(total, random() < 0.25 ? 0.35 : 0.95) });
  const intervals = times(1500, () => shareInterval(times(sessions, () => session(Math.ceil(8 * noise(0.8))))));
  expect(rate(1500, (index) => intervals[index].low <= 0.8 && intervals[index].high >= 0.8)).toBeGreaterThan(0.93);
  expect(
    rate(1500, (index) => intervals[index].high - intervals[index].low < 2.5 / Math.sqrt(sessions)),
  ).toBeGreaterThan(0.95);
});

test("daily looks at a history give at most 5% false findings, where a t interval gives far more", () => {
  const { random, noise } = dice();
  const everFinds = (interval, ratio) => {
    const history = { style: [], baseline: [] };
    return times(90, () => {
      for (const _ of [1, 2, 3]) {
        if (random() < 0.4) history.style.push(ratio * noise(1));
        else history.baseline.push(noise(0.8));
      }
      return Math.min(history.style.length, history.baseline.length) >= 5 && excludesOne(interval(history));
    }).includes(true);
  };
  const anytime = (history) => anytimeRatio([history], 0.05);
  expect(rate(1000, () => everFinds(anytime, 1))).toBeLessThanOrEqual(0.05);
  expect(rate(200, () => everFinds((history) => welchRatio([history], 0.05), 1))).toBeGreaterThan(0.2);
  expect(rate(100, () => everFinds(anytime, 0.5))).toBeGreaterThan(0.9);
});

test("so do daily looks at a team whose members differ in size and in how much they use the style", () => {
  const { random, noise } = dice();
  const everFinds = (ratio) => {
    const team = [0.1, 0.3, 0.5, 0.9].map((use) => ({ use, size: 1 / use ** 2, style: [], baseline: [] }));
    return times(90, () => {
      for (const { use, size, style, baseline } of team) {
        if (random() < use) style.push(ratio * size * noise(1));
        else baseline.push(size * noise(0.8));
      }
      const ready = team.filter(({ style, baseline }) => Math.min(style.length, baseline.length) >= 5);
      return ready.length > 0 && excludesOne(anytimeRatio(ready, 0.05));
    }).includes(true);
  };
  expect(rate(1000, () => everFinds(1))).toBeLessThanOrEqual(0.05);
  expect(rate(100, () => everFinds(0.5))).toBeGreaterThan(0.9);
});
