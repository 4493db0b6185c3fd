import { type Command, forEachChild, parse, type Redirection, type Statement, type SyntaxNode } from "unbash";
import { isAbsolute, isInside, withSlashes } from "../text/path.ts";
import { TEMPORARY } from "./printers.ts";
import { type RunScript, runProgram } from "./programs.ts";
import {
  type Disk,
  forked,
  type Listener,
  matched,
  moveTo,
  pathIn,
  type Shell,
  textOfFile,
  write,
  writeText,
} from "./state.ts";
import { type Expander, expand, partValues, UNSEEN, unmatched } from "./words.ts";

// Follows a command line as far as its text plainly says, and tells a listener what it does. What is not plain becomes
// UNSEEN, and never nothing. Each function here gives what its part of the line prints.

const MAX_COMMANDS = 100_000;

const runScript: RunScript = (script, shell) => visit(parse(script), shell);

/** Follows what may or may not run, and keeps what holds either way. */
function perhaps(shell: Shell, follow: (branch: Shell) => unknown): string {
  const branch = { ...forked(shell), files: new Map(shell.files) };
  shell.listener.onCondition?.();
  follow(branch);
  for (const [path, text] of branch.files) if (text !== shell.files.get(path)) shell.files.set(path, UNSEEN);
  for (const [name, value] of branch.variables)
    shell.variables.set(name, value === (shell.variables.get(name) ?? value) ? value : UNSEEN);
  moveTo(shell, [...shell.cwds, ...branch.cwds]);
  return UNSEEN;
}

const expanderOf = (shell: Shell): Expander => ({
  variables: shell.variables,
  substitute(part) {
    const output = visitChildren(part, { ...forked(shell), output: "redirected" });
    if (part.type === "CommandExpansion") return part.script ? output.replace(/(?<!\n)\n+(\ufffe?)$/, "$1") : UNSEEN;
    if (part.type !== "ProcessSubstitution") return UNSEEN;
    const path = `/dev/fd/${63 + shell.files.size}`;
    shell.files.set(path, output);
    return path;
  },
});

function hereDocument({ body, delimiter, operator }: Redirection & { type: "HereDoc" }, shell: Shell): string {
  const expanded = body.parts?.flatMap((part) => partValues(part, expanderOf(shell))).join("");
  const text = delimiter?.quoted ? body.text : (expanded ?? body.text.replace(/\\([$`\\])|\\\n/g, "$1"));
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

/** The files are opened before `run`, which may change folder. */
function redirected(
  redirects: readonly Redirection[],
  shell: Shell,
  piped: string,
  run: (input: string) => string,
): string {
  let input = piped;
  let goesElsewhere = false;
  const outputs: [path: string, appends: boolean][] = [];
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      input = hereDocument(redirect, shell);
      continue;
    }
    const { target, operator, descriptor } = redirect;
    const words = target ? expand(target, expanderOf(shell), operator !== "<<<") : [];
    if (operator === "<<<") input = `${unmatched(words.join(" "))}\n`;
    else if (operator === "<") input = textOfFile(shell, words.join(" "));
    const copiesDescriptor = operator === ">&" && /^(\d+-?|-)$/.test(target?.value ?? "");
    if (!operator.includes(">")) continue;
    const isOutput = descriptor?.type !== "FileDescriptor" || descriptor.value === 1;
    goesElsewhere ||= isOutput && !(copiesDescriptor && target?.value === "1");
    if (copiesDescriptor) continue;
    for (const path of matched(shell, words)) {
      write(shell, path);
      if (isOutput) outputs.push([pathIn(shell, path), operator.endsWith(">>")]);
    }
  }
  const { output: outer } = shell;
  if (outputs.length > 0 && outer === "shown") shell.output = "redirected";
  const output = run(input);
  shell.output = outer;
  for (const [path, appends] of outputs) writeText(shell, path, output, appends);
  return goesElsewhere ? "" : output;
}

function runCommand(node: Command, shell: Shell, piped: string): string {
  if (shell.budget.commands-- < 0) throw new RangeError("The command has too many steps to follow.");
  // An assignment is an argument after `export` and its like.
  const words = (node.name ? [node.name, ...node.args] : node.args).flatMap((word) =>
    word.type === "Word" ? expand(word, expanderOf(shell)) : visit(word, shell),
  );
  // In `A=1 command`, the variable is set for that command alone.
  const own = node.name && node.prefix.length > 0 ? forked(shell) : shell;
  for (const prefix of node.prefix) if (prefix.type === "Assignment") visit(prefix, own);
  const body = shell.functions.get(words[0] ?? "");
  const output = redirected(node.redirects, shell, piped, (input) => {
    own.output = shell.output;
    if (body) return visit(body, own, input);
    return node.name || node.redirects.length > 0 ? runProgram(words, own, input, runScript) : "";
  });
  if (own !== shell) moveTo(shell, own.cwds);
  return output;
}

/**
 * A `cd` may fail or be skipped, and the shell then stays where it was. It is taken to work where an earlier command
 * named its folder, or where it opens the chain and its folder exists.
 */
function visitChain({ command }: Statement, shell: Shell, input: string): string {
  const [steps, operators] = command.type === "AndOr" ? [command.commands, command.operators] : [[command], []];
  // Where the shell is if a step failed.
  let stranded: string[] = [];
  let output = "";
  for (const [index, step] of steps.entries()) {
    const before = shell.cwds;
    if (operators[index - 1] === "||") {
      const exits = step.type === "Command" && step.name?.value === "exit";
      if (!exits) moveTo(shell, [...before, ...stranded]);
      stranded = [];
      output += perhaps(shell, (branch) => visit(step, branch, input));
      continue;
    }
    if (index > 0) shell.listener.onCondition?.();
    output += visit(step, shell, input);
    const isSure = (cwd: string): boolean =>
      before.includes(cwd) ||
      cwd.startsWith(TEMPORARY) ||
      shell.named.some((path) => isInside(cwd, path)) ||
      (index === 0 && shell.disk.kindOf(cwd) === "folder");
    if (!shell.cwds.every(isSure)) stranded.push(...before);
  }
  moveTo(shell, [...shell.cwds, ...stranded]);
  return output;
}

function visitChildren(node: SyntaxNode, shell: Shell, input = UNSEEN): string {
  let output = "";
  forEachChild(node, (child) => {
    output += visit(child, shell, input);
  });
  return output;
}

function visit(node: SyntaxNode, shell: Shell, input = UNSEEN): string {
  switch (node.type) {
    case "Command":
      return runCommand(node, shell, input);
    case "Statement":
      return visitChain(node, node.background ? forked(shell) : shell, input);
    case "Pipeline":
      return node.commands.reduce((piped, command, index, { length }) => {
        const output = index < length - 1 ? "piped" : shell.output;
        return visit(command, length > 1 ? { ...forked(shell), output } : shell, piped);
      }, input);
    case "Subshell":
      return visitChildren(node, forked(shell), input);
    case "CommandExpansion":
    case "ProcessSubstitution":
      visitChildren(node, forked(shell));
      return "";
    case "Redirected":
      return redirected(node.redirects, shell, input, (text) => visit(node.command, shell, text));
    case "If":
    case "Case":
      forEachChild(node, (child) => void perhaps(shell, (branch) => visit(child, branch)));
      return UNSEEN;
    case "While":
    case "ArithmeticFor":
      // What the first round changes is unseen in the second.
      for (const _round of [1, 2]) perhaps(shell, (branch) => visitChildren(node, branch));
      return UNSEEN;
    case "Function":
      shell.functions.set(node.name.value, node.body);
      return "";
    case "For": {
      const words = node.wordlist?.flatMap((word) => expand(word, expanderOf(shell))) ?? [UNSEEN];
      const rounds = matched(shell, words).map((value) => {
        shell.variables.set(node.name.value, value);
        return visit(node.body, shell);
      });
      return rounds.join("");
    }
    case "Assignment": {
      const { name, value, append, index } = node;
      const values = value.type === "Word" && !index ? expand(value, expanderOf(shell), false) : [];
      if (values.length === 0) visitChildren(node, shell);
      const start = append ? (shell.variables.get(name) ?? UNSEEN) : "";
      shell.variables.set(name, values.length === 1 ? start + unmatched(values.join()) : UNSEEN);
      return "";
    }
    default:
      return visitChildren(node, shell, input);
  }
}

/** Where a command runs. */
export interface Surroundings {
  cwd: string;
  disk: Disk;
  env: Record<string, string | undefined>;
  isPowerShell?: boolean;
}

/** What a script in a file or any other program writes is not seen. Throws on a command that is too deep or too long. */
export function followCommand(
  command: string,
  { cwd, disk, env, isPowerShell }: Surroundings,
  listener: Listener,
): void {
  // Only paths are taken from the environment. Any other value could be a secret, which an objection would quote.
  const set = Object.entries({ TMPDIR: "/tmp", ...env }).filter(([, value]) => value);
  const variables = set.map(([name, value]): [string, string] => [
    name,
    value && isAbsolute(value) ? withSlashes(value) : UNSEEN,
  ]);
  runScript(command, {
    cwds: [cwd],
    variables: new Map([...variables, ["PWD", cwd]]),
    output: "shown",
    disk,
    listener,
    files: new Map(),
    madeFolders: new Set(),
    named: [],
    functions: new Map(),
    isPowerShell,
    budget: { commands: MAX_COMMANDS },
  });
}
