// Cuts a PowerShell script into commands, and writes each word as Bash would need it. No library does this in under a
// megabyte, and only the common forms are needed: whatever else it meets becomes a value that is not known.

/** No variable has this name, so the walk takes it as unseen. */
export const UNKNOWN = '"$onstyle_unknown"';

export interface Word {
  /** As it was typed. */
  typed: string;
  /** One Bash word for each item, as `a, b` is a list. */
  values: string[];
  /** The script between its braces, where it is a block. */
  block?: string;
}

export interface Command {
  words: Word[];
  /** In Bash. */
  redirections: string[];
  /** What follows it: `|`, `&&`, `||`, or the end of a statement. */
  end: string;
}

/** Turns the commands of a script into Bash. */
type Translate = (commands: Command[]) => string;

const literal = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "", "\n": "" };
const METHOD_OF_FILE = /(?:\[void\])?\[(?:System\.)?IO\.(File|Directory|Path)\](::\w+)(?=\()/iy;
const VARIABLE = /\$(?:\{(?:env:)?([^}]*)\}|(?:env:)?(\w+))/iy;
const ASSIGNMENT = /(?:\[[\w.[\]]+\])?(\$(?:env:)?\w+)[ \t]*([+-]?=)\s*/iy;
const HERE_STRING = /@(['"])[ \t]*\n(?:([\s\S]*?)\n)?\1@/y;
const BLANKS = /(?:[ \t]|`\n|<#[\s\S]*?#>|#.*)*/y;
const REDIRECTION = /([\d*]?)(>&\d|>>?)/y;
const SEPARATOR = /&&|\|\||[|;\n]/y;

/** PowerShell ignores the case of a name, and those of the environment are in capitals. */
export const variableName = (name: string): string => name.toUpperCase().replace(/\W|^(?=\d)/g, "_");

export class Script {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly translate: Translate,
  ) {}

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  /** Up to the bracket that closes them, or the end. */
  commands(): Command[] {
    const commands: Command[] = [];
    let [words, redirections]: [Word[], string[]] = [[], []];
    for (;;) {
      this.take(BLANKS);
      const isOver = this.at >= this.text.length || this.take(/[)}]/y) !== null;
      const end = isOver ? ";" : this.take(SEPARATOR)?.[0];
      const redirection = end ? null : this.take(REDIRECTION);
      if (redirection) redirections.push(this.redirection(redirection));
      else if (!end) words.push(...this.words());
      else if (words.length > 0) {
        commands.push({ words, redirections, end });
        [words, redirections] = [[], []];
      }
      if (isOver) return commands;
    }
  }

  private redirection([, stream, operator = ""]: RegExpExecArray): string {
    const opening = (stream === "*" ? "" : stream) + operator;
    if (operator.includes("&")) return opening;
    this.take(BLANKS);
    const { typed, values } = this.list();
    return `${opening}${/^\$null$/i.test(typed) ? "/dev/null" : values[0]}`;
  }

  /** A method of `[IO.File]` or its kin is taken as a command, with a word for each of its arguments. */
  private words(): Word[] {
    const [, target, operator] = this.take(ASSIGNMENT) ?? [];
    if (target && operator) return [target, operator].map((typed) => ({ typed, values: [UNKNOWN] }));
    const [, type, method] = this.take(METHOD_OF_FILE) ?? [];
    if (!method) return [this.list()];
    this.at++;
    const given = this.commands().flatMap(({ words }) => words);
    const values = given.length === 1 ? (given[0]?.values ?? []) : [UNKNOWN];
    return [{ typed: type + method, values: [] }, ...values.map((value) => ({ typed: "", values: [value] }))];
  }

  private list(): Word {
    const start = this.at;
    if (this.take(/\{/y)) return { typed: "{", values: [], block: this.translate(this.commands()) };
    const values = [this.value()];
    while (this.take(/[ \t]*,\s*/y)) values.push(this.value());
    return { typed: this.text.slice(start, this.at), values };
  }

  private substitution(): string {
    return `"$( ${this.translate(this.commands())}\n)"`;
  }

  /** A variable or a subexpression, if one starts here. */
  private expansion(): string | undefined {
    if (this.take(/\$\(/y)) return this.substitution();
    const [, braced, plain] = this.take(VARIABLE) ?? [];
    const name = braced ?? plain;
    return name === undefined ? undefined : `"\${${variableName(name)}}"`;
  }

  /** The inside of double quotes, or with none to close it, of a whole here-string. */
  private expanded(isQuoted: boolean): string {
    let value = "''";
    while (this.at < this.text.length) {
      if (isQuoted && this.take(/""/y)) value += literal('"');
      else if (isQuoted && this.take(/"/y)) break;
      else
        value += this.expansion() ?? this.characters(isQuoted ? /`[\s\S]|[^`$"]+|[\s\S]/y : /`[\s\S]|[^`$]+|[\s\S]/y);
    }
    return value;
  }

  private characters(pattern: RegExp): string {
    const text = this.take(pattern)?.[0] ?? "";
    return literal(/^`[\s\S]/.test(text) ? (ESCAPES[text.charAt(1)] ?? text.charAt(1)) : text);
  }

  private piece(): string {
    const [, mark, here = ""] = this.take(HERE_STRING) ?? [];
    if (mark) return mark === "'" ? literal(here) : new Script(here, this.translate).expanded(false);
    const [, single] = this.take(/'([^']*(?:''[^']*)*)(?:'|$)/y) ?? [];
    if (single !== undefined) return literal(single.replaceAll("''", "'"));
    if (this.take(/"/y)) return this.expanded(true);
    if (this.take(/@?\(/y)) return this.substitution();
    // A table's values may run commands.
    if (this.take(/@\{/y)) return this.substitution() + UNKNOWN;
    return this.take(/\*/y)?.[0] ?? this.expansion() ?? this.characters(/`[\s\S]|[^\s`$'"(){},;|&*>]+|[\s\S]/y);
  }

  private value(): string {
    const isExpression = /[$@('"]/.test(this.text.charAt(this.at));
    let value = this.piece();
    // A member or an index, as in `$file.FullName`, can give anything.
    const isComputed = isExpression && /^(\.[a-z]|\[)/i.test(this.text.slice(this.at, this.at + 2));
    // A `>` is part of a bare word, but it ends a string or a variable.
    while ((isExpression ? /[^\s,;|&){}>]/ : /[^\s,;|&){}]/).test(this.text.charAt(this.at))) value += this.piece();
    return isComputed ? UNKNOWN + value : value;
  }
}
