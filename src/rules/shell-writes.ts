import { basename, resolve } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { physicalPath } from "../disk/physical.ts";
import { listFolder, statOf } from "../disk/read.ts";
import { type Effects, parseArguments, WRAPPERS, WRITERS } from "./shell-commands.ts";
import { expand, type Shell, UNSEEN } from "./shell-words.ts";

const MAX_WRITES = 5000;
/** What folders hold has room of its own, so that one large folder does not hide the writes after it. */
const MAX_LISTED = 5000;
const MAX_LOOP_REPEATS = 1000;
const MAX_NESTED_SHELLS = 4;

interface Walk {
  writes: Set<string>;
  madeFolders: Set<string>;
  used: { repeats: number; listed: number };
  depth: number;
}

const forked = (shell: Shell): Shell => ({
  ...shell,
  previous: [...shell.previous],
  variables: new Map(shell.variables),
});

function contentsOf(folder: string, used: Walk["used"]): string[] {
  const found = [""];
  for (const path of found) {
    if (used.listed >= MAX_LISTED) break;
    const entries = listFolder(`${folder}/${path}`).slice(0, MAX_LISTED - used.listed);
    used.listed += entries.length;
    for (const { name } of entries) found.push(`${path}/${name}`);
  }
  return found.slice(1);
}

function effectsIn(shell: Shell, { writes, madeFolders, used }: Walk): Effects {
  const locate = (path: string): string | undefined => {
    const base = path.startsWith("/") ? "" : shell.cwd;
    const isSeen = path !== "" && path.length <= 4096 && base !== undefined && !path.startsWith(UNSEEN);
    return isSeen && writes.size < MAX_WRITES + used.listed ? physicalPath(`${base}/${path}`) : undefined;
  };
  const note = (path: string, when: (place: string) => unknown): void => {
    const place = locate(path);
    if (place && when(place)) writes.add(place);
  };
  return {
    write: (path) => note(path, () => true),
    alter(path) {
      const place = locate(path);
      if (place && statOf(place)) for (const inner of ["", ...contentsOf(place, used)]) writes.add(place + inner);
    },
    makeFolder: (path) => note(path, (place) => !statOf(place) && madeFolders.add(place)),
    isFolder(path) {
      const place = locate(path) ?? "";
      return madeFolders.has(place) || (statOf(place)?.isDirectory() ?? false);
    },
    contents(path) {
      const place = locate(path);
      return place ? contentsOf(place, used) : [];
    },
  };
}

function changeFolder(name: string, args: string[], shell: Shell): void {
  const [target = shell.variables.get("HOME")?.[0] ?? UNSEEN] = parseArguments(args, "").operands;
  const from = shell.cwd;
  if (name === "popd" || target === "-") shell.cwd = shell.previous.pop();
  else if (target.startsWith(UNSEEN) || (from === undefined && !target.startsWith("/"))) shell.cwd = undefined;
  else shell.cwd = resolve(from ?? "/", target);
  if (name !== "popd") shell.previous.push(from);
}

function run([path = "", ...args]: string[], shell: Shell, walk: Walk): void {
  const name = basename(path);
  const wrapperOptions = WRAPPERS.get(name);
  if (wrapperOptions !== undefined) {
    const { operands, options } = parseArguments(args, wrapperOptions, { stopAtOperand: true });
    const start = name === "timeout" ? 1 : operands.findIndex((operand) => !/^\w+=/.test(operand));
    if (!(name === "command" && options.has("v"))) run(operands.slice(start), shell, walk);
  } else if (["cd", "pushd", "popd"].includes(name)) changeFolder(name, args, shell);
  else if (name === "eval") walkScript(args.join(" "), shell, walk);
  else if (/^(ba|da|z)?sh$/.test(name)) {
    const { operands, options } = parseArguments(args, "o", { stopAtOperand: true });
    if (options.has("c")) walkScript(operands[0] ?? "", forked(shell), walk);
  } else WRITERS.get(name)?.(args, effectsIn(shell, walk));
}

const wordsOf = ({ name, args }: Command, shell: Shell): string[] =>
  name ? [name, ...args].flatMap((word) => (word.type === "Word" ? expand(word, shell) : [word.text])) : [];

function visit(node: SyntaxNode, shell: Shell, walk: Walk): void {
  const visitChildren = (shellOf: () => Shell): void => forEachChild(node, (child) => visit(child, shellOf(), walk));
  switch (node.type) {
    case "Subshell":
    case "CommandExpansion":
    case "ProcessSubstitution":
      visitChildren(() => forked(shell));
      break;
    case "Pipeline":
      visitChildren(() => (node.commands.length > 1 ? forked(shell) : shell));
      break;
    case "Statement": {
      const { cwd } = shell;
      visitChildren(() => (node.background ? forked(shell) : shell));
      // After a `cd` that failed, the next statement runs where this one began.
      if (shell.cwd !== cwd && shell.cwd && !effectsIn(shell, walk).isFolder(".")) shell.cwd = cwd;
      break;
    }
    case "Redirected":
      // The file is opened before the body can change folder.
      for (const child of [...node.redirects, node.command]) visit(child, shell, walk);
      break;
    case "For":
      for (const [round, value] of (node.wordlist?.flatMap((word) => expand(word, shell)) ?? [UNSEEN]).entries()) {
        if (round > 0 && ++walk.used.repeats > MAX_LOOP_REPEATS) break;
        shell.variables.set(node.name.value, [value]);
        if (round === 0) visitChildren(() => shell);
        else visit(node.body, shell, walk);
      }
      break;
    case "Assignment":
      visitChildren(() => shell);
      shell.variables.set(node.name, node.value.type === "Word" && !node.append ? expand(node.value, shell) : [UNSEEN]);
      break;
    case "Redirect": {
      visitChildren(() => shell);
      const copiesDescriptor = node.operator === ">&" && /^(\d+-?|-)$/.test(node.target?.value ?? "");
      if (!node.target || !node.operator.includes(">") || copiesDescriptor) break;
      for (const path of expand(node.target, shell)) effectsIn(shell, walk).write(path);
      break;
    }
    case "Command":
      visitChildren(() => shell);
      run(wordsOf(node, shell), shell, walk);
      break;
    default:
      visitChildren(() => shell);
  }
}

function walkScript(source: string, shell: Shell, walk: Walk): void {
  if (walk.depth < MAX_NESTED_SHELLS) visit(parse(source), shell, { ...walk, depth: walk.depth + 1 });
}

/** The real paths that a Bash command visibly writes. What a script or program writes is not seen. */
export function shellWrites(command: string, cwd: string): string[] {
  const inherited = ["HOME", "TMPDIR", "CLAUDE_PROJECT_DIR"].flatMap((name): [string, string[]][] => {
    const value = process.env[name];
    return value ? [[name, [value]]] : [];
  });
  const walk: Walk = { writes: new Set(), madeFolders: new Set(), used: { repeats: 0, listed: 0 }, depth: 0 };
  walkScript(command, { cwd, previous: [], variables: new Map(inherited) }, walk);
  return [...walk.writes];
}
