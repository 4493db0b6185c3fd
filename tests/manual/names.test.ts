import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { version } from "../../package.json";
import { program } from "../../src/cli/program.ts";
import { Box, ROOT } from "../support/box.ts";
import { textOf } from "../support/manual.ts";

// What the manual names outside its `console` blocks is never run, so these tests look it up.

const docs = readdirSync(`${ROOT}/docs`)
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
/** The changelog is left out, because it names what earlier versions had. */
const pages = ["README.md", ...docs];

const blocksOf = (page, language) =>
  [...textOf(page).matchAll(/^```(\w*)\n(.*?)\n```$/gms)].flatMap(([, kind, block]) =>
    kind === language ? block : [],
  );

/** The words after `onstyle` that are neither a command nor one of its options. */
function strangersIn(words) {
  let command = program;
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
    const name = words.shift();
    command = command.commands.find((child) => [child.name(), child.alias()].includes(name));
    if (!command) return [name];
  }
  const known = ["--help", ...command.options.map(({ long }) => long)];
  return words.filter((word) => word.startsWith("--") && !known.includes(word));
}

test("the changelog opens with the package's version", () => {
  expect(/^## (\d.*)/m.exec(textOf("CHANGELOG.md"))[1]).toBe(version);
});

test("the manual names the tarball of this version", () => {
  const names = pages.flatMap((page) => textOf(page).match(/onstyle-[\d.]+\.tgz/g) ?? []);
  expect([...new Set(names)]).toEqual([`onstyle-${version}.tgz`]);
});

test("the README's table of contents links every page", () => {
  const [, contents] = textOf("README.md").split("\n## Manual\n");
  expect(docs.filter((page) => !contents.includes(`](${page})`))).toEqual([]);
});

test("every command line in the manual names real commands and options", () => {
  const commands = program.commands.map((command) => command.name()).join("|");
  const lines = pages.flatMap((page) => [
    ...["sh", "yaml", "json", "tmux"].flatMap((language) => blocksOf(page, language)),
    // Prose often leaves out the program's name, as in `compare --rules`.
    ...[...textOf(page).matchAll(/(?<!`)`([^`\n]+)`/g)].map(([, code]) =>
      code.replace(new RegExp(`^(?=(${commands}) .*--)`), "onstyle "),
    ),
  ]);
  // The name is no command in `/opt/onstyle`, or in a commit message about "the onstyle plugin".
  const typed = lines.flatMap((line) => [...line.matchAll(/(?<![\w@.-]|opt\/|the )onstyle (.*?)(?= -- |[|;&#`]|$)/gm)]);
  expect(typed.length).toBeGreaterThan(100);
  expect(typed.flatMap(([, words]) => strangersIn(words.split(/[ '")]+/)))).toEqual([]);
});

test("the rules that the manual writes in YAML have no mistake", async () => {
  const blocks = pages.flatMap((page) => blocksOf(page, "yaml")).filter((block) => /^(rules|styles):/.test(block));
  expect(blocks.length).toBeGreaterThan(2);
  for (const block of blocks) {
    const yaml = block.startsWith("rules:") ? `styles:\n  "*":\n${block.replace(/^/gm, "    ")}` : block;
    const box = new Box({ "home/.claude/onstyle.yaml": yaml });
    const { problems } = await box.json(["doctor"]);
    // A guard rule names a file that only the reader's project has.
    expect(problems.filter(({ code }) => code !== "rule-file-missing")).toEqual([]);
  }
});
