export interface Arguments {
  operands: string[];
  /** Each short letter or long name, with its value or "". */
  options: Map<string, string>;
  /** The same in order, with repeats. */
  given: [name: string, value: string][];
}

/** getopt's rules. `valued` are the options that take a value, and `attached` the letters that may end in one. */
export function parseArguments(
  args: string[],
  valued: string,
  { attached = "", stopAtOperand = false } = {},
): Arguments {
  const takesValue = valued.split(" ");
  const [operands, given]: [string[], Arguments["given"]] = [[], []];
  const rest = args.toReversed();
  for (let arg = rest.pop(); arg !== undefined; arg = rest.pop()) {
    if (arg === "--" || !/^-./.test(arg)) {
      if (arg !== "--") operands.push(arg);
      if (arg === "--" || stopAtOperand) break;
    } else if (arg.startsWith("--")) {
      const [, name = "", value] = /^--([^=]*)(?:=(.*))?/s.exec(arg) ?? [];
      given.push([name, value ?? (takesValue.includes(name) ? (rest.pop() ?? "") : "")]);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const letter = arg.charAt(at);
        const needsValue = takesValue.includes(letter);
        const isLast = needsValue || attached.includes(letter);
        given.push([letter, isLast ? arg.slice(at + 1) || (needsValue && rest.pop()) || "" : ""]);
        if (isLast) break;
      }
    }
  }
  return { operands: operands.concat(rest.reverse()), options: new Map(given), given };
}

export const hasAny = ({ options }: Arguments, names: string): boolean =>
  names.split(" ").some((name) => options.has(name));

/** The values of the options with these names, in order. */
export const valuesOf = ({ given }: Arguments, names: string): string[] =>
  given.flatMap(([name, value]) => (names.split(" ").includes(name) ? [value] : []));
