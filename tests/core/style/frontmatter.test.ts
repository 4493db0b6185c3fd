import fc from "fast-check";
import { expect, test } from "vitest";
import { factsOf } from "../../../src/core/style/facts.ts";
import { rounds, SEED } from "../../support/box.ts";

// The names that Claude Code 2.1.358 gave these headers. `file` is the name of a file whose header it dropped.
test.each([
  ["name: N: x", "N: x"],
  ['name: N\ndescription: "a" b', "file"],
  ["name: N\ndescription: @foo", "N"],
  ["name: N\ndescription: *bold* x", "N"],
  ["name: [a, b]", "a,b"],
  ["name: 1.50", "1.5"],
  ["name: 2024-01-02", "2024-01-02"],
  ["name: N\ndescription: a: b\n  more", "file"],
  ["name: N\nfoo:\n\t- a", "N"],
  ["name:N", "file"],
  ["name: N # c\ndescription: a: b", "N # c"],
  ["name: N---x", "N"],
  ["name: null", "file"],
  ["name: false", "false"],
  ['name: N\ndescription: "a: b', "N"],
  ["name: N\nkey2: a: b", "file"],
  ["name: N\ndescription: ends with:", "file"],
  ["name: A\nname: B", "B"],
])("%j is named %j", (header, name) => {
  expect(factsOf("file.md", `---\n${header}\n---\nBody`).name).toBe(name);
});

test("any header gives storable facts, and the same ones with a BOM and CRLF", () => {
  const pieces = [
    "name",
    "rules",
    ": ",
    ":",
    "\n",
    "\t",
    " ",
    "- ",
    "[",
    "]",
    "{",
    "}",
    '"',
    "'",
    "&a ",
    "*a",
    "!!js/undefined ",
    "|",
    "#",
    "---",
    "é",
    "toString",
    "__proto__",
    "<<",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 25, size: "max" }), (parts) => {
      const text = `---\n${parts.join("")}\n---\nBody\nmore`;
      const { fragile: _, ...clean } = JSON.parse(JSON.stringify(factsOf("f.md", text)));
      expect(clean.name).not.toBe("");
      expect(factsOf("f.md", `\ufeff${text.replaceAll("\n", "\r\n")}`)).toMatchObject({
        name: clean.name,
        description: clean.description,
        hash: clean.hash,
      });
    }),
    { seed: SEED, numRuns: rounds(2000), examples: [[["name: {toString: 1}"]]] },
  );
});
