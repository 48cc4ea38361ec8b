import { ActionButtons, ActionDialog } from './action-dialog.js';
import { actionsFor } from './actions.js';
import { get, reload, useApi } from './api.js';
import { PartitionChart } from './charts.js';
import { Clients } from './clients.js';
import { ago, bytes, headline, link, number, READINESS, time } from './format.js';
import { JobList } from './jobs.js';
import { Outcome, RequestLink } from './requests.js';
import { allFindings, ConversionPlan, Evidence, Findings } from './status.js';
import { html, useEffect, useSession, useState } from './view.js';
import { Badge, Card, Empty, Facts, Failure, Grid } from './widgets.js';

const Timeline = ({ history }) => html`
  <ol class="timeline">
    ${history.toReversed().map((entry) => html`
      <li><i class=${entry.phase} /><div><b>${entry.phase}</b> <small>${time(entry.at)}</small><p>${entry.message}</p></div></li>`)}
  </ol>`;

/** The table as the catalog and the files show it, whatever it was when it was converted. */
function Now({ layout: { data, error } }) {
  if (error || !data) return html`<${Empty}>${error?.message ?? 'Measuring…'}<//>`;
  const { partitions, truncated, total, partitionBy, columns } = data;
  return html`
    <${Facts} pairs=${[
      ['Partitioned by', partitionBy.join(', ') || 'nothing'],
      !truncated && partitionBy.length > 0 && ['Partitions', number(partitions.length)],
      total && ['Files', number(total.files)],
      total && ['Size', bytes(total.bytes)],
    ]} />
    ${partitions.some(({ name }) => name) && html`<${PartitionChart} partitions=${partitions} />`}
    ${truncated && html`<small>The last ${partitions.length} partitions by name.</small>`}
    <${Grid} headings=${['Column', 'Type']} rows=${columns.map(({ name, type }) => [name, name, type])} />`;
}

function Requests({ name }) {
  const requests = useApi(`requests?limit=5&table=${encodeURIComponent(name)}`).data?.requests;
  return requests?.length > 0 && html`
    <${Card} title="Requests" id="requests" note=${html`<a href=${link('requests', { table: name })}>All</a>`}>
      <ul class="jobs">
        ${requests.map((request) => html`
          <li key=${request.id}>
            <p><${RequestLink} request=${request} /> <small>${request.requestedBy}, ${time(request.createdAt)}</small></p>
            <${Outcome} request=${request} />
          </li>`)}
      </ul>
    <//>`;
}

export function TablePage({ name }) {
  const { operator, overview, attempt } = useSession();
  const path = `tables/${encodeURIComponent(name)}`;
  const [action, setAction] = useState(null);
  const [refreshes, setRefreshes] = useState(0);
  const { data: table, error } = useApi(path);
  const jobs = useApi(table && `jobs?table=${encodeURIComponent(name)}`).data?.jobs;
  // It lists files, so it is fetched when something has happened, and not on every poll.
  const layout = useApi(table && `${path}/partitions`,
    { every: 0, version: [table?.sequence, table?.history.at(-1)?.at, refreshes, overview.catalogHealth.error].join() });
  const missing = layout.error?.status === 404;
  const reread = () => get(`${path}?refresh=true`).finally(reload);
  useEffect(() => {
    // The answer is another 404, and the service then forgets the table.
    if (missing) reread().catch(() => {});
  }, [missing]);

  if (!table) return html`<h1 class="name">${name}</h1><${Failure} error=${error} />`;
  const gone = error?.status === 404 || (missing && !table.canRollBack);
  const refresh = () => attempt(() => reread().finally(() => setRefreshes(refreshes + 1)));
  const findings = table.kind === 'table' ? allFindings(table) : [];
  const plan = table.format === 'hive' && (table.assessment?.plan ?? table.plan);
  const wave = overview.waves.find((proposed) => proposed.wave === table.wave);
  const offered = operator && !gone && !overview.catalogHealth.error ? actionsFor([table]) : [];
  return html`
    <div class="row heading">
      <h1 class="name">${table.table}</h1>
      ${table.kind === 'table' && html`<${Badge} kind=${table.phase} />`}
      ${table.readiness !== 'iceberg' && table.readiness !== table.phase && html`<${Badge} kind=${table.readiness}>${READINESS[table.readiness]}<//>`}
      <div class="controls"><${ActionButtons} actions=${offered} onChoose=${setAction} /></div>
    </div>
    <div class="row lede">
      <p class="grow">
        ${table.kind === 'view' ? 'A view is not converted.' : headline({ ...table, findings })}
        ${table.owner && ` Owned by ${table.owner}.`}
        ${wave && html` In wave <a href=${link('tables', { wave: wave.wave })}>${wave.number}, ${wave.title.toLowerCase()}</a>.`}
      </p>
      ${table.seenAt && html`<small>Read ${ago(table.seenAt)}</small>`}
      <button class="quiet" onClick=${refresh}>Refresh</button>
    </div>
    ${gone ? html`<p class="card error" role="alert">This table is no longer in the catalog.</p>` : html`<${Failure} error=${error} />`}
    ${jobs?.length > 0 && html`<${Card} title="Jobs" id="jobs"><${JobList} jobs=${jobs} /><//>`}
    <div class="columns wide">
      <div class="stack">
        ${findings.length > 0 && html`<${Card} title="Findings" id="findings"><${Findings} findings=${findings} /><//>`}
        <${Card} title="The table now" id="now"><${Now} layout=${layout} /><//>
        ${plan && html`
          <${Card} title="Its conversion" id="conversion" note=${table.assessment && html`<small>Assessed ${ago(table.assessment.at)}</small>`}>
            <${ConversionPlan} plan=${plan} />
          <//>`}
        <${Clients} table=${table} />
      </div>
      <div class="stack">
        ${table.evidence && html`<${Card} title="Verification"><${Evidence} evidence=${table.evidence} /><//>`}
        <${Requests} name=${table.table} />
        <${Card} title="Timeline">${table.history.length ? html`<${Timeline} history=${table.history} />` : html`<${Empty}>Nothing has happened.<//>`}<//>
      </div>
    </div>
    ${action && html`<${ActionDialog} action=${action} tables=${[table.table]} findings=${findings} onClose=${() => setAction(null)} />`}`;
}
