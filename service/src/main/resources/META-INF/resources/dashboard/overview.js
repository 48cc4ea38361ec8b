import { ProgressChart } from './charts.js';
import { blocks, bytes, count, link, number, PHASES, percent, span } from './format.js';
import { Sweep } from './freshness.js';
import { JobList } from './jobs.js';
import { html, useSession } from './view.js';
import { Readiness, Totals, Waves } from './warehouse.js';
import { Card, Empty, Grid } from './widgets.js';

const Tile = ({ href, label, value, note, alert }) => html`
  <a class="card tile ${alert ? 'attention' : ''}" href=${href}>
    <span>${label}</span><strong>${value}</strong><small>${note}</small>
  </a>`;

/** Each tile counts with the filter of the list that it opens. */
function Tiles({ now }) {
  const { warehouse, maxCutoversPerDay: limit, waiting } = now;
  const wait = now.pause.paused ? 'until the service is resumed' : `the oldest for ${span(now.jobs.oldestSeconds)}`;
  return html`
    <div class="tiles">
      <${Tile} href=${link('tables', { readiness: 'iceberg' })} label="On Iceberg" value=${number(warehouse.iceberg)}
        note="${percent(warehouse.iceberg, warehouse.tables)} of ${count(warehouse.tables, 'table')}" />
      <${Tile} href=${link('tables', { cutOverToday: true })} label="Cut over in 24 hours" value=${number(now.cutOverTables)}
        note=${limit == null ? 'no daily limit' : `the policy stops at ${number(limit)}`} />
      <${Tile} href=${link('tables', { attention: true })} label="Need attention" value=${number(now.attention)}
        note="blocked, failed or damaged" alert=${now.attention > 0} />
      <${Tile} href=${link('jobs', { state: 'queued' })} label="Waiting jobs" value=${number(waiting)}
        note=${waiting ? wait : `${count(now.running.length, 'job')} running`} />
    </div>`;
}

function Blockers({ now }) {
  const blockers = now.findings.filter(blocks);
  const { notAssessed } = now.warehouse;
  return html`
    <${Card} title="Blockers, by finding" id="blockers">
      ${blockers.length === 0
        ? html`<${Empty}>${notAssessed ? `None is known, but ${count(notAssessed, 'table')} ${notAssessed === 1 ? 'is' : 'are'} not assessed.` : 'Nothing is blocked.'}<//>`
        : html`
          <${Grid} headings=${['Finding', 'What to do', 'Tables#', 'Size#']} rows=${blockers.map((finding) => [
            finding.code,
            html`<a class="code" href=${link('tables', { finding: finding.code, severity: 'blocker', onlyTables: true })}>${finding.code}</a>`,
            finding.remedy,
            number(finding.tables),
            finding.bytes ? bytes(finding.bytes) : '–',
          ])} />`}
    <//>`;
}

export function OverviewPage() {
  const now = useSession().overview;
  const { warehouse } = now;
  const samples = [...now.samples, now.total];
  const phases = PHASES.flatMap((name) => now.phases.filter(({ phase }) => phase === name));
  return html`
    <div class="row heading"><h1>Overview</h1><${Sweep} /></div>
    <${Tiles} now=${now} />
    <div class="columns">
      <${Card} title="Readiness" id="readiness" note=${html`<small>${bytes(warehouse.icebergBytes)} of ${bytes(warehouse.bytes)} on Iceberg, where known</small>`}>
        <${Readiness} totals=${warehouse} assessing=${now.assessing} />
        <h3>By phase</h3>
        <ul class="legend">
          ${phases.map(({ phase, tables }) => html`
            <li key=${phase}><a href=${link('tables', { phase, onlyTables: true })}>${phase} <b>${number(tables)}</b></a></li>`)}
        </ul>
      <//>
      <${Card} title="Share on Iceberg over time" note=${html`
        <ul class="legend"><li><i class="converted" />tables</li><li><i class="bytes" />bytes</li></ul>`}>
        ${samples.length > 1 ? html`<${ProgressChart} samples=${samples} />` : html`<${Empty}>The first sample is taken within a minute.<//>`}
      <//>
    </div>
    <${Waves} waves=${now.waves} totals=${warehouse} />
    <div class="columns">
      <${Totals} by="database" heading="Database" totals=${now.databases} />
      <${Totals} by="owner" heading="Owner" totals=${now.owners} />
    </div>
    <div class="columns wide">
      <${Blockers} now=${now} />
      <${Card} title="Running now">
        ${now.running.length ? html`<${JobList} jobs=${now.running} />` : html`<${Empty}>No job is running.<//>`}
      <//>
    </div>`;
}
