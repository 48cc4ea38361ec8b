// An action's dialog. Whatever changes a table is first sent as a dry run, and runs only as shown.
import { call, get } from './api.js';
import { field, h, show } from './dom.js';
import { jobProgress } from './jobs.js';
import { columnGrid, evidenceFacts, findingList, planFacts } from './status.js';

const check = (name, label) =>
  h('label', { class: 'check' }, h('input', { type: 'checkbox', name }), label);
const text = (name, label, placeholder) => field(label, h('input', { name, placeholder }));
const level = () => field('Verify',
  h('select', { name: 'verify' }, h('option', null, 'sample'), h('option', null, 'full')));
const conversion = () => [
  level(), text('accept', 'Accept risks', 'CODE, CODE'), check('allowRewrite', 'Allow rewriting files'),
];

const unconverted = (table) => table.format === 'hive' && table.phase !== 'shadowing';
const shadowing = (table) => table.phase === 'shadowing';
const undoable = (table) => table.canRollBack;

const ACTIONS = [
  { action: 'assess', label: 'Assess', offered: unconverted, reads: true, inputs: () => [] },
  { action: 'snapshot', label: 'Snapshot', offered: unconverted, inputs: conversion },
  { action: 'migrate', label: 'Migrate', offered: unconverted, inputs: conversion, main: true },
  { action: 'verify', label: 'Verify', offered: (t) => shadowing(t) || undoable(t), reads: true, inputs: level },
  { action: 'sync', label: 'Sync', offered: (t) => shadowing(t) || undoable(t), inputs: conversion },
  { action: 'cutover', label: 'Cut over', offered: shadowing, inputs: conversion, main: true },
  {
    action: 'evolve',
    label: 'Repartition',
    offered: (table) => table.format === 'iceberg',
    inputs: () => [
      text('partitionBy', 'The whole new spec', 'hour(ts), country'),
      text('accept', 'Accept risks', 'CODE, CODE'),
      check('rewriteOldData', 'Rewrite old data'),
    ],
  },
  { action: 'rollback', label: 'Roll back', offered: undoable, inputs: () => [] },
  { action: 'finalize', label: 'Finalize', offered: undoable, inputs: () => [] },
];

export const actionButtons = (table) =>
  ACTIONS.filter(({ offered }) => offered(table)).map((kind) =>
    h('button', { class: kind.main && 'main', onclick: () => open(kind, table.table) }, kind.label));

function values(form) {
  const entries = [...form.elements].filter((input) => input.name).map((input) =>
    [input.name, input.type === 'checkbox' ? input.checked : input.value.trim()]);
  const chosen = Object.fromEntries(entries.filter(([, value]) => value));
  return { ...chosen, accept: chosen.accept?.split(/[\s,]+/) };
}

function outcome(request) {
  const [result] = request.tables;
  if (!result) return h('p', null, `The request was ${request.state}.`);
  return [
    h('p', { class: 'summary' }, result.summary),
    findingList(result.findings),
    result.plan && [planFacts(result.plan), columnGrid(result.plan)],
    !request.request.dryRun && result.evidence && evidenceFacts(result.evidence),
  ];
}

function open({ action, label, reads, inputs }, table) {
  const output = h('div', { class: 'output', 'aria-live': 'polite' });
  const go = h('button', { class: 'main' });
  const close = h('button', { type: 'button', onclick: () => dialog.close() }, 'Close');
  const options = h('fieldset', { class: 'filters' }, inputs());
  const form = h('form', { onsubmit: submit, oninput: () => offer(reads) },
    h('h2', { id: 'action-title' }, `${label} ${table}`), options, output, h('footer', null, close, go));
  const dialog = h('dialog', { 'aria-labelledby': 'action-title', onclose: () => dialog.remove() }, form);
  let planned;

  function offer(run) {
    planned = run;
    go.textContent = run ? label : 'Show the plan';
  }

  async function follow(body) {
    let request = await call('POST', 'requests', body);
    while (['queued', 'running'].includes(request.state) && dialog.open) {
      const [job] = request.jobs;
      show(output, request.paused && job.state === 'queued'
        ? h('p', null, 'The request waits until the service is resumed.')
        : jobProgress(job));
      await new Promise((resolve) => setTimeout(resolve, 500));
      request = await get(`requests/${request.id}`);
    }
    return request;
  }

  async function submit(event) {
    event.preventDefault();
    const dryRun = !planned;
    const body = { table, action, dryRun, ...values(form) };
    options.disabled = go.disabled = true;
    // A second Enter must not run a plan that nobody has read.
    close.focus();
    try {
      const request = await follow(body);
      show(output, h('h3', null, dryRun ? 'The plan' : 'The result'), outcome(request));
      offer(reads || (dryRun && request.state === 'done'));
      go.hidden = !dryRun && request.state === 'done';
    } catch (error) {
      show(output, h('p', { class: 'error', role: 'alert' }, error.message));
    }
    options.disabled = go.disabled = false;
  }

  offer(reads);
  document.body.append(dialog);
  dialog.showModal();
}
