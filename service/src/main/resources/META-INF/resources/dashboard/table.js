import { actionButtons } from './actions.js';
import { get } from './api.js';
import { partitionChart } from './charts.js';
import { badge, card, empty, h, show, update } from './dom.js';
import { time } from './format.js';
import { jobList } from './jobs.js';
import { columnGrid, evidenceFacts, findingList, planFacts } from './status.js';

const timeline = (history) =>
  h('ol', { class: 'timeline' }, history.toReversed().map((entry) =>
    h('li', null,
      h('i', { class: entry.phase }),
      h('div', null,
        h('b', null, entry.phase), ' ', h('small', null, time(entry.at)), h('p', null, entry.message)))));

export function tablePage(app, name) {
  const path = `tables/${encodeURIComponent(name)}`;
  const [state, summary, running, findings, evidence, plan, sizes, history] = Array.from({ length: 8 }, () => h('div'));
  const actions = h('div', { class: 'controls' });
  let measured;

  // It lists files, so it is fetched when the table changes, not on every refresh.
  async function measure() {
    show(sizes, empty('Measuring…'));
    try {
      const { partitions, truncated } = await get(`${path}/partitions`);
      show(sizes,
        partitions.length ? partitionChart(partitions) : empty('The table has no data.'),
        truncated && h('small', null, `The last ${partitions.length} partitions by name.`));
    } catch (error) {
      show(sizes, empty(error.message));
    }
  }

  return {
    title: name,
    content: [
      h('div', { class: 'row heading' }, h('h1', null, name), state, actions),
      summary,
      running,
      h('div', { class: 'columns wide' },
        h('div', { class: 'stack' }, card('Findings', findings), card('Partition sizes', sizes), card('Files and columns', plan)),
        h('div', { class: 'stack' }, card('Verification', evidence), card('Timeline', history))),
    ],
    async refresh(now) {
      const table = await get(path);
      update(state, table.phase, (phase) => badge(phase));
      update(actions, [table.phase, table.format, table.canRollBack], () => app.operator && actionButtons(table));
      update(summary, [table.owner && `Owned by ${table.owner}.`, table.summary], (parts) =>
        h('p', { class: 'lede' }, parts.filter(Boolean).join(' ')));
      update(running, now.running.filter((job) => job.table === table.table), (jobs) =>
        jobs.length > 0 && card('Running now', jobList(jobs, app)));
      update(findings, table.findings, (list) => (list.length ? findingList(list) : empty('No findings.')));
      update(evidence, table.evidence ?? null, (e) => (e ? evidenceFacts(e) : empty('Nothing has been verified.')));
      update(plan, table.plan ?? null, (p) => (p ? [planFacts(p), columnGrid(p)] : empty('The table has not been assessed.')));
      update(history, table.history, (entries) => (entries.length ? timeline(entries) : empty('Nothing has happened.')));
      if (measured !== table.sequence) {
        measured = table.sequence;
        measure();
      }
    },
  };
}
