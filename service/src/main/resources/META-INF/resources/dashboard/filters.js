import { PHASES, READINESS } from './format.js';
import { html, useSession } from './view.js';
import { Field } from './widgets.js';

/** The filters that a link can set, and that have no control of their own. */
const SWITCHES = {
  attention: 'Need attention',
  alarm: 'With an alarm',
  cutOverToday: 'Cut over in 24 hours',
  unowned: 'No owner',
  onlyTables: 'No views, snapshots or mirrors',
  severity: 'Only as a blocker',
  table: 'A glob',
};

export function Filters({ query, onChange }) {
  const { databases, owners, waves, findings } = useSession().overview;
  const set = (name, value) => onChange({ ...query, after: null, [name]: value });
  const same = (values) => [...new Set(values.filter(Boolean))].map((value) => [value, value]);
  const names = (totals) => same(totals.map(({ name }) => name).sort());
  function choice(name, label, options) {
    const chosen = query[name] ?? '';
    const known = !chosen || options.some(([value]) => value === chosen);
    return html`
      <${Field} label=${label}>
        <select name=${name} value=${chosen} onChange=${(event) => set(name, event.target.value)}>
          ${[['', 'any'], ...(known ? [] : same([chosen])), ...options].map(([value, text]) =>
            html`<option key=${value} value=${value}>${text}</option>`)}
        </select>
      <//>`;
  }
  return html`
    <form class="filters" role="search" onSubmit=${(event) => event.preventDefault()}>
      <${Field} label="Name or glob">
        <input id="search" type="search" value=${query.q ?? ''} placeholder="orders, or sales.*" onInput=${(event) => set('q', event.target.value)} />
      <//>
      ${choice('database', 'Database', names(databases))}
      ${choice('owner', 'Owner', names(owners))}
      ${choice('readiness', 'Readiness', Object.entries(READINESS))}
      ${choice('wave', 'Wave', waves.map((wave) => [wave.wave, `${wave.number}. ${wave.title}`]))}
      ${choice('phase', 'Phase', same(PHASES))}
      ${choice('finding', 'Finding', same(findings.map(({ code }) => code).sort()))}
      ${Object.entries(SWITCHES).filter(([name]) => query[name]).map(([name, label]) => html`
        <button key=${name} type="button" class="chip" aria-label="Remove the filter: ${label}" onClick=${() => set(name, null)}>${label} ×</button>`)}
    </form>`;
}
