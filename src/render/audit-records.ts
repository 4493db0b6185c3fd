import type { Audit } from "../core/audit/auditor.ts";
import { kindKey } from "../core/audit/kinds.ts";
import { traitKey } from "../core/audit/style-audit.ts";
import { KINDS } from "../core/checks/kinds.ts";
import { TRAITS } from "../core/checks/no.ts";
import type { Records } from "./csv.ts";

const KIND_COUNTS = ["texts", "words", "checked", "followed"] as const;

export function auditRecords({ styles }: Audit): Records {
  const names = [...new Set(styles.flatMap(({ broken }) => Object.keys(broken)))].sort();
  const columns = [
    ...["style", "sessions", "replies", "medianLines", "medianWords", ...TRAITS.map(traitKey), "checked", "followed"],
    ...["share", "low", "high", "early", "late", "afterCompaction", "afterFeedback"],
    ...names.map((name) => `broken:${name}`),
    ...KINDS.flatMap((kind) => KIND_COUNTS.map((count) => `${kindKey(kind)}:${count}`)),
    ...["unchecked", ...KINDS.map((kind) => `${kindKey(kind)}:unchecked`)],
  ];
  const rows = styles.map(({ name, sessions, replies, checked, lines, words, drift, afterFeedback, ...style }) => ({
    ...style.rate,
    ...style.traits,
    unchecked: style.unchecked,
    ...{ style: name, sessions, replies, checked, medianLines: lines.median, medianWords: words.median },
    ...Object.fromEntries(Object.entries({ ...drift, afterFeedback }).map(([part, rate]) => [part, rate?.share])),
    ...Object.fromEntries(Object.entries(style.broken).map(([rule, count]) => [`broken:${rule}`, count])),
    ...Object.fromEntries(
      Object.entries(style.kinds).flatMap(([kind, counts]) =>
        [...KIND_COUNTS, "unchecked" as const].map((count) => [`${kind}:${count}`, counts[count]]),
      ),
    ),
  }));
  return { columns, rows };
}
