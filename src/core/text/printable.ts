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

/**
 * tmux halves a run of `#` in a `#(…)` job's output twice, as it expands and as it draws; before a `[`, once.
 * A lone one is drawn as it is. Any other odd run can crash tmux 3.3.
 */
export const tmuxText = (text: string): string =>
  text.replace(/(#+)(\[?)/g, (_, run: string, bracket: string) => run.repeat(bracket || run === "#" ? 2 : 4) + bracket);

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export type Tone = keyof typeof CODES;
export type Paint = (text: string, tone?: Tone) => string;

const ansi: Paint = (text, tone) => (tone && text ? `\x1b[${CODES[tone]}m${text}\x1b[0m` : text);

export const painter = (showsColour: boolean): Paint => (showsColour ? ansi : (text) => text);
