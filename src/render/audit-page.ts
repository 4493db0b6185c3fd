import type { Audit } from "../core/audit/auditor.ts";
import { PERIODS } from "../core/audit/rule-audit.ts";
import { type AuditCounts, type StyleFindings, traitKey } from "../core/audit/style-audit.ts";
import { TRAITS } from "../core/checks/no.ts";
import { displayName } from "../core/style/style.ts";
import { followedPercent } from "../core/text/numbers.ts";
import { auditBody, auditTitle } from "./audit.ts";
import { TRAIT_TITLES } from "./audit-details.ts";
import { MAX_SERIES, type Range, spreadChart, trendChart } from "./charts.ts";
import { heading, paragraph } from "./document.ts";
import { escapeHtml, toHtml, toPage } from "./html.ts";

const CHARTED_RULES = 12;
const SHARES = { domain: [0, 1], tickFormat: followedPercent };

/** One share, by style and by day. The bar of a style runs from nothing, unless it has an interval. */
function section(
  title: string,
  all: StyleFindings[],
  shareOf: (counts: AuditCounts) => number,
  hasInterval = false,
): string {
  const styles = all.slice(0, MAX_SERIES);
  const ranges = styles.map((style): Range => {
    const [centre, { rate }] = [shareOf(style), style];
    return { label: displayName(style.name), centre, inner: hasInterval && rate ? [rate.low, rate.high] : [0, centre] };
  });
  const points = styles
    .flatMap(({ name, days }) => days.map((day) => ({ series: displayName(name), day: day.day, value: shareOf(day) })))
    .filter(({ value }) => !Number.isNaN(value));
  const labels = ranges.map(({ label }) => label);
  const byStyle = spreadChart(ranges, hasInterval ? "By style. The bar is the 95% interval." : "By style.", SHARES);
  const byDay = trendChart(points, labels, "Over time: each day's share.", SHARES);
  return `${toHtml([heading(title)])}<div class="columns">${byStyle}${byDay}</div>`;
}

/** Each rule's share of broken texts, by week. */
function ruleCharts({ rules }: Audit): string {
  const series = { before: "Before Claude was told", since: "Since" };
  const charts = rules
    .filter(({ before, since }) => before.texts + since.texts > 0)
    .slice(0, CHARTED_RULES)
    .map(({ rule, weeks }) => {
      const points = weeks.flatMap(({ week, ...counts }) =>
        PERIODS.flatMap((period) => {
          const { texts, broken } = counts[period];
          return texts > 0 ? { series: series[period], day: week, value: broken / texts } : [];
        }),
      );
      const chart = trendChart(points, Object.values(series), "The share of each week's texts that broke it.", SHARES);
      return `<div><h3>${escapeHtml(rule)}</h3>${chart}</div>`;
    });
  return charts.length > 0
    ? `${toHtml([heading("Your rules, by week")])}<div class="columns">${charts.join("")}</div>`
    : "";
}

export function auditPage(audit: Audit): string {
  const { styles, gaps } = audit;
  if (styles.length === 0) return toPage("No replies observed", [toHtml(gaps.map((gap) => paragraph(gap)))]);
  const checked = styles.filter(({ rate }) => rate);
  const shareFollowed = (counts: AuditCounts): number => (counts.followed ?? Number.NaN) / counts.checked;
  const traitSections = TRAITS.flatMap((trait) => {
    const shareOf = ({ traits, replies }: AuditCounts): number => traits[traitKey(trait)] / replies;
    return styles.some(shareOf) ? section(`${TRAIT_TITLES[trait]}: share of replies`, styles, shareOf) : [];
  });
  return toPage(auditTitle(audit), [
    ruleCharts(audit),
    toHtml(auditBody(audit)),
    checked.length > 0 ? section("Turns that followed the rules", checked, shareFollowed, true) : "",
    ...traitSections,
  ]);
}
