import { type Command, Script, UNKNOWN, variableName, type Word } from "./powershell-syntax.ts";

// Says in Bash what a PowerShell script writes and commits, so that one walk follows both shells.

/** A cmdlet's arguments by their full names. A switch has no values. */
type Given = Partial<Record<string, string[]>>;

interface Cmdlet {
  /** The parameters that may be given by position, in order. */
  positions: string[];
  inBash(given: Given): string;
}

const SWITCHES =
  "append force recurse nonewline passthru whatif raw noclobber confirm verbose container asbytestream usebasicparsing";
/** PowerShell takes any start of a name. Where two start alike, the likelier is first. */
const PARAMETERS = `path value destination itemtype name newname childpath outfile literalpath filepath inputobject type variable ${SWITCHES}`;
const SYNONYMS: Record<string, string> = {
  literalpath: "path",
  filepath: "path",
  inputobject: "value",
  type: "itemtype",
};

/** With no path given, it comes through the pipeline. */
const pathsIn = ({ path = [UNKNOWN] }: Given): string => path.join(" ");
const printing = (values: string[]): string => `printf '%s\\n' ${values.join(" ")}`;

const writing = (appends = false, passesOn = false): Cmdlet => ({
  positions: ["path", "value"],
  inBash: (given) =>
    `${given.value ? `${printing(given.value)} | ` : ""}tee ${appends || given.append ? "-a " : ""}-- ${pathsIn(given)}${passesOn ? "" : " >/dev/null"}`,
});

const onPaths = (program: string): Cmdlet => ({
  positions: ["path"],
  inBash: (given) => `${program} -- ${pathsIn(given)}`,
});

const transferring = (program: string): Cmdlet => ({
  positions: ["path", "destination"],
  inBash: (given) => `${program} ${given.recurse ? "-r " : ""}-- ${pathsIn(given)} ${given.destination?.[0] ?? "."}`,
});

function newItem({ name, path = name ? ["."] : [UNKNOWN], itemtype, value }: Given): string {
  const paths = path.map((folder) => (name ? `${folder}/${name[0]}` : folder));
  if (/^\W*d/i.test(itemtype?.[0] ?? "")) return `mkdir -- ${paths.join(" ")}`;
  return value ? writing().inBash({ path: paths, value }) : `touch -- ${paths.join(" ")}`;
}

/** By their names and aliases. `file::` opens a method of `[IO.File]`. */
const CMDLETS: Record<string, Cmdlet> = {
  "out-file": { ...writing(), positions: ["path", "encoding"] },
  "set-content sc file::writealltext file::writealllines file::writeallbytes": writing(),
  "add-content ac file::appendalltext file::appendalllines": writing(true),
  "tee-object tee": {
    positions: ["path"],
    inBash: (given) => (given.variable ? "cat" : writing(false, true).inBash(given)),
  },
  "export-csv export-clixml file::create file::createtext file::openwrite": onPaths("touch"),
  "clear-content clc": onPaths("truncate"),
  "remove-item ri rm del erase rd rmdir file::delete directory::delete": onPaths("rm"),
  "copy-item cpi cp copy file::copy": transferring("cp"),
  "move-item mi mv move file::move directory::move": transferring("mv"),
  "rename-item rni ren": {
    positions: ["path", "newname"],
    inBash: ({ path: [path] = [UNKNOWN], newname: [name] = [UNKNOWN] }) => `mv -T -- ${path} ${path}/../${name}`,
  },
  "new-item ni": { positions: ["path"], inBash: newItem },
  "mkdir md directory::createdirectory": {
    positions: ["path"],
    inBash: (given) => newItem({ ...given, itemtype: ["directory"] }),
  },
  "invoke-webrequest iwr invoke-restmethod irm": {
    positions: [],
    inBash: ({ outfile }) => (outfile ? `unknown >${outfile[0]}` : "unknown"),
  },
  "set-location sl cd chdir push-location pushd": onPaths("cd"),
  "pop-location popd": { positions: [], inBash: () => "popd" },
  "get-content gc cat type file::readalltext": onPaths("cat"),
  "get-location": { positions: [], inBash: () => "pwd" },
  "path::gettemppath": { positions: [], inBash: () => printing(['"$TEMP"']) },
  "join-path": {
    positions: ["path", "childpath"],
    inBash: ({ path: [path] = [UNKNOWN], childpath = [] }) => printing([[path, ...childpath].join("/")]),
  },
  "write-output write echo": { positions: ["value"], inBash: ({ value = [] }) => printing(value) },
  "out-string": { positions: [], inBash: () => "cat" },
  "out-null": { positions: [], inBash: () => "true" },
};

const BY_NAME = new Map(
  Object.entries(CMDLETS).flatMap(([names, cmdlet]) => names.split(" ").map((name) => [name, cmdlet])),
);

function givenIn(words: Word[], { positions }: Cmdlet, isMethod: boolean): Given {
  const given: Given = {};
  const loose: string[][] = [];
  for (const rest = [...words]; rest.length > 0; ) {
    const { typed, values } = rest.shift() as Word;
    const [, start, colon] = /^-([a-z]+)(:)?/i.exec(typed.toLowerCase()) ?? [];
    // A splatted table may hold any parameter.
    if (/^@\w/.test(typed)) return { destination: [UNKNOWN] };
    if (!start) {
      loose.push(values);
      continue;
    }
    const full = PARAMETERS.split(" ").find((name) => name.startsWith(start)) ?? start;
    const isSwitch = SWITCHES.split(" ").includes(full) || start === "rf";
    const attached = values.map((value) => value.replace(/^'-\w+:/, "'"));
    given[SYNONYMS[full] ?? full] = isSwitch
      ? []
      : colon && !typed.endsWith(":")
        ? attached
        : (rest.shift()?.values ?? []);
  }
  const open = positions.filter((name) => !given[name]);
  // The last parameter takes all that is left, but a method's further arguments are its options.
  for (const [at, name] of open.entries())
    if (loose[at]) given[name] = at === open.length - 1 && !isMethod ? loose.slice(at).flat() : loose[at];
  return given;
}

/** These run a script that they are given as text. The common commands of cmd have the names of PowerShell's aliases. */
const RUNS_TEXT = /^(?:(?:pwsh|powershell)(?:\.exe)? .*?-c(?:ommand)?|cmd(?:\.exe)? +\/c|invoke-expression|iex) (.*)/is;

/** Holds the folder that the script started in. The methods of .NET stay there, whatever `Set-Location` does. */
const START = "onstyle_start";

function scriptInBash(typed: string): string {
  const script = /^(['"])(.*)\1$/s.exec(typed)?.[2] ?? typed;
  return /^[$(]\S*$/.test(script) ? `sh -c ${UNKNOWN}` : `( ${translated(script)}\n)`;
}

function callInBash(words: Word[]): string {
  const [first, ...rest] = words.filter(({ block }) => block === undefined);
  if (!first) return "true";
  if (/^[&.]$/.test(first.typed))
    return /^\w/.test(rest[0]?.typed ?? "")
      ? callInBash(rest)
      : rest.flatMap(({ values }) => values).join(" ") || "true";
  const [, script] = RUNS_TEXT.exec([first, ...rest].map(({ typed }) => typed).join(" ")) ?? [];
  if (script) return scriptInBash(script);
  const name = first.typed.toLowerCase();
  const [cmdlet, isMethod] = [BY_NAME.get(name), name.includes("::")];
  const given = cmdlet && givenIn(rest, cmdlet, isMethod);
  if (given && isMethod) return `( cd "$${START}" && ${cmdlet.inBash(given)} )`;
  if (given) return given.whatif ? "true" : cmdlet.inBash(given);
  // Windows finds a program by its name in any case.
  const values = [...(/^[\w.]+$/.test(name) ? [`'${name}'`] : first.values), ...rest.flatMap((word) => word.values)];
  const isExpression = /^[$@('"[\d]/.test(name);
  if (isExpression && rest.length === 0) return printing(values);
  // The words of a condition or a calculation may still run commands. A name in quotes is never a keyword of Bash.
  return `${isExpression ? "unknown " : ""}${values.join(" ")}`;
}

const ASSIGNED = /^\$(?:env:)?(\w+)$/i;

const SET_IN_HEADER = /\$(\w+)(?:\s*=|\s+in\s)/gi;

function commandInBash({ words, redirections }: Command): string {
  // A block may run any number of times, or never.
  const blocks = words.flatMap(({ block }) => (block === undefined ? [] : `; if true; then ${block}\nfi`));
  const header = /^(for|while|if|elseif|switch)/i.test(words[0]?.typed ?? "")
    ? words.map(({ typed }) => typed).join(" ")
    : "";
  const changed = [...header.matchAll(SET_IN_HEADER)].map(([, name = ""]) => `${variableName(name)}=${UNKNOWN}; `);
  return `{ ${changed.join("")}${callInBash(words)}${blocks.join("")}; } ${redirections.join(" ")}`;
}

function inBash(commands: Command[]): string {
  let [script, closing] = ["", ""];
  for (const command of commands) {
    const [target, operator, ...value] = command.words;
    const [, name] = (/^[+-]?=$/.test(operator?.typed ?? "") && ASSIGNED.exec(target?.typed ?? "")) || [];
    if (name && !closing) {
      script += `${variableName(name)}=${operator?.typed === "=" ? "" : UNKNOWN}"$( `;
      closing = '\n)"';
    }
    script += commandInBash(name ? { ...command, words: value } : command);
    if (command.end !== "|") [script, closing] = [script + closing, ""];
    script += /[|&]/.test(command.end) ? ` ${command.end} ` : "\n";
  }
  return script.replace(/[|&]+ $/, "") + closing || "true";
}

const translated = (script: string): string => inBash(new Script(script, inBash).commands());

/** What it cannot tell becomes a word that is not known, which the walk treats as it does in Bash. */
export const asBash = (powerShell: string): string =>
  `${START}=$PWD\n${translated(powerShell.replaceAll("\r\n", "\n"))}`;
