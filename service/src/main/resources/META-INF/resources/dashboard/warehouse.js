// What comes first, and whose it is: readiness, waves, and totals by database and owner.
import { Bar } from './charts.js';
import { bytes, count, link, number, READINESS, span } from './format.js';
import { html, useState } from './view.js';
import { Card, Empty, Grid } from './widgets.js';

const SHOWN = 8;
const FIELDS = { iceberg: 'iceberg', ready: 'ready', rewrite: 'rewrite', blocked: 'blocked', 'not-assessed': 'notAssessed' };

const parts = (totals) => Object.entries(FIELDS).map(([readiness, field]) =>
  [readiness === 'iceberg' ? 'converted' : readiness, READINESS[readiness], totals[field], readiness]);

export function Readiness({ totals, assessing }) {
  return html`
    <${Bar} parts=${parts(totals)} />
    <ul class="legend">
      ${parts(totals).map(([kind, label, tables, readiness]) => html`
        <li><a href=${link('tables', { readiness })}><i class=${kind} />${label} <b>${number(tables)}</b></a></li>`)}
      ${totals.others > 0 && html`
        <li><a href=${link('tables', { readiness: 'view,snapshot,mirror' })}>views, snapshots and mirrors <b>${number(totals.others)}</b></a></li>`}
    </ul>
    ${totals.notAssessed > 0 && html`
      <p class="note">
        ${assessing
          ? 'The service assesses tables while it has no other work.'
          : 'The service does not assess tables by itself. Select them, and choose Assess.'}
      </p>`}`;
}

export const Waves = ({ waves, totals }) => html`
  <${Card} title="Waves" id="waves" note=${html`<small>The safest first</small>`}>
    ${waves.length === 0
      ? html`<${Empty}>${totals.notAssessed ? 'Waves appear as tables are assessed.' : 'No table is ready to be converted.'}<//>`
      : html`
        <${Grid} headings=${['Wave', 'Why', 'Tables#', 'Size#', 'Added storage#', 'Time#']} rows=${waves.map((wave) => [
          wave.wave,
          html`<a href=${link('tables', { wave: wave.wave })}>${wave.number}. ${wave.title}</a>`,
          html`<span class="remedy">${wave.reason}</span>`,
          number(wave.tables),
          bytes(wave.bytes),
          wave.bytesToRewrite ? bytes(wave.bytesToRewrite) : 'none',
          span(wave.estimatedSeconds),
        ])} />`}
  <//>`;

/** `by` is `database` or `owner`. */
export function Totals({ by, heading, totals }) {
  const [all, setAll] = useState(false);
  const counted = totals.filter((group) => group.tables > 0);
  const row = (group) => {
    const filter = group.name ? { [by]: group.name } : { unowned: true };
    return [
      group.name,
      html`<a class="name" href=${link('tables', { ...filter, onlyTables: true })}>${group.name || 'no owner'}</a>`,
      html`<${Bar} parts=${parts(group)} />`,
      `${number(group.iceberg)} of ${number(group.tables)}`,
      group.blocked ? html`<a href=${link('tables', { ...filter, readiness: 'blocked' })}>${number(group.blocked)}</a>` : '0',
      group.bytes ? bytes(group.bytes) : '–',
    ];
  };
  return html`
    <${Card} title="By ${by}" id="by-${by}">
      ${counted.length === 0 ? html`<${Empty}>No table is known yet.<//>` : html`
        <${Grid} headings=${[heading, 'Readiness', 'On Iceberg#', 'Blocked#', 'Size#']} rows=${counted.slice(0, all ? undefined : SHOWN).map(row)} />`}
      ${counted.length > SHOWN && html`
        <button class="quiet" onClick=${() => setAll(!all)}>${all ? 'Show fewer' : `Show ${count(counted.length, by)}`}</button>`}
    <//>`;
}
