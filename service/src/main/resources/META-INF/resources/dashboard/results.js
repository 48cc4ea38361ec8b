// A request's progress and results, for its page and for the dialog that made it.
import { labelOf } from './actions.js';
import { Bar } from './charts.js';
import { blocks, bytes, count, headline, number, span } from './format.js';
import { CancelJob, JobProgress } from './jobs.js';
import { ConversionPlan, Evidence, EvolutionPlan, Findings } from './status.js';
import { html } from './view.js';
import { Badge, Facts, Grid, TableLink } from './widgets.js';

export const STATES = ['done', 'blocked', 'failed', 'cancelled', 'running', 'queued'];

export const unfinished = ({ state }) => state === 'queued' || state === 'running';

/** A state in words. A plan that is done has changed nothing. */
export const stateLabel = (state, dryRun) =>
  ({ done: dryRun ? 'can go ahead' : 'done', blocked: dryRun ? 'would be refused' : 'blocked', queued: 'waiting' })[state] ?? state;

export const subject = (names, total = names.length) => (total === 1 ? names[0] : count(total, 'table'));

/** The button that carries out a plan. */
export const confirmLabel = ({ request, total, counts }) =>
  total === 1 ? labelOf(request.action) : `${labelOf(request.action)} ${count(counts.done, 'table')}`;

export const confirmable = (view) => view.request.dryRun && !unfinished(view) && view.counts.done > 0;

/** All that is known of a request's only table. */
export function OneResult({ view }) {
  const [job] = view.jobs;
  const [result] = view.tables;
  if (unfinished(view)) return html`<div class="row"><div class="grow"><${JobProgress} job=${job} /></div><${CancelJob} job=${job} /></div>`;
  if (!result) return html`<p class="summary">The request was ${view.state}.</p>`;
  const { action, dryRun } = view.request;
  // An Iceberg table's plan is that of its conversion, which is not what was asked for.
  const converts = result.format === 'hive' && result.plan && (dryRun || action === 'assess' || view.state === 'blocked');
  const verified = !dryRun && result.evidence && ['migrate', 'snapshot', 'sync', 'cutover', 'verify'].includes(action);
  return html`
    <p class="summary"><${Badge} kind=${view.state}>${stateLabel(view.state, dryRun)}<//> ${outcome(job, result)}</p>
    <${Findings} findings=${result.findings.filter(blocks)} />
    ${action === 'evolve' && result.evolution && html`<${EvolutionPlan} plan=${result.evolution} done=${!dryRun && view.state === 'done'} />`}
    ${converts && html`<${ConversionPlan} plan=${result.plan} />`}
    ${verified && html`<${Evidence} evidence=${result.evidence} />`}
    <${Findings} findings=${result.findings.filter((finding) => !blocks(finding))} />`;
}

const outcome = (job, result) => (job.state === 'done' ? result.summary : headline(result));

export function RequestProgress({ view }) {
  const { counts, totals, request: { action, dryRun } } = view;
  const sized = totals.bytes > 0 && ['assess', 'migrate', 'snapshot', 'cutover'].includes(action);
  const planned = dryRun || action === 'assess';
  return html`
    <p class="summary" role="status">
      <b>${number(view.finished)} of ${count(view.total, 'table')}</b>
      ${view.paused ? '. The rest waits until the service is resumed.' : ''}
    </p>
    <${Bar} parts=${STATES.map((state) => [state, stateLabel(state, dryRun), counts[state]])} />
    ${sized && html`
      <${Facts} pairs=${[
        [dryRun ? 'Can go ahead' : 'Done', count(totals.tables, 'table')],
        ['Size', bytes(totals.bytes)],
        planned && ['Added storage', totals.bytesToRewrite ? bytes(totals.bytesToRewrite) : 'none'],
        planned && ['Time, one by one', `about ${span(totals.estimatedSeconds)}`],
      ]} />`}`;
}

/** A row for each table of the view's page. */
export function ResultGrid({ view }) {
  const results = new Map(view.tables.map((result) => [result.table, result]));
  function detail(job) {
    const result = results.get(job.table);
    if (unfinished(job)) return html`<div class="row"><div class="grow"><${JobProgress} job=${job} /></div><${CancelJob} job=${job} /></div>`;
    if (!result) return job.error;
    const blocker = job.state !== 'done' && result.findings.find(blocks);
    const warnings = new Set(result.findings.filter((finding) => finding.severity === 'warning').map(({ code }) => code));
    return html`
      <p>${outcome(job, result)} ${[...warnings].map((code) => html`<${Badge} kind="warning">${code}<//>`)}</p>
      ${blocker && html`<p class="remedy">${blocker.remedy}</p>`}`;
  }
  return html`
    <${Grid} headings=${['Table', 'Outcome', 'Detail']} rows=${view.jobs.map((job) => [
      job.id,
      html`<${TableLink} name=${job.table} />`,
      html`<${Badge} kind=${job.state}>${stateLabel(job.state, view.request.dryRun)}<//>`,
      detail(job),
    ])} />`;
}
