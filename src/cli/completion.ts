import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import { unshadowed } from "../core/style/names.ts";
import { DEFAULT } from "../core/style/style.ts";
import { printable } from "../core/text/printable.ts";
import type { Context } from "../system/context.ts";
import { resolveHere } from "../system/styles/find.ts";
import { starterNames } from "../system/styles/starters.ts";
import { print } from "./output.ts";

// Both scripts ask `onstyle complete` for the candidates, and quote them: a style's name is never run as code.
const SCRIPTS = {
  bash: `_onstyle() {
  local candidate quoted typed=\${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  while IFS= read -r candidate; do
    printf -v quoted %q "$candidate"
    COMPREPLY+=("$quoted")
  done < <(onstyle complete -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "\${typed//\\\\/}" 2>/dev/null)
}
complete -o default -F _onstyle onstyle`,
  zsh: `#compdef onstyle
_onstyle() {
  local -a candidates
  candidates=(\${(f)"$(onstyle complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#candidates )); then compadd -M 'm:{a-zA-Z}={A-Za-z}' -a candidates; else _files; fi
}
if [[ $funcstack[1] == _onstyle ]]; then _onstyle; else compdef _onstyle onstyle; fi`,
};

const TAKES_STYLE = ["use", "show", "run", "compare", "--output-style", "--style", "--from", "--rules"];

export const printScript = (shell: keyof typeof SCRIPTS): void => print(SCRIPTS[shell]);

async function candidates(
  context: Context,
  root: CommandUnknownOpts,
  before: string[],
  typed: string,
): Promise<readonly string[]> {
  const command = before.reduce(
    (parent, word) => parent.commands.find((child) => [child.name(), child.alias()].includes(word)) ?? parent,
    root,
  );
  const option = command.options.find(({ long, required }) => required && long === before.at(-1));
  if (!option && typed.startsWith("-"))
    return [...command.options.flatMap(({ long, hidden }) => (long && !hidden ? long : [])), "--help"];
  if (TAKES_STYLE.includes(option?.long ?? command.name())) {
    const names = unshadowed((await resolveHere(context)).styles).map(({ name }) => name);
    return [...new Set([DEFAULT, ...names, ...(option?.long === "--from" ? starterNames(context) : [])])];
  }
  if (option) {
    const words = option.argChoices ?? (option.parseArg as { words?: string[] } | undefined)?.words ?? [];
    return words.map((word) => typed.replace(/[^,]*$/, word));
  }
  const visible = command.createHelp().visibleCommands(command);
  return command.registeredArguments[0]?.argChoices ?? visible.map((child) => child.name());
}

export async function complete(context: Context, root: CommandUnknownOpts, words: string[]): Promise<void> {
  const typed = words.at(-1) ?? "";
  for (const candidate of await candidates(context, root, words.slice(0, -1), typed)) {
    if (candidate.toLowerCase().startsWith(typed.toLowerCase()) && printable(candidate) === candidate) print(candidate);
  }
}
