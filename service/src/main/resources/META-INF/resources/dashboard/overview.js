import { phaseBar, progressChart } from './charts.js';
import { card, empty, grid, h, update } from './dom.js';
import { PHASES, bytes, count, number, percent, span, time } from './format.js';
import { jobList } from './jobs.js';

const tile = (href, label, value, note, kind) =>
  h('a', { class: `card tile ${kind ?? ''}`, href },
    h('span', null, label), h('strong', null, value), h('small', null, note));

function tiles({ total, phases, cutoversToday, maxCutoversPerDay, waiting, lastSweep }) {
  const tables = (...names) =>
    phases.filter((p) => names.includes(p.phase)).reduce((sum, p) => sum + p.tables, 0);
  return [
    tile('#/tables?phase=converted,evolving,finalized,iceberg', 'On Iceberg',
      percent(total.icebergTables, total.tables),
      `${number(total.icebergTables)} of ${count(total.tables, 'table')}`),
    tile('#/tables?phase=converted', 'Cut over in 24 hours', number(cutoversToday),
      maxCutoversPerDay == null ? 'no daily limit' : `of at most ${number(maxCutoversPerDay)}`),
    tile('#/tables?phase=blocked,failed', 'Need attention', number(tables('blocked', 'failed')),
      `${number(tables('blocked'))} blocked, ${number(tables('failed'))} failed`,
      tables('blocked', 'failed') > 0 ? 'attention' : ''),
    tile('#/tables?phase=queued', 'Queued', number(tables('queued')),
      waiting ? `the oldest job has waited ${waiting}` : lastSweep ? `last sweep ${time(lastSweep)}` : 'no sweep yet'),
  ];
}

function progress({ total, phases }) {
  const heading = (label, note) =>
    h('div', { class: 'row' }, h('span', { class: 'grow' }, label), h('small', null, note));
  return [
    heading('Tables', `${number(total.icebergTables)} of ${number(total.tables)}`),
    phaseBar(phases, 'tables'),
    heading('Bytes, where known', `${bytes(total.icebergBytes)} of ${bytes(total.bytes)}`),
    phaseBar(phases, 'bytes'),
    h('ul', { class: 'legend' },
      PHASES.flatMap((name) => phases.filter((p) => p.phase === name)).map((p) =>
        h('li', null, h('a', { href: `#/tables?phase=${p.phase}` },
          h('i', { class: p.phase }), p.phase, ' ', h('b', null, number(p.tables)))))),
  ];
}

function causes(findings) {
  if (!findings.length) return empty('Nothing is blocked.');
  return grid(['Finding', 'What to do', 'Tables#', 'Size#'], findings.map((finding) => [
    h('a', { class: 'code', href: `#/tables?finding=${finding.code}` }, finding.code),
    finding.remedy,
    number(finding.tables),
    finding.bytes ? bytes(finding.bytes) : '–',
  ]));
}

export function overviewPage(app) {
  const [top, bars, history, blocked, running] = ['tiles', '', '', '', ''].map((name) => h('div', { class: name }));
  const key = h('ul', { class: 'legend' },
    h('li', null, h('i', { class: 'converted' }), 'tables'), h('li', null, h('i', { class: 'bytes' }), 'bytes'));
  return {
    title: 'Overview',
    content: [
      h('h1', null, 'Overview'),
      top,
      h('div', { class: 'columns' }, card('Progress', bars), card('Share on Iceberg over time', history)),
      h('div', { class: 'columns wide' }, card('Blocked, by finding', blocked), card('Running now', running)),
    ],
    async refresh(now) {
      const total = { ...now.total, at: null };
      const waiting = now.jobs.size > 0 && span(now.jobs.oldestSeconds);
      const { phases, cutoversToday, maxCutoversPerDay, lastSweep } = now;
      update(top, { total, phases, cutoversToday, maxCutoversPerDay, lastSweep, waiting }, tiles);
      update(bars, { total, phases }, progress);
      update(history, [...now.samples, now.total], (samples) =>
        samples.length > 1 ? [progressChart(samples), key] : empty('The first sample is taken within a minute.'));
      update(blocked, now.findings.filter((finding) => finding.severity === 'blocker'), causes);
      update(running, now.running, (jobs) => (jobs.length ? jobList(jobs, app) : empty('No job is running.')));
    },
  };
}
