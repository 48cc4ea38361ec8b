// The parts of a status, for a table's page and for an action's plan alike.
import { bytes, count, number, span, time } from './format.js';
import { html } from './view.js';
import { Badge, Facts, Grid } from './widgets.js';

export const Findings = ({ findings }) => html`
  <ul class="findings">
    ${findings.map((finding) => html`
      <li class=${finding.severity}>
        <div><span class="code">${finding.code}</span> <${Badge} kind=${finding.severity} /></div>
        <p>${finding.message}</p>
        <p class="remedy">${finding.remedy}</p>
      </li>`)}
  </ul>`;

/** A table's own findings, and those that only its assessment has. */
export const allFindings = ({ findings, assessment }) => [
  ...findings,
  ...(assessment?.findings ?? []).filter(({ code }) => !findings.some((own) => own.code === code)),
];

const toRewrite = (plan) =>
  plan.filesToRewrite ? `${count(plan.filesToRewrite, 'file')}, ${bytes(plan.bytesToRewrite)}` : 'nothing';

export const ConversionPlan = ({ plan }) => html`
  <${Facts} pairs=${[
    plan.partitions > 0 && ['Partitions', number(plan.partitions)],
    ['Files', number(plan.files)],
    ['Size', bytes(plan.bytes)],
    ['To rewrite', toRewrite(plan)],
    plan.estimatedSeconds != null && ['Time', `about ${span(plan.estimatedSeconds)}`],
  ]} />
  ${plan.columns.length > 0 && html`
    <${Grid} headings=${['Column', 'In Hive', 'In Iceberg', 'In Spark', 'In Trino']}
      rows=${plan.columns.map((c) => [c.name, c.name, c.hiveType, c.icebergType, c.sparkType, c.trinoType])} />`}`;

export const EvolutionPlan = ({ plan, done }) => html`
  <${Facts} pairs=${[
    ['Partitioned by', plan.partitionBy.join(', ') || 'nothing'],
    [done ? 'Rewritten' : 'To rewrite', toRewrite(plan)],
  ]} />`;

export const Evidence = ({ evidence }) => html`
  <${Facts} pairs=${[
    ['Level', evidence.level],
    ['Rows counted', number(evidence.rows)],
    ['Rows compared', number(evidence.rowsCompared)],
    ['Files compared', `${number(evidence.filesCompared)} of ${number(evidence.files)}`],
    ['Filtered reads', number(evidence.filteredReads)],
    ['Source read by', evidence.readers?.join('; ') || 'Not recorded'],
    ['Verified', time(evidence.verifiedAt)],
    ['Checksum', html`<span class="code">${evidence.checksum}</span>`],
  ]} />`;
