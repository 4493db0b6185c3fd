import { expect, test } from "vitest";
import { estimateOf } from "../../../src/core/comparison/estimate.ts";
import { drawingOf, markingOf } from "../../../src/core/comparison/judge.ts";

const task = { prompts: ["Why?"], points: ["a fact"] };
const REPLY = "The **port** is\n  a string, so it’s `30001`.";

test.each([
  ["port is a string", "present"],
  ["It's 30001", "present"],
  ["the port is a number", "unproven"],
  ["", "unproven"],
  ["** **", "unproven"],
  ["a", "unproven"],
])("a point with the quote %j is %s", (quote, mark) => {
  expect(markingOf(task, REPLY).read({ marks: [{ point: 1, mark: "present", quote }] })).toMatchObject([{ mark }]);
});

test.each([
  ["- The offset starts at 0\n- Pages start at 1", "The offset starts at 0. Pages start at 1.", "present"],
  ["1. Open it\n2. Close it", "Open it. Close it.", "present"],
  ["| File | Fault |\n|---|---|\n| pager.js | skips a page |", "pager.js: skips a page", "present"],
  ["See [the pager](src/pager.js) for it", "See the pager for it", "present"],
  ["原因：这个函数返回总价。", "函数返回总价", "present"],
  ["Le cafe\u0301 est fermé", "café est fermé", "present"],
  ["The port is not a string", "The port is a string", "unproven"],
  ["It is unsafe to call", "safe to call", "unproven"],
  ["It skips 100 rows", "It skips 10", "unproven"],
])("in %j, the quote %j is %s", (reply, quote, mark) => {
  expect(markingOf(task, reply).read({ marks: [{ point: 1, mark: "present", quote }] })).toMatchObject([{ mark }]);
});

test("a mark that is missing, malformed or contradicted by an invented quote is unknown, and the others stand", () => {
  const marks = [
    { point: 1, mark: "present", quote: "a string" },
    { point: 2, mark: "perhaps" },
    { point: 4, mark: "contradicted", quote: "a number" },
    { point: 5, mark: "absent", quote: "" },
  ];
  const read = markingOf({ ...task, points: [..."abcde"] }, REPLY).read({ marks });
  expect(read.map(({ mark }) => mark)).toEqual(["present", "unproven", "unproven", "unproven", "absent"]);
});

test.each([null, { marks: [] }, { marks: [{ point: 2, mark: "absent", quote: "" }] }])("%j marks nothing", (output) => {
  expect(markingOf(task, REPLY).read(output)).toBeUndefined();
});

test("drawn points need three whose quotes are in the answer", () => {
  const drawn = (...quotes) => drawingOf(task, REPLY).read({ points: quotes.map((quote) => ({ fact: quote, quote })) });
  expect(drawn("port", "invented", "string", "30001")).toEqual(["port", "string", "30001"]);
  expect(drawn("port", "invented", "string")).toBeUndefined();
});

test("the estimate comes from history until a pair has run, and says when the cap will not cover it", () => {
  const tasks = [{ prompts: ["a"] }, { prompts: ["a", "b", "c"] }];
  const planned = {
    tasks,
    arms: [{}, {}],
    repeats: 2,
    runs: [],
    budgetUsd: 10,
    spentUsd: 0,
    assumedUsd: 0,
    judgeUsd: 0,
  };
  const history = [{ costUsd: 1, seconds: 60 }];
  expect(estimateOf(planned, [], 1)).toBeNull();
  expect(estimateOf(planned, history, 2)).toMatchObject({ costUsd: 16, seconds: 480, fitsCap: false });
  const runs = Array(2).fill({ outcome: "done", costUsd: 0.5, seconds: 10 });
  expect(estimateOf({ ...planned, runs, judgeUsd: 1 }, history, 1)).toMatchObject({
    costUsd: 6,
    seconds: 60,
    fitsCap: true,
  });
});
