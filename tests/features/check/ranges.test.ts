import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";

const rules = (avoided) => ({
  "proj/.claude/onstyle.yaml": `styles: { "*": { rules: [all: { avoid: "${avoided}" }] } }`,
});

/** A repository on the branch `work`, which adds one break to `main`. */
async function repository() {
  const box = new Box(rules("zap"));
  await box.git("init -qb main && git add . && git commit -qm One && git switch -qc work");
  await box.write({ "proj/ours.md": "Our zap.\n" }).git("add . && git commit -qm Two");
  return box;
}

async function found(box, args, options = {}) {
  const { breaks, error } = await box.json(["check", ...args], options);
  return error?.code ?? breaks.map(({ file, line }) => `${file}:${line}`);
}

test("a merge commit alone adds only what neither of its parents has", async () => {
  const box = await repository();
  await box.git("switch -q main");
  await box.write({ "proj/theirs.md": "Their zap.\n" }).git("add . && git commit -qm Three");
  await box.git("merge -q --no-commit work");
  await box.write({ "proj/merged.md": "A zap from the merge.\n" }).git("add . && git commit -qm Four");
  expect(await found(box, ["HEAD^!"])).toEqual(["merged.md:1"]);
});

test.each(["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"])(
  "%s names the branch to compare with",
  async (variable) => {
    const box = await repository();
    await box.git("switch -qc stacked");
    await box.write({ "proj/later.md": "A later zap.\n" }).git("add . && git commit -qm Three");
    expect(await found(box, [], { env: { [variable]: "work" } })).toEqual(["later.md:1"]);
  },
);

test("a shallow clone is refused when a range is named too", async () => {
  const box = await repository();
  await box.git(`clone -q --depth 1 file://${box.proj} ../shallow`);
  for (const range of ["HEAD^!", "origin/work"])
    expect(await found(box, [range], { cwd: "shallow" })).toBe("shallow-clone");
});

test("a pattern that takes too long fails the check, and a file that is too long does not", async () => {
  const box = new Box({
    ...rules("/(a+)+$/"),
    "proj/slow.md": `${"a".repeat(50)}!\n`,
    "proj/long.md": "Fine. ".repeat(200_000),
  });
  expect([await box.onstyle(["check", "slow.md"]), await box.onstyle(["check", "long.md"])]).toMatchObject([
    { status: 1, stdout: expect.stringMatching(/takes too long.*found no break\. 1 could not/s) },
    { status: 0, stdout: expect.stringContaining("found no break. 1 could not") },
  ]);
});
