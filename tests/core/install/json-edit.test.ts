import fc from "fast-check";
import { expect, test } from "vitest";
import { withHooks, withoutHooks } from "../../../src/core/install/entries.ts";
import { editJson } from "../../../src/core/install/json-edit.ts";
import { rounds, SEED } from "../../support/box.ts";

test.each([
  ['{"a":[1,2]}', ["a", 1], undefined, '{"a":[1]}'],
  ['{"a":1,"b":2,"a":3}', ["a"], 4, '{"a":1,"b":2,"a":4}'],
  ['{"a":1,"b":2,"a":3}', ["a"], undefined, '{"b":2}'],
  [
    '{\n\t"n": 1.50,\n\t"big": 12345678901234567890\n}',
    ["x"],
    "é",
    '{\n\t"n": 1.50,\n\t"big": 12345678901234567890,\n\t"x": "é"\n}',
  ],
])("%s with %j set to %j", (text, path, value, expected) => {
  expect(editJson(text, path, value)).toBe(expected);
});

test("in any layout, adding our hooks only inserts, and removing them undoes it", () => {
  const other = { hooks: [{ type: "command", command: "true" }] };
  const settings = fc.tuple(
    fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1, maxKeys: 4 }),
    fc.constantFrom({}, { hooks: { Stop: [other] } }, { hooks: { Other: [] } }),
  );
  fc.assert(
    fc.property(
      settings,
      fc.constantFrom("", " ", "    ", "\t"),
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom("", "\ufeff"),
      ([values, hooks], indent, eol, bom) => {
        const original = { ...hooks, ...values };
        const text = bom + JSON.stringify(original, null, indent).replaceAll("\n", eol);
        const installed = withHooks(text);
        expect(Object.keys(JSON.parse(installed.slice(bom.length)).hooks)).toContain("SessionStart");
        expect(withHooks(installed)).toBe(installed);
        expect(withoutHooks(installed, original)).toBe(text);
      },
    ),
    { seed: SEED, numRuns: rounds(300) },
  );
});
