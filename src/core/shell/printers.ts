import { isFolder, matched, type Shell, textOfFile } from "./state.ts";
import { NOT_TYPED, UNSEEN, unmatched } from "./words.ts";

// The programs whose output can be told without running them.

/** Stands for whatever `mktemp` makes. */
export const TEMPORARY = "/tmp/tmp.XXXXXXXXXX";
const IN_TMP = /^( -[dqu]+| --suffix[= ][\w.]+)*( -d?t \S+| \/tmp\/\S+)?$/;

const unescaped = (text: string): string =>
  text.replace(/\\([nt\\])/g, (_, letter: string) => ({ n: "\n", t: "\t" })[letter] ?? letter);

const unlessGlob = (arg: string): string => (arg === unmatched(arg) ? arg : UNSEEN);

function echo(args: string[]): string {
  const flags = /^-[neE]+$/.test(args[0] ?? "") ? (args[0] ?? "") : "";
  const text = args.slice(flags ? 1 : 0).join(" ");
  return (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
}

function printf([format = "", ...values]: string[]): string {
  const slots = format.replaceAll("%%", "");
  if (/%[^sd]/.test(slots) || format.startsWith("-v")) return UNSEEN;
  const round = (): string =>
    unescaped(format).replace(/%[sd%]/g, (slot) => (slot === "%%" ? "%" : (values.shift() ?? "")));
  let text = round();
  while (values.length > 0 && slots.includes("%")) text += round();
  return text;
}

/** The paths that `find` may come upon. */
export function foundBy(args: string[], shell: Shell): string[] {
  const words = args.filter((arg) => !/^-[HLP]$/.test(arg));
  const firstTest = [...words, "-print"].findIndex((word) => /^[-(!]/.test(word));
  const starts = firstTest > 0 ? matched(shell, words.slice(0, firstTest)) : ["."];
  return starts.map((start) => start + (isFolder(shell, start) ? "/" : "") + UNSEEN);
}

export const readOrInput = (shell: Shell, path: string, input: string): string =>
  /^(-|\/dev\/stdin)$/.test(path) ? input : textOfFile(shell, path);

/** What a program prints. Undefined for one that is not known here. */
export function printedBy(name: string, args: string[], shell: Shell, input: string): string | undefined {
  switch (name) {
    case "true":
    case ":":
      return "";
    case "cat":
      return args.length > 0 ? args.map((path) => readOrInput(shell, path, input)).join("") : input;
    case "echo":
      return echo(args.map(unlessGlob));
    case "printf":
      return printf(args.slice(args[0] === "--" ? 1 : 0).map(unlessGlob));
    case "pwd":
      return shell.variables.get("PWD") ?? UNSEEN;
    case "mktemp":
      return IN_TMP.test(args.map((arg) => ` ${arg}`).join("")) ? `${TEMPORARY}${shell.budget.commands}` : UNSEEN;
    case "ls":
      return args.some((arg) => arg.includes("/") || NOT_TYPED.test(arg)) ? UNSEEN : `./${UNSEEN}`;
    default:
      return undefined;
  }
}
