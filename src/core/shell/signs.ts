/** The tools that run a command line. */
export const SHELL_TOOLS = ["Bash", "PowerShell"];

/** The cmdlets and methods that write a file, and at the start of a command, their short names. */
export const WRITES_IN_POWERSHELL =
  /\b((set|add|clear)-content|out-file|tee-object|export-c(sv|lixml)|(new|copy|move|rename|remove)-item|outfile)\b|\b(File|Directory)\]::|(^|[;|&{"'] *)(sc|ac|clc|ni|ri|rd|del|erase|cpi|copy|mi|move|rni|ren|md) /im;
