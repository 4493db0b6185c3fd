import { expect, test } from "vitest";
import { labelOf, mismatchOf, partsOf } from "../../../src/core/comparison/arms.ts";

const exists = (name) => ["Concise", "C++ terse", "a+b.md"].includes(name);

test.each([
  ["effort=low+Concise", "Concise+effort=low"],
  ["effort=low+default+model=sonnet", "model=sonnet+effort=low"],
  ["C++ terse+claude-md=a+b.md", "C++ terse+claude-md=a+b.md"],
])("the arm %s is named %s", (word, label) => {
  const parts = partsOf(word, exists);
  expect(labelOf(parts.style[0], parts)).toBe(label);
});

test.each([
  ["Concise+", "empty part"],
  ["model=", "empty part"],
  ["efort=low", 'unknown part "efort=low"'],
  ["effort=tiny", "unknown effort"],
  ["Concise+Learning", "more than one style"],
  ["model=a+model=b", "more than one model"],
])("the arm %s is refused", (word, fault) => {
  expect(() => partsOf(word, exists)).toThrow(fault);
});

const HAD = {
  styles: ["default"],
  model: "claude-opus-5",
  answeredBy: "claude-opus-5",
  effort: "high",
  plugins: ["on"],
};

test.each([
  [{ model: "opus[1m]", effort: "high" }, {}, undefined],
  [{ model: "haiku" }, {}, /"claude-opus-5" where "model=haiku"/],
  [{ effort: "low" }, {}, /high effort where "effort=low"/],
  [{ claudeMd: [{}] }, {}, /CLAUDE.md/],
  [{ plugins: [{ names: ["terse"] }] }, {}, /did not load the plugin "terse"/],
  [{ noPlugins: [{ name: "on" }] }, {}, /"on", which was to be off/],
  [{}, { arms: [{}, { noPlugins: [{ name: "absent" }] }] }, /did not load the plugin "absent"/],
  [{}, { against: "x", runs: [{ style: "default", model: "claude-opus-4" }] }, /the model is now claude-opus-5/],
])("a run is held to its arm %j in %j", (arm, changes, fault) => {
  const experiment = { arms: [{ label: "default" }, arm], runs: [], ...changes };
  expect(mismatchOf(arm, "default", experiment, HAD)).toEqual(fault && expect.stringMatching(fault));
});
