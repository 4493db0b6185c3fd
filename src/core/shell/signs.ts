/** The tools that run a command line. */
export const SHELL_TOOLS = ["Bash", "PowerShell"];

/** The cmdlets and methods that write a file, and at the start of a command, their short names. */
export const WRITES_IN_POWERSHELL =
  /\b((set|add|clear)-content|out-file|tee-object|(new|copy|move|rename|remove)-item)\b|\bFile\]::|(^|[;|] *)(sc|ac|ni|del|copy|move|ren) /im;
