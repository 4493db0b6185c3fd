import { expect, test } from "vitest";
import { logicalPath } from "../../../src/core/shell/state.ts";
import { followCall } from "../../../src/core/written/command.ts";

const FILES = { "C:/proj/old.md": "Old.\n", "C:/proj/docs/a.md": "" };
const disk = {
  physical: (path) => logicalPath("", path),
  kindOf: (path) => (["C:/proj", "C:/proj/docs"].includes(path) ? "folder" : path in FILES ? "file" : undefined),
  namesIn: () => [],
  treeOf: (folder) => (folder === "C:/proj/docs" ? ["/a.md"] : []),
  textOf: (path) => FILES[path],
};
const follow = (command) =>
  followCall({ tool: "PowerShell", input: { command }, cwd: "C:\\proj" }, { disk, env: {}, inTime: (work) => work() });
const written = (command) => [...follow(command).writes.keys()].filter((path) => path !== "/dev/null");

test.each([
  ["'New.' | Out-File old.md -Append", []],
  ["'New.' | Out-File old.md", ["Old."]],
])("%s removes the lines %j", (command, removed) => expect(follow(command).acts[0].change.removed).toEqual(removed));

test("a recursive copy writes the files inside the folder", () =>
  expect(written("Copy-Item docs saved -Recurse")).toContain("C:/proj/saved/a.md"));

test("a path that += builds is not taken for its last part", () =>
  expect(written("$path = 'docs\\'; $path += 'b.md'; Set-Content $path x")).toEqual([
    expect.stringMatching(/^(\/\uffff|C:\/proj\/docs\/b\.md)$/),
  ]));

test.each([
  ["\\\\?\\c:\\proj\\a", "C:/proj/a"],
  ["\\\\.\\C:\\proj\\a", "C:/proj/a"],
  ["\\\\?\\UNC\\server\\share\\a", "//server/share/a"],
])("the long spelling %s is %s", (path, plain) =>
  expect(written(`Set-Content -LiteralPath '${path}' x`)).toEqual([plain]),
);
