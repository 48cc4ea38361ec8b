// The parts of a status, for a table's page and for an action's plan alike.
import { badge, facts, grid, h } from './dom.js';
import { bytes, count, number, time } from './format.js';

export const findingList = (findings) =>
  h('ul', { class: 'findings' }, findings.map((finding) =>
    h('li', { class: finding.severity },
      h('div', null, h('span', { class: 'code' }, finding.code), ' ', badge(finding.severity)),
      h('p', null, finding.message),
      h('p', { class: 'remedy' }, finding.remedy))));

export const planFacts = (plan) => facts([
  ['Partitions', number(plan.partitions)],
  ['Files', number(plan.files)],
  ['Size', bytes(plan.bytes)],
  ['To rewrite', plan.filesToRewrite ? `${count(plan.filesToRewrite, 'file')}, ${bytes(plan.bytesToRewrite)}` : 'nothing'],
]);

export const columnGrid = (plan) => plan.columns.length > 0 &&
  grid(['Column', 'In Hive', 'In Iceberg'], plan.columns.map((c) => [c.name, c.hiveType, c.icebergType]));

export const evidenceFacts = (evidence) => facts([
  ['Level', evidence.level],
  ['Rows counted', number(evidence.rows)],
  ['Rows compared', number(evidence.rowsCompared)],
  ['Files compared', `${number(evidence.filesCompared)} of ${number(evidence.files)}`],
  ['Filtered reads', number(evidence.filteredReads)],
  ['Verified', time(evidence.verifiedAt)],
  ['Checksum', h('span', { class: 'code' }, evidence.checksum)],
]);
