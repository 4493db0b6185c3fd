import { expect, test } from "vitest";
import { logicalPath } from "../../../src/core/shell/state.ts";
import { seededRandom } from "../../../src/core/stats/random.ts";
import { followCall } from "../../../src/core/written/command.ts";

const FOLDERS = ["C:/proj", "C:/proj/docs"];
const FILES = { "C:/proj/old.md": "Old.\n", "C:/proj/docs/a.log": "", "C:/proj/docs/b.log": "" };
const namesIn = (folder) =>
  [...FOLDERS, ...Object.keys(FILES)].flatMap((path) =>
    path.replace(/[^/]*$/, "") === folder ? path.slice(folder.length) : [],
  );
const disk = {
  physical: (path) => logicalPath("", path),
  kindOf: (path) => (FOLDERS.includes(path) ? "folder" : path in FILES ? "file" : undefined),
  namesIn,
  treeOf: (folder) => namesIn(`${folder}/`).map((name) => `/${name}`),
  textOf: (path) => FILES[path],
};
const sources = { disk, env: { HOME: "C:\\Users\\Test User", TEMP: "C:\\Temp" }, inTime: (work) => work() };
const follow = (tool, command) => followCall({ tool, input: { command }, cwd: "C:\\proj" }, sources);
const written = (tool, command) =>
  [...follow(tool, command).writes.keys()]
    .filter((path) => path !== "/dev/null")
    .map((path) => path.replace("C:/proj/", "").replace("\uffff", "?"))
    .join(" ");

// biome-ignore format: a table
test.each([
  ["echo x > /c/proj/a", "a"],
  ["echo x > c:/proj/a", "a"],
  ["echo x > 'C:\\proj\\docs\\a'", "docs/a"],
  ["cd /c/proj/docs && touch a", "docs/a"],
  ["cd /d && touch a", "D:/a"],
  ["rm /c/proj/docs/*.log", "docs/a.log docs/b.log"],
  ["cp 'C:\\else\\a.md' docs", "docs/a.md"],
  ["touch ~/a //server/share/a /tmp/a", "C:/Users/Test User/a //server/share/a /tmp/a"],
])("in Git Bash, %s writes %s", (command, paths) => expect(written("Bash", command)).toBe(paths));

// biome-ignore format: a table
test.each([
  ["'x' > docs\\a.md; git status 2>$null; npm test *>> log 2>&1", "docs/a.md log"],
  ["Set-Content -Encoding utf8 -Path 'C:\\proj\\a b.md' -Value x", "a b.md"],
  ["set-content -NoNewline -val x a.md", "a.md"],
  ["Add-Content -LiteralPath:a.md x", "a.md"],
  ["Get-Date | Out-File \\proj\\a.md -Append", "a.md"],
  ["npm test | Tee-Object -FilePath a.log | Select-Object -Last 3", "a.log"],
  ["New-Item -ItemType Directory -Force new, docs | Out-Null", "new"],
  ["ni -Path docs -Name a.md", "docs/a.md"],
  ["Copy-Item old.md -Destination docs", "docs/old.md"],
  ["Move-Item .\\old.md new.md -Force", "old.md new.md"],
  ["Rename-Item docs\\a.log c.log", "docs/a.log docs/c.log"],
  ["Remove-Item -Force -ErrorAction SilentlyContinue docs\\*.log", "docs/a.log docs/b.log"],
  ["Set-Location docs; 'x' >a", "docs/a"],
  ['$Dir="docs"\n$file = Join-Path $dir a.md\nSet-Content $file "x"', "docs/a.md"],
  ['"x" > "$env:TEMP\\a"; "x" > "$HOME\\b"', "C:/Temp/a C:/Users/Test User/b"],
  ["[System.IO.File]::WriteAllText('C:\\proj\\a.md', $text, [Text.Encoding]::UTF8)", "a.md"],
  ["if (-not (Test-Path a.md)) {\n  New-Item a.md # b.md\n} else { 'x' > c.md }", "a.md c.md"],
  ["Invoke-WebRequest https://example.com -OutFile a.zip", "a.zip"],
  ["Set-Content `\n  a.md x", "a.md"],
  ["& 'C:\\Program Files\\Git\\bin\\bash.exe' -c 'touch a'", "a"],
  ["foreach ($name in $names) { Set-Content \"docs\\$name.md\" x }", "docs/?"],
  ["Get-ChildItem | Remove-Item", "/?"],
  ["$f = Get-Item old.md; Set-Content $f.FullName x", "/?"],
  ["Set-Content @options", "/?"],
  ['Remove-Item "docs\\*.LOG"', "docs/a.log docs/b.log"],
  ["Remove-Item docs\\?.log", "docs/a.log docs/b.log"],
  ["$all = 'docs\\a.log', 'old.md'; Remove-Item $all; New-Item @('a', 'b')", "docs/a.log old.md a b"],
  ["$f = 'a'; foreach ($f in $names) { Set-Content $f x }", "/?"],
  ["'x'>a.md; echo x>b.md", "a.md"],
  ["Set-Content '/proj/a' x; Set-Content ~\\b x; npm test > NUL", "a C:/Users/Test User/b"],
  ["& Set-Content a x; [void][IO.File]::WriteAllText('b', 'x')", "a b"],
  ["Set-Location docs; [IO.File]::WriteAllText('a', 'x'); New-Item b", "a docs/b"],
  ["[IO.Directory]::Delete('docs', $true)", "docs docs/a.log docs/b.log"],
  ["pwsh -NoProfile -Command \"New-Item a\"; iex 'New-Item b'; cmd /c \"del old.md\"", "a b old.md"],
  ["Invoke-Expression $script", "/?"],
  ["npm test | Tee-Object -Variable log", ""],
  ["Set-Content (Join-Path ([IO.Path]::GetTempPath()) a) x", "C:/Temp/a"],
  ["Remove-Item old.md -WhatIf; Get-Content old.md | Select-String '>' <# > a #>; if ($a -gt 1) { 'a > b' }", ""],
])("in PowerShell, %j writes %j", (command, paths) => expect(written("PowerShell", command)).toBe(paths));

// biome-ignore format: a table
test.each([
  ["git commit -m 'It''s done' -m \"Say `\"hi`\"`nnow\"", "It's done\n\nSay \"hi\"\nnow"],
  ["git add . && git commit -m @'\r\nfix: a\r\n\r\nCosts $5.\r\n'@", "fix: a\n\nCosts $5."],
  ["$area = 'cli'\n$msg = @\"\nfix($area): \"a\"\n\"@\ngit commit -m $msg", 'fix(cli): "a"'],
  ["@'\nfix: a\n'@ | git.exe commit -F -", "fix: a"],
  ["Git commit -m 'fix: a'", "fix: a"],
  ["'fix: a' | Out-File m.txt utf8; git commit -F m.txt", "fix: a"],
  ["Set-Content m.txt 'fix: a'; git commit -F m.txt", "fix: a"],
  ['git commit -m "Release $(Get-Date)"', "Release \uffff"],
])("in PowerShell, %j commits %j", (command, message) =>
  expect(follow("PowerShell", command).acts.at(-1).body.replaceAll("\ufffe", "").trim()).toBe(message),
);

test("two slashes are no share on another system", () => {
  const call = { tool: "Bash", input: { command: "cd //proj && touch 'a\\b'" }, cwd: "/proj" };
  expect([...followCall(call, sources).writes.keys()]).toEqual(["/proj/a\\b"]);
});

test("the text that PowerShell writes is read", () => {
  const [{ change }] = follow("PowerShell", "@'\nNew.\n'@ | Add-Content old.md").acts;
  expect([change.file, [...change.added.values()]]).toEqual(["C:/proj/old.md", ["New."]]);
});

test("a write on the first line is seen, whatever follows it", () => {
  const random = seededRandom(3);
  const pieces = [
    "'",
    '"',
    "@'\n",
    "(",
    ")",
    "{",
    "}",
    "$(",
    "|",
    "&&",
    ">",
    ",",
    "`",
    "$a",
    "=",
    " ",
    "\n",
    "rm",
    "#",
    "*",
  ];
  for (let round = 0; round < 500; round++) {
    const rest = Array.from({ length: 8 }, () => pieces[Math.floor(random() * pieces.length)]).join("");
    expect(written("PowerShell", `Set-Content a.md x\n${rest}`), rest).toMatch(/^a\.md/);
  }
});
