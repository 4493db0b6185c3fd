import { fileName, withSlashes } from "../text/path.ts";
import { type Arguments, hasAny, parseArguments, valuesOf } from "./arguments.ts";
import { foundBy, printedBy, readOrInput } from "./printers.ts";
import {
  foldersAt,
  forked,
  logicalPath,
  matched,
  moveTo,
  pathIn,
  type Shell,
  type Started,
  write,
  writeText,
} from "./state.ts";
import { UNSEEN, unmatched, withoutFileText } from "./words.ts";
import { WRITERS } from "./writers.ts";

// What one program does, given its words and its input. Each function gives what the program prints.

/** Follows a script that a program is given as text. */
export type RunScript = (script: string, shell: Shell) => string;

/** Programs that run the rest of their line, with those of their options that take a value. */
const WRAPPERS = new Map([
  ["sudo", "u g D user group chdir"],
  ["doas", "u"],
  ["env", "u C unset chdir"],
  ["nice", "n"],
  ["ionice", "c n"],
  ["stdbuf", "i o e"],
  ["timeout", "k s kill-after signal"],
  ["time", "f o"],
  ["xargs", "I J L n P s d a E max-args max-procs delimiter arg-file"],
  ...["command", "builtin", "exec", "nohup", "setsid", "busybox", "rtk"].map((name) => [name, ""] as const),
]);

const MAKES_FOLDERS = /^(mkdir|cp|mv|rsync|git|gh|tar|unzip|cargo|npm|npx|uv|python3?)$/;
/** These only read the files that they are given. */
const CHANGES_NO_FILE = /^(git|gh|glab|wc|head|tail|grep|test|\[)$/;

/** Puts a path in the place of its slot, as `xargs -I` and `find -exec` do. */
const filled = (words: string[], slot: string, path: string): string[] =>
  words.map((word) => word.replaceAll(slot, () => path));

function runXargs(words: string[], parsed: Arguments, shell: Shell, input: string, runScript: RunScript): string {
  const slot = valuesOf(parsed, "I J i replace")[0]?.replace(/^$/, "{}");
  const isPlain = !/[\ufffe"'\\]/.test(input) && !hasAny(parsed, "a arg-file d delimiter L l max-lines");
  const paths = isPlain ? input.split(slot || input.includes(UNSEEN) ? "\n" : /\s+/).filter(Boolean) : [UNSEEN];
  // A line that is only partly known may hold several paths.
  const known = paths.map((path) => (/\s/.test(path) && path.includes(UNSEEN) ? UNSEEN : path));
  const atOnce = slot ? 1 : Math.max(Number(valuesOf(parsed, "n max-args")[0]) || known.length, 1);
  for (let at = 0; at === 0 || at < known.length; at += atOnce) {
    const some = known.slice(at, at + atOnce);
    runProgram(slot ? filled(words, slot, some.join()) : [...words, ...some], shell, UNSEEN, runScript);
  }
  return UNSEEN;
}

function runWrapped(name: string, args: string[], shell: Shell, input: string, runScript: RunScript): string {
  const parsed = parseArguments(args, WRAPPERS.get(name) ?? "", { stopAtOperand: true, attached: "i" });
  const { operands, options } = parsed;
  const skipsOne = name === "timeout" || (name === "rtk" && operands[0] === "proxy");
  const words = operands.slice(skipsOne ? 1 : operands.findIndex((operand) => !/^\w+=/.test(operand)));
  if (name === "xargs") return runXargs(words, parsed, shell, input, runScript);
  if (name === "command" && hasAny(parsed, "v V")) return UNSEEN;
  const folder = options.get("chdir") ?? options.get(name === "env" ? "C" : "D");
  return runProgram(words, folder ? { ...shell, cwds: foldersAt(shell, folder) } : shell, input, runScript);
}

function runFind(words: string[], shell: Shell, runScript: RunScript): string {
  const paths = foundBy(words, shell);
  for (const found of paths)
    for (const [at, word] of words.entries()) {
      if (word === "-delete") runProgram(["rm", found], shell, UNSEEN, runScript);
      if (!/^-(exec|ok)(dir)?$/.test(word)) continue;
      const end = words.findIndex((arg, index) => index > at && /^[;+]$/.test(arg));
      const cwds = word.endsWith("dir") ? foldersAt(shell, found) : shell.cwds;
      runProgram(filled(words.slice(at + 1, end), "{}", found), { ...forked(shell), cwds }, UNSEEN, runScript);
    }
  return words.some((word) => /^-(exec|ok|printf)/.test(word)) ? UNSEEN : paths.join("\n");
}

/** A line of a script that cannot be seen may write anything. */
function runGiven(given: string, shell: Shell, runScript: RunScript): string {
  const script = withoutFileText(given);
  if (/^[ \t]*\uffff/m.test(script)) write(shell, UNSEEN);
  return runScript(script, shell);
}

function runShell(args: string[], shell: Shell, input: string, runScript: RunScript): string {
  const parsed = parseArguments(args.map(unmatched), "o O", { stopAtOperand: true });
  const runsAFile = !hasAny(parsed, "c s") && parsed.operands.some((operand) => operand !== "-");
  if (runsAFile || hasAny(parsed, "n version help")) return UNSEEN;
  return runGiven(
    hasAny(parsed, "c") ? (parsed.operands[0] ?? UNSEEN) : input,
    { ...forked(shell), isPowerShell: false },
    runScript,
  );
}

function changeFolder(name: string, args: string[], shell: Shell): string {
  const home = name === "cd" ? shell.variables.get("HOME") : undefined;
  const [folder = home ?? UNSEEN] = parseArguments(matched(shell, args), "").operands;
  moveTo(shell, foldersAt(shell, folder === "-" ? UNSEEN : folder));
  return "";
}

function runTee(args: string[], shell: Shell, input: string): string {
  const parsed = parseArguments(matched(shell, args), "");
  for (const path of parsed.operands) {
    write(shell, path);
    writeText(shell, path, input, hasAny(parsed, "a append"));
  }
  return input;
}

/** A program that may write files, or that the listener may know. */
function runOther(name: string, args: string[], shell: Shell, input: string): string {
  WRITERS.get(name)?.(shell, matched(shell, args.map(withoutFileText)));
  const cwd = pathIn(shell, ".");
  const read: Started["read"] = (path, folders = []) =>
    readOrInput({ ...shell, cwds: [folders.reduce(logicalPath, cwd)] }, path, input);
  shell.listener.onStart?.({ name, args: args.map(unmatched), cwd, output: shell.output, read });
  if (!CHANGES_NO_FILE.test(name)) for (const arg of args) shell.files.set(pathIn(shell, arg), UNSEEN);
  return UNSEEN;
}

export function runProgram([path = "", ...args]: string[], shell: Shell, input: string, runScript: RunScript): string {
  const name = fileName(withSlashes(path)).replace(/\.exe$/, "");
  if (MAKES_FOLDERS.test(name)) shell.named.push(...args.flatMap((arg) => foldersAt(shell, arg)));
  if (WRAPPERS.has(name)) return runWrapped(name, args, shell, input, runScript);
  if (/^(ba|da|z|k)?sh$/.test(name)) return runShell(args, shell, input, runScript);
  if (name === "git" && /^(rm|mv)$/.test(args[0] ?? "") && !args.includes("--cached"))
    return runProgram(args, shell, input, runScript);
  switch (name) {
    case "":
      return input;
    case "find":
      return runFind(args, shell, runScript);
    case "tee":
      return runTee(args, shell, input);
    case "trap":
    case "eval": {
      const script = unmatched(name === "trap" ? (args[0] ?? "") : args.join(" "));
      return runScript(withoutFileText(script), name === "trap" ? forked(shell) : shell);
    }
    case "read":
    case "unset":
      // With -d '' it takes all of its input.
      for (const variable of args) shell.variables.set(variable, args.join().includes("-d,,") ? input.trim() : UNSEEN);
      return "";
    case "cd":
    case "pushd":
    case "popd":
      return changeFolder(name, args, shell);
    default:
      return printedBy(name, args, shell, input) ?? runOther(name, args, shell, input);
  }
}
