import { fileName, speltAmong } from "../text/path.ts";
import { hasAny, parseArguments, valuesOf } from "./arguments.ts";
import { WRITES_IN_POWERSHELL } from "./signs.ts";
import { alter, contents, editText, isFolder, makeFolder, pathIn, type Shell, write } from "./state.ts";
import { NOT_TYPED, UNSEEN } from "./words.ts";

// The programs that write the files which they are given.

type Writer = (shell: Shell, args: string[]) => void;

const onOperands =
  (effect: typeof write, valued = ""): Writer =>
  (shell, args) => {
    for (const path of parseArguments(args, valued).operands) effect(shell, path);
  };

function transfer(kind: "copy" | "move" | "link", shell: Shell, args: string[]): void {
  const parsed = parseArguments(args, "t target-directory S suffix m mode o owner g group");
  const { operands, options } = parsed;
  const folder = options.get("t") ?? options.get("target-directory");
  const target = folder ?? (kind === "link" && operands.length === 1 ? "." : operands.pop()) ?? "";
  // One unseen word can hold the sources and the target.
  if (operands.length === 0) write(shell, target);
  const intoFolder = !hasAny(parsed, "T no-target-directory") && (folder !== undefined || isFolder(shell, target));
  for (const source of operands) {
    const name = options.has("parents") ? source : fileName(speltAmong(shell.cwds, source).replace(/\/+$/, ""));
    const destination = intoFolder ? `${target}/${name}` : target;
    const isTree = kind !== "link" && isFolder(shell, source);
    // Once the command has run, only the names show that `mv a.md docs` meant a folder.
    const likeliest =
      !intoFolder && name.includes(".") && !fileName(target).includes(".") ? `${target}/${name}` : destination;
    if (kind !== "link") shell.listener.onCopy?.(pathIn(shell, source), pathIn(shell, likeliest));
    if (kind === "move") remove(shell, source);
    (isTree ? makeFolder : write)(shell, destination);
    if (
      kind === "move" ? isTree || NOT_TYPED.test(source) : kind === "copy" && hasAny(parsed, "r R a recursive archive")
    )
      for (const path of contents(shell, source)) write(shell, destination + path);
  }
}

/** `scripts` are the options that give the program, which is otherwise the first operand. */
function editInPlace(scripts: string, attached: string, shell: Shell, args: string[]): void {
  const parsed = parseArguments(args, scripts, { attached });
  const backup = parsed.options.get("i") ?? parsed.options.get("in-place");
  if (backup === undefined) return;
  // BSD sed takes its backup suffix as a word of its own, usually an empty one.
  const operands = parsed.operands.filter(Boolean);
  const script = hasAny(parsed, scripts) ? valuesOf(parsed, scripts).join("\n") : (operands.shift() ?? "");
  for (const path of operands) {
    alter(shell, path);
    editText(shell, path, hasAny(parsed, "f file") ? UNSEEN : script);
    if (backup) write(shell, path + backup);
  }
}

function remove(shell: Shell, path: string): void {
  alter(shell, path);
  shell.listener.onRemove?.(pathIn(shell, path));
}

const mkdir = onOperands(makeFolder, "m mode o g");

export const WRITERS = new Map<string, Writer>([
  ["mkdir", mkdir],
  ["touch", onOperands(write, "d date r reference t")],
  ["truncate", onOperands(write, "s size r reference")],
  ["rm", onOperands(remove)],
  ["rmdir", onOperands(alter)],
  ["unlink", onOperands(remove)],
  ["cp", (shell, args) => transfer("copy", shell, args)],
  ["mv", (shell, args) => transfer("move", shell, args)],
  ["ln", (shell, args) => transfer("link", shell, args)],
  ["install", (shell, args) => (args.includes("-d") ? mkdir(shell, args) : transfer("copy", shell, args))],
  ["sed", (shell, args) => editInPlace("e expression f file", "i", shell, args)],
  ["perl", (shell, args) => editInPlace("e E", "iIMmFxCdD", shell, args)],
  ["dd", (shell, args) => write(shell, args.findLast((arg) => arg.startsWith("of="))?.slice(3) ?? "")],
]);

/** Whether a command that could not be followed at all names anything that writes. */
export const mayWrite = (command: string): boolean =>
  />(?!&|\s*\/dev\/null)|-delete|\btee\b/.test(command) ||
  WRITES_IN_POWERSHELL.test(command) ||
  command.split(/\W+/).some((word) => WRITERS.has(word));
