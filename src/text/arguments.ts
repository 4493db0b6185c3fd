/** For the entries that Claude Code and tmux start, which have no time to load an option parser. */
export function optionValue(name: string): string | undefined {
  const index = process.argv.indexOf(name);
  return index < 0 ? undefined : process.argv[index + 1];
}
