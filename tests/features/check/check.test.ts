import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Box, cli, EXECUTABLE, ROOT, styleFile } from "../../support/box.ts";

const RULES = 'styles: { "*": { rules: [all: { avoid: zap }, commit: { subject: conventional }] } }';

/** A repository on the branch `work`, whose main branch has text that breaks the rules. */
async function repository(files = {}) {
  const box = new Box({
    "proj/.claude/onstyle.yaml": RULES,
    "proj/old.md": "# Old\n\nAn old zap here.\n\nMore of it.\n",
    "proj/old.go": "// Another old zap.\nfunc f() {}\n",
    ...files,
  });
  await box.git("init -qb main && git add . && git commit -qm 'Old zap' && git switch -qc work");
  return box;
}

const commit = (box, files, message = "feat: more") => box.write(files).git(`add -A && git commit -qm '${message}'`);

async function found(box, args = [], options = {}) {
  const { breaks, error } = await box.json(["check", ...args], options);
  return (
    error?.code ?? breaks.map(({ file, line, check, in: kind }) => (file ? `${file}:${line}` : `${kind} ${check}`))
  );
}

test("it takes what the branch adds, committed or not, and writes nothing", async () => {
  const box = await repository();
  await commit(box, { "proj/a b é.md": "Fine.\n\n- one\n- a zap\n  that wraps, zap\n" }, "Add it");
  box.write({
    "proj/old.go": "// Another old zap.\nfunc f() {} // zap\n",
    "proj/new.py": "\ufeffx = 1\r\n# A zap.\r\n",
  });
  const state = async () => (await box.sh("find .. -type f -printf '%p %T@\\n'")).stdout;
  const before = await state();
  const { stdout, status } = await box.onstyle(["check"]);
  expect([stdout.replace(/commit \w+/, "commit HASH"), status]).toEqual([
    `commit HASH: had a subject that is not a Conventional Commit.
a b é.md:4: used "zap".
a b é.md:5: used "zap".
old.go:2: used "zap".
new.py:2: used "zap".
Checked 4 texts in what was added to main, and found 5 breaks. 0 could not be checked.
`,
    1,
  ]);
  if (!EXECUTABLE) expect(await state()).toBe(before);
  expect((await box.json(["check"])).breaks[1]).toMatchObject({ in: "markdown", check: "avoid", text: "- a zap" });
  expect(await found(box, ["main..work"])).toEqual(["commit subject", "a b é.md:4", "a b é.md:5"]);
  expect(await found(box, ["--in", "comment"], { cwd: "proj/sub" })).toEqual(["../old.go:2", "../new.py:2"]);
});

test("old text, renames, moved lines, merges, fixups and binary files break nothing", async () => {
  const box = await repository();
  await box.git("switch -q main");
  await commit(box, { "proj/theirs.md": "Their zap.\n" }, "Their zap");
  await box.git("switch -q work && git mv old.go new.go");
  await commit(box, {
    "proj/old.md": "# Old\n\nMore of it.\n",
    "proj/moved.md": "New.\n\nAn old zap here.\n",
    "proj/a.png": Buffer.from("\0// zap"),
  });
  await box.git("commit -q --allow-empty -m 'fixup! Old zap' && git merge -q --no-commit main");
  expect([await found(box), await found(box, ["--staged"])]).toEqual([[], []]);
  box.write({ "proj/.git/COMMIT_EDITMSG": "Bring in their zap" });
  expect(await found(box, ["--message", ".git/COMMIT_EDITMSG"])).toEqual([]);
  await box.git("commit -qm 'Bring in their zap'");
  box.write({ "proj/moved.md": "New.\n\nAn older zap here.\n" });
  expect(await found(box, ["main...work"])).toEqual([]);
  expect((await box.onstyle(["check", "HEAD"])).status).toBe(0);
});

test("--staged reads the index, and not the working files", async () => {
  const box = await repository();
  await box.write({ "proj/a.md": "A zap.\n", "proj/b.md": "Fine.\n" }).git("add .");
  box.write({ "proj/a.md": "Fine.\n", "proj/b.md": "A zap.\n", "proj/c.md": "A zap.\n" });
  expect(await found(box, ["--staged"])).toEqual(["a.md:1"]);
});

test("as git's own hooks it stops a commit, also the first and one made with -a", async () => {
  const box = new Box({ "proj/.claude/onstyle.yaml": RULES, "proj/a.md": "A zap.\n" });
  const hook = (words) => `#!/bin/sh\nexec ${cli("check").join(" ")} ${words}\n`;
  await box.git("init -q && git add .");
  box.write({ "proj/.git/hooks/pre-commit": hook("--staged"), "proj/.git/hooks/commit-msg": hook('--message "$1"') });
  await expect(box.git("commit -m 'feat: a'")).rejects.toThrow("a.md:1");
  box.write({ "proj/a.md": "Fine.\n" });
  await expect(box.git("commit -am 'feat: a' -m '# zap'")).rejects.toThrow("COMMIT_EDITMSG:3");
  // With an editor, git adds the status and the diff, and takes them out again.
  box.write({ "proj/zap.go": 'var a = "zap"\n' });
  await box.git("config core.commentChar ';' && git add . && GIT_EDITOR=true git commit -vem 'feat: a'");
  expect(await box.git("log --format=%s")).toBe("feat: a\n");
});

test("a shallow clone, an unknown range and a missing rule are errors, and no pass", async () => {
  const box = await repository();
  await commit(box, { "proj/a.md": "A zap.\n" });
  await box.git(`clone -q --depth 1 file://${box.proj} ../shallow`);
  const { status, stderr } = await box.onstyle(["check"], { cwd: "shallow" });
  expect([status, stderr]).toEqual([1, expect.stringContaining("git fetch --unshallow")]);
  for (const word of ["nope..HEAD", "nope", "mian...work", "a.mdx"])
    expect(await found(box, [word])).toBe("unknown-range");
  expect(await found(box, [], { env: { GITHUB_BASE_REF: "release" } })).toBe("unknown-range");
  await box.git("branch -m main develop");
  expect([await found(box), await found(box, ["develop"])]).toEqual(["unknown-range", ["a.md:1"]]);
  expect(await found(box.write({ "proj/.claude/settings.json": { outputStyle: "Gone" } }), ["a.md"])).toBe(
    "style-not-found",
  );
  rmSync(box.path("proj/.claude"), { recursive: true });
  expect(await found(box, ["a.md"])).toBe("no-rules");
  box.write({ "proj/.claude/onstyle.yaml": RULES.replace("avoid", "avoyd") });
  expect(await found(box, ["a.md"])).toBe("onstyle-yaml-invalid");
});

test("in a clone it compares with the remote's default branch, also from that branch itself", async () => {
  const box = await repository();
  await box.git("switch -q main && git branch -m main develop && git clone -q . ../clone");
  await box.write({ "clone/a.md": "A zap.\n" }).git("add . && git commit -qm 'feat: a'", "clone");
  expect(await found(box, [], { cwd: "clone" })).toEqual(["a.md:1"]);
});

test("files and folders are checked whole, under a style's own rules, with no git", async () => {
  const box = new Box({
    "proj/team.md": styleFile("rules: [{ all: { avoid: zap }, files: ['docs/**'] }]"),
    "proj/docs/a.md": "A zap.\n",
    "proj/docs/deep/b.sh": "# A zap.\n",
    "proj/docs/utf16.md": Buffer.from("A zap.", "utf16le"),
    "proj/docs/long.md": "A zap. ".repeat(200_000),
    "proj/c.md": "A zap.\n",
  });
  expect(await box.json(["check", "--style", "team.md", "docs", "c.md"])).toMatchObject({
    breaks: [{ file: "docs/a.md" }, { file: "docs/deep/b.sh" }],
    checked: 2,
    unchecked: [{ file: "docs/long.md" }, { file: "docs/utf16.md" }],
  });
});

test("a pull request is a title and a body, in a file, on stdin or as two words", async () => {
  const box = new Box({
    "proj/.claude/onstyle.yaml":
      'styles: { "*": { rules: [pull-request: { subject: conventional, must: Test plan, avoid: zap }] } }',
    "proj/pr.md": "feat: a\n\nTest plan\nA zap.\n",
  });
  const asked = (words, input?) => found(box, ["--in", "pull-request", ...words], { input });
  expect([await asked(["pr.md"]), await asked([], "Add a\nTest plan"), await asked(["feat: a", "It works."])]).toEqual([
    ["pr.md:4"],
    ["pull-request subject"],
    ["pull-request must"],
  ]);
});

test("an inline comment exempts a passage, unless it is only shown as code", async () => {
  const box = await repository({
    "proj/a.md": `<!-- onstyle-ignore -->

A zap,
zap.

zap 6

A zap. <!-- onstyle-ignore -->
zap 9
<!-- onstyle-off -->

zap

<!-- onstyle-on -->
zap 15, and \`<!-- onstyle-off -->\`
\`\`\`
<!-- onstyle-off -->
\`\`\`
zap 19
`,
    "proj/a.py": "# onstyle-ignore: a name\n# zap\n\nf()  # zap # onstyle-ignore\n# zap 5\n",
  });
  expect(await found(box, ["a.md", "a.py"])).toEqual(["a.md:6", "a.md:9", "a.md:15", "a.md:19", "a.py:5"]);
});

test("under GitHub Actions each line is an annotation, and a name or a message stays text", async () => {
  const box = await repository({
    "proj/.claude/onstyle.yaml":
      'styles: { "*": { rules: [{ all: { avoid: zap }, message: "100%\\n::add-mask::x ##[group]" }] } }',
  });
  box.write({ "proj/sub/a,b::c%0A\n::stop-commands::x.md": "A zap.\n" });
  const options = { cwd: "proj/sub", env: { GITHUB_ACTIONS: "true" } };
  expect((await box.onstyle(["check"], options)).stdout.split("\n").slice(0, -2)).toEqual([
    '::error file=sub/a%2Cb%3A%3Ac%250A %3A%3Astop-commands%3A%3Ax.md,line=1,title=onstyle::a,b::c%250A ::stop-commands::x.md:1: used "zap". 100%25 ::add-mask::x ##[group]',
  ]);
  expect((await box.onstyle(["check", "--json"], options)).stdout).not.toContain("##[");
});

test("the Action checks the change, and the title and description too", async () => {
  const box = await repository();
  const { runs } = parse(box.read(`${ROOT}/action.yml`));
  const act = (env) =>
    box.run(["bash", "-ec", runs.steps[0].run], { env: { GITHUB_ACTION_PATH: ROOT, GITHUB_BASE_REF: "main", ...env } });
  expect((await act({ TITLE: "feat: $(touch x)", BODY: "Fine." })).status).toBe(0);
  expect(await act({ TITLE: "feat: a", BODY: "A zap." })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("pull request: used"),
  });
  await commit(box, { "proj/a.md": "A zap.\n" });
  expect([(await act({ TITLE: "feat: a" })).status, (await act({ RANGE: "work..main" })).status]).toEqual([1, 0]);
  expect(readdirSync(box.proj)).not.toContain("x");
});

test("each pre-commit hook's entry is a command that stops its kind of break", async () => {
  const box = await repository({ "proj/message": "Add a\n" });
  await box.write({ "proj/a.md": "A zap.\n" }).git("add .");
  const outputs = [];
  for (const { entry, pass_filenames = true } of parse(box.read(`${ROOT}/.pre-commit-hooks.yaml`)))
    outputs.push(await found(box, [...entry.split(" ").slice(2), ...(pass_filenames ? ["message"] : [])]));
  expect(outputs).toEqual([["a.md:1"], ["message:1"]]);
});

test("with --in, one word is still a range", async () => {
  const box = await repository();
  await commit(box, { "proj/a.md": "A zap.\n" });
  for (const range of ["main", "HEAD^..HEAD", "HEAD~.."])
    expect(await found(box, [range, "--in", "markdown,commit"])).toEqual(["a.md:1"]);
  expect(await found(box, ["--staged", "--in", "pull-request"])).toBe("usage");
  expect(await found(box.write({ "proj/main/b.md": "" }), ["main"])).toBe("usage");
});

test("a commit that was never pushed is checked, though the local default branch has it", async () => {
  const box = await repository();
  await box.git("switch -q main && git clone -q . ../clone");
  await box.write({ "clone/a.md": "A zap.\n" }).git("add . && git commit -qm 'feat: a' && git switch -qc b", "clone");
  expect(await found(box, [], { cwd: "clone" })).toEqual(["a.md:1"]);
  expect((await box.json(["check"])).range).toBe("the uncommitted work");
});

test("on a push, the Action checks what was pushed", async () => {
  const box = await repository();
  await box.git("switch -q main");
  await commit(box, { "proj/a.md": "A zap.\n" });
  const act = async (BEFORE) => (await box.run(["sh", `${ROOT}/scripts/action.sh`], { env: { BEFORE } })).status;
  expect([await act((await box.git("rev-parse HEAD^")).trim()), await act("0".repeat(40))]).toEqual([1, 0]);
});

test("a person's own words on a revert are checked, and git's are not", async () => {
  const box = await repository();
  await box.git("commit -q --allow-empty -m 'Revert the zap' && git commit -q --allow-empty -m 'Revert \"Old zap\"'");
  expect((await found(box)).sort()).toEqual(["commit avoid", "commit subject"]);
});

test("a pull request's body may be a file", async () => {
  const box = await repository({ "proj/body.md": "A zap." });
  expect(await found(box, ["--in", "pull-request", "feat: a", "body.md"])).toEqual(["pull-request avoid"]);
});

test("the message hook passes an amended merge, and git's comment under a mark of its choice", async () => {
  const box = await repository();
  await commit(box, { "proj/a.md": "Fine.\n" });
  await box.git("switch -q main && git merge -q --no-ff -m 'Bring in the zap' work && git switch -qc zap");
  box.write({ "proj/.git/hooks/commit-msg": `#!/bin/sh\nexec ${cli("check").join(" ")} --message "$1"\n` });
  await box.git("commit -q --amend --no-edit && git config core.commentChar auto");
  await box.git("log -1 && GIT_EDITOR=true git commit --allow-empty -em 'feat: a' -m '#1 is fixed'");
  expect(await box.git("log -1 --format=%b")).toContain("#1 is fixed");
});

test("a marker that is only mentioned exempts nothing", async () => {
  const box = await repository({
    "proj/a.go": 'var s = "x // onstyle-off"\n\n// See # onstyle-off\n\nf()\n// zap 6\n',
    "proj/a.md": "`x <!-- onstyle-off -->`\n\nzap 3\n\nzap <!--  onstyle-ignore -->\n",
    "proj/a.rs": "/// onstyle-ignore\n/// zap\nfn f() {}\n",
  });
  expect(await found(box, ["a.go", "a.md", "a.rs"])).toEqual(["a.go:6", "a.md:3"]);
});
