import { execFileSync } from "node:child_process";
import { cpSync, rmSync, symlinkSync } from "node:fs";
import { type Contender, emptyNode, ONSTYLE, PEERS, type Row, race } from "./measure.ts";
import { installedBox } from "./setup.ts";

const BANNED = [
  "simply",
  "basically",
  "obviously",
  "easily",
  "utilize",
  "leverage",
  "robust",
  "seamless",
  "in order to",
  "note that",
];

const rulesFile = (...rules: string[]): string =>
  `styles:\n  "*":\n    rules:\n${rules.map((rule) => `      - ${rule}\n`).join("")}`;

const COMMIT_RULE = "commit: { subject: [conventional, lower-case], max-subject: 100 }";

/** The Go and Markdown files of a git checkout, which is only read. `vale` must be on PATH. */
export async function* treeCases(folder: string): AsyncGenerator<Row> {
  const vale = execFileSync("sh", ["-c", "command -v vale"], { encoding: "utf8" }).trim();
  const box = await installedBox({
    "proj/.claude/onstyle.yaml": rulesFile(`all: { avoid: ${JSON.stringify(BANNED)} }`),
    "proj/.vale.ini": "StylesPath = ../styles\n[*.{go,md}]\nBasedOnStyles = House\n",
    "styles/House/Banned.yml": `extends: existence\nmessage: "used %s"\nignorecase: true\ntokens: ${JSON.stringify(BANNED)}\n`,
  });
  const files = execFileSync("git", ["-C", folder, "ls-files", "-z", "*.go", "*.md"], { encoding: "utf8" })
    .split("\0")
    .filter(Boolean);
  for (const file of files) cpSync(`${folder}/${file}`, box.path(`proj/tree/${file}`), { dereference: true });
  // Vale stops at the first file whose front matter it cannot read, so neither is given such a file.
  const refused = async () => /^(.+):\d+:E201:/.exec((await box.sh(`${vale} --output=line tree`)).stderr)?.[1];
  for (let file = await refused(); file; file = await refused()) rmSync(box.path(`proj/${file}`));
  const ours = { command: `${ONSTYLE} check tree || true`, expect: "used" };
  const peer = { Vale: { command: `${vale} --output=line --no-exit tree`, expect: "used" } };
  yield* await race(box, `check, ${files.length} files`, ours, peer, 9);
}

/** At a scale of 1 a branch has 10 commits, each with a file of code and one of prose, and CLAUDE.md has 50 lines. */
async function contendersAt(scale: number): Promise<Record<string, Contender>> {
  const lines = (count: number, line: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
  const box = await installedBox({
    "proj/.claude/onstyle.yaml": rulesFile("all: { avoid: [simply], no: [dashes, arrows] }", COMMIT_RULE),
    "proj/CLAUDE.md": lines(50 * scale, (index) => `- Run the tests of part ${index}. Never use emoji in comments.`),
    "proj/body.md": lines(20 * scale, (index) => `Part ${index} now waits for the \`worker\`.\n`),
  });
  await box.git("checkout -q -b main && git add -A && git commit -q -m 'chore: start' && git checkout -q -b work");
  const filesOf = (step: number) => ({
    [`proj/step${step}.go`]: lines(50, (index) => `// Step ${step} waits for part ${index}.\nvar a${index} = ${step}`),
    [`proj/step${step}.md`]: lines(50, (index) => `Step ${step} says **why** part ${index} waits.\n`),
  });
  for (let step = 0; step < 10 * scale; step++)
    await box.write(filesOf(step)).git(`add -A && git commit -q -m 'feat: add step ${step}'`);
  for (let step = 1; step <= scale; step++) await box.write(filesOf(-step)).git("add -A");
  const here = (words: string, expect: string): [string, Contender] => [
    words,
    { command: `cd ${box.proj}; ${ONSTYLE} ${words}`, env: box.env, expect },
  ];
  return Object.fromEntries([
    here("check", "hecked"),
    here("check --staged", "hecked"),
    here("check --in pull-request 'feat: wait' body.md", "hecked"),
    here("rules suggest", "emoji"),
  ]);
}

export async function* checkCases(): AsyncGenerator<Row> {
  const box = await installedBox({
    "proj/.claude/onstyle.yaml": rulesFile(COMMIT_RULE),
    "proj/.commitlintrc.json": { extends: ["@commitlint/config-conventional"] },
    "proj/message": "Added the worker\n\nIt reads the queue before the first job starts.\n",
  });
  symlinkSync(PEERS, box.path("node_modules"));
  const ours = { command: `${ONSTYLE} check --message message || true`, expect: "onventional" };
  const commitlint = {
    command: `${process.execPath} ${PEERS}/.bin/commitlint --edit message || true`,
    expect: "type-empty",
  };
  yield* await race(box, "check --message", ours, { commitlint }, 21);

  const [small, large] = [await contendersAt(1), await contendersAt(10)];
  for (const [label, contender] of Object.entries(small)) {
    yield* await race(box, label, contender, emptyNode(box), 11);
    yield* await race(box, `${label}, ten times`, large[label] as Contender, { "a tenth of the input": contender }, 11);
  }
}
