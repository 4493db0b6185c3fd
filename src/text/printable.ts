// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not reach a terminal
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** One line with no control or direction-changing characters. */
export const printable = (text: string): string =>
  text.replace(UNSAFE, (char) => ("\t\r\n".includes(char) ? " " : "?"));

/** Like `printable`, keeping line breaks and tabs. */
export const printableLines = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(UNSAFE, (char) => ("\t\n".includes(char) ? char : "?"));

export const quoted = (text: string): string => `"${printable(text)}"`;

/** One word for a POSIX shell. */
export const shellWord = (text: string): string =>
  /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** tmux expands `#` in the output of a `#(…)` job; doubled, it is drawn as itself. */
export const tmuxText = (text: string): string => text.replaceAll("#", "##");
