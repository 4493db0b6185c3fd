import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from "unbash";
import { parseArguments, WRAPPERS } from "../rules/shell-commands.ts";
import { TEMPORARY } from "../rules/shell-words.ts";
import { fileName } from "../text/path.ts";
import type { Sources } from "./call.ts";

// Follows the text that a command line hands from one program to another, as far as it is written out.

/** Stands for what only running the command would tell. A path's mark, an ellipsis, is at home in a message. */
export const UNKNOWN = "\uffff";

/** A program as the shell would start it. */
export interface Started {
  name: string;
  args: string[];
  /** The text of a file, or of standard input for `-`. `folders` are changed into first. */
  read(path: string, folders?: string[]): string;
}

interface Scope {
  cwd: string;
  variables: Map<string, string>;
  /** What the command line itself has written. */
  files: Map<string, string>;
  sources: Sources;
  onStart(program: Started): void;
}

const forked = (scope: Scope): Scope => ({ ...scope, variables: new Map(scope.variables) });

function resolved(folder: string, path: string): string {
  const parts: string[] = [];
  const whole = /^(\/|\w:|\uffff)/.test(path) ? path : `${folder}/${path}`;
  for (const part of whole.split("/"))
    if (part === ".." && parts.length > 1) parts.pop();
    else if (part !== "." && (part || parts.length === 0)) parts.push(part);
  return parts.join("/");
}

const fileText = ({ files, sources }: Scope, path: string): string =>
  files.get(path) ?? (path.includes(UNKNOWN) ? undefined : sources.readFile(path)) ?? UNKNOWN;

function partText(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "Glob":
      return part.text;
    case "DoubleQuoted":
      return part.parts.map((inner) => partText(inner, scope)).join("");
    case "SimpleExpansion":
    case "ParameterExpansion":
      return scope.variables.get(part.text.replace(/^\$\{?|\}$/g, "")) ?? UNKNOWN;
    case "CommandExpansion":
      return part.script ? outputOf(part.script, forked(scope)).replace(/(?<!\n)\n+$/, "") : UNKNOWN;
    case "ProcessSubstitution": {
      const path = `/dev/fd/${63 + scope.files.size}`;
      scope.files.set(path, part.script ? outputOf(part.script, forked(scope)) : UNKNOWN);
      return path;
    }
    default:
      return UNKNOWN;
  }
}

function wordText({ parts, value, text }: Word, scope: Scope): string {
  const whole = parts?.map((part) => partText(part, scope)).join("") ?? value;
  return text.startsWith("~") ? (scope.sources.home ?? UNKNOWN) + whole.slice(1) : whole;
}

function inputFrom(redirect: Command["redirects"][number], scope: Scope): string | undefined {
  if (redirect.type === "HereDoc") {
    const { body, delimiter, operator } = redirect;
    const expanded = body.parts?.map((part) => partText(part, scope)).join("");
    const text = delimiter?.quoted ? body.text : (expanded ?? body.text.replace(/\\([$`\\])|\\\n/g, "$1"));
    return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
  }
  if (!redirect.target || !/^<(<<)?$/.test(redirect.operator)) return undefined;
  const target = wordText(redirect.target, scope);
  return redirect.type === "HereString" ? `${target}\n` : fileText(scope, resolved(scope.cwd, target));
}

const unescaped = (text: string): string =>
  text.replace(/\\([nt\\])/g, (_, letter: string) => ({ n: "\n", t: "\t" })[letter] ?? letter);

function printed([format = "", ...values]: string[]): string {
  if (/%[^sd%]/.test(format.replaceAll("%%", "")) || format.startsWith("-v")) return UNKNOWN;
  const round = (): string =>
    unescaped(format).replace(/%[sd%]/g, (slot) => (slot === "%%" ? "%" : (values.shift() ?? "")));
  let text = round();
  while (values.length > 0 && /%[sd]/.test(format.replaceAll("%%", ""))) text += round();
  return text;
}

/** Gives what the program prints. */
function start([path = "", ...args]: string[], scope: Scope, input: string): string {
  const name = fileName(path).replace(/\.exe$/, "");
  const read: Started["read"] = (file, folders = []) =>
    /^(-|\/dev\/stdin)$/.test(file) ? input : fileText(scope, [...folders, file].reduce(resolved, scope.cwd));
  if (WRAPPERS.has(name) || name === "rtk") {
    const { operands } = parseArguments(args, WRAPPERS.get(name) ?? "", { stopAtOperand: true });
    return start(
      operands.slice(name === "timeout" ? 1 : operands.findIndex((word) => !/^\w+=/.test(word))),
      scope,
      input,
    );
  }
  if (/^(ba|da|z|k)?sh$/.test(name)) {
    const { operands, options } = parseArguments(args, "o O", { stopAtOperand: true });
    return outputOf(parse(options.has("c") ? (operands[0] ?? "") : operands.length > 0 ? "" : input), forked(scope));
  }
  switch (name) {
    case "":
      return input;
    case "cd":
    case "pushd":
      scope.cwd = resolved(scope.cwd, args.at(-1)?.replace(/^-$/, UNKNOWN) ?? scope.sources.home ?? UNKNOWN);
      return "";
    case "cat":
      return args.length > 0 ? args.map((file) => read(file)).join("") : input;
    case "tee":
      for (const file of args) scope.files.set(resolved(scope.cwd, file), args.includes("-a") ? UNKNOWN : input);
      return input;
    case "echo": {
      const flags = /^-[neE]+$/.test(args[0] ?? "") ? (args.shift() ?? "") : "";
      return (flags.includes("e") ? unescaped(args.join(" ")) : args.join(" ")) + (flags.includes("n") ? "" : "\n");
    }
    case "printf":
      return printed(args[0] === "--" ? args.slice(1) : args);
    case "mktemp":
      return `${TEMPORARY}${scope.variables.size}`;
    case "read":
      for (const variable of args) scope.variables.set(variable, args.includes("-d") ? input : UNKNOWN);
      return "";
    default:
      scope.onStart({ name, args, read });
      // Any other program may change a file that it is given.
      if (name !== "git" && name !== "gh") for (const arg of args) scope.files.set(resolved(scope.cwd, arg), UNKNOWN);
      return UNKNOWN;
  }
}

function redirected(
  redirects: Command["redirects"],
  scope: Scope,
  piped: string,
  run: (input: string) => string,
): string {
  let output = run(redirects.flatMap((redirect) => inputFrom(redirect, scope) ?? []).at(-1) ?? piped);
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect" || !redirect.target || !/^&?>[>|]?$/.test(redirect.operator)) continue;
    if (redirect.descriptor?.type === "FileDescriptor" && redirect.descriptor.value !== 1) continue;
    const path = resolved(scope.cwd, wordText(redirect.target, scope));
    scope.files.set(path, (redirect.operator.endsWith(">>") ? fileText(scope, path) : "") + output);
    output = "";
  }
  return output;
}

function outputOf(node: SyntaxNode, scope: Scope, input = UNKNOWN): string {
  switch (node.type) {
    case "Command": {
      const words = [node.name ?? [], node.args].flat();
      const texts = words.map((word) => (word.type === "Word" ? wordText(word, scope) : outputOf(word, scope)));
      if (!node.name) for (const prefix of node.prefix) if (prefix.type === "Assignment") outputOf(prefix, scope);
      return redirected(node.redirects, scope, input, (text) => start(texts, scope, text));
    }
    case "Redirected":
      return redirected(node.redirects, scope, input, (text) => outputOf(node.command, scope, text));
    case "Assignment":
      scope.variables.set(
        node.name,
        (node.append ? (scope.variables.get(node.name) ?? UNKNOWN) : "") +
          (node.value.type === "Word" ? wordText(node.value, scope) : UNKNOWN),
      );
      return "";
    case "Pipeline":
      return node.commands.reduce((piped, command) => outputOf(command, scope, piped), input);
    default: {
      const inner = node.type === "Subshell" ? forked(scope) : scope;
      if (node.type === "For") inner.variables.set(node.name.value, UNKNOWN);
      let output = "";
      forEachChild(node, (child) => {
        output += outputOf(child, inner, input);
      });
      // Which branch runs, or how often, is not written out.
      return /^(If|Case|While|For|ArithmeticFor)$/.test(node.type) ? UNKNOWN : output;
    }
  }
}

/** Calls `onStart` for each program that a command line may start, in order. */
export function followCommand(command: string, cwd: string, sources: Sources, onStart: Scope["onStart"]): void {
  const variables = new Map(sources.home ? [["HOME", sources.home]] : []);
  outputOf(parse(command), { cwd, variables, files: new Map(), sources, onStart });
}
