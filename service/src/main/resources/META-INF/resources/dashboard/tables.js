import { ActionButtons, ActionDialog } from './action-dialog.js';
import { ACTIONS, actionsFor } from './actions.js';
import { get, useApi } from './api.js';
import { Filters } from './filters.js';
import { blocks, bytes, count, link, number, READINESS, time } from './format.js';
import { Sweep } from './freshness.js';
import { allFindings } from './status.js';
import { html, useSession, useState } from './view.js';
import { Badge, Empty, Failure, Grid, Pager, TableLink } from './widgets.js';

const search = (query) => new URLSearchParams(Object.entries(query).filter(([, value]) => value));

function codes(table) {
  const weighty = table.kind === 'table' ? allFindings(table).filter((finding) => finding.severity !== 'info') : [];
  return [...new Map(weighty.toReversed().map((finding) => [finding.code, finding])).values()]
    .sort((a, b) => blocks(b) - blocks(a))
    .map(({ code, severity }) => html`<${Badge} kind=${severity}>${code}<//>`);
}

const cells = (table) => [
  html`<${TableLink} name=${table.table} />`,
  html`<${Badge} kind=${table.readiness}>${READINESS[table.readiness]}<//>`,
  table.kind === 'table' && table.phase,
  codes(table),
  table.owner && html`<span class="name">${table.owner}</span>`,
  table.bytes ? bytes(table.bytes) : '–',
  time(table.updatedAt),
];

export function TablesPage({ query: initial }) {
  const { operator, attempt } = useSession();
  const [query, setQuery] = useState(initial);
  const [selected, setSelected] = useState(new Set());
  const [beyond, setBeyond] = useState(0);
  const [action, setAction] = useState(null);
  const filter = search({ ...query, after: null });
  const { data, error, current } = useApi(`tables?limit=50&${search(query)}`);
  const paged = Boolean(data?.next || query.after);
  // Counting costs more than a page does.
  const counted = useApi(paged && `selection?countOnly=true&${filter}`, { every: 30000 });
  const tables = data?.tables ?? [];
  const total = paged ? counted.current && counted.data?.total : tables.length;

  function select(names, left = 0) {
    setSelected(new Set(names));
    setBeyond(left);
  }

  function change(next) {
    history.replaceState(null, '', link('tables', next));
    setQuery(next);
    select([]);
  }

  const selectAll = () => attempt(async () => {
    const all = await get(`selection?${search({ ...query, after: null, onlyTables: true })}`);
    select(all.tables, all.total - all.tables.length);
  });
  const toggle = (name) => select(selected.has(name) ? [...selected].filter((other) => other !== name) : [...selected, name]);
  const box = (table) => table.kind === 'table' && html`
    <input type="checkbox" aria-label="Select ${table.table}" checked=${selected.has(table.table)} onChange=${() => toggle(table.table)} />`;
  const shown = tables.filter((table) => selected.has(table.table));
  // What applies to the tables of other pages is not known here. The plan will say.
  const actions = (shown.length === selected.size ? actionsFor(shown) : Object.keys(ACTIONS))
    .filter((name) => selected.size === 1 || !ACTIONS[name].single);

  const headings = ['Table', 'Readiness', 'Phase', 'Findings', 'Owner', 'Size#', 'Changed#'];
  return html`
    <div class="row heading"><h1>Tables</h1><${Sweep} /></div>
    <section class="card tables ${operator ? 'selectable' : ''}">
      <${Filters} query=${query} onChange=${change} />
      <${Failure} error=${error} />
      ${tables.length > 0 && html`
        <div class="row selection">
          <span role="status">
            <b id="total">${total ? number(total) : '…'}</b> listed${selected.size > 0 && html`, <b>${number(selected.size)}</b> selected`}
            ${beyond > 0 && `. One request takes no more, so ${count(beyond, 'table')} must follow in another.`}
          </span>
          ${operator && html`
            <button class="quiet" disabled=${!current} onClick=${selected.size ? () => select([]) : selectAll}>
              ${selected.size ? 'Select none' : 'Select all that match'}
            </button>
            <div class="controls"><${ActionButtons} actions=${actions} onChoose=${setAction} /></div>`}
        </div>
        <${Grid} headings=${operator ? [html`<span class="unseen">Select</span>`, ...headings] : headings}
          rows=${tables.map((table) => [table.table, ...(operator ? [box(table)] : []), ...cells(table)])} />`}
      ${data && tables.length === 0 && html`<${Empty}>No table matches.<//>`}
      <${Pager} page="tables" query=${query} next=${data?.next} />
    </section>
    ${action && html`
      <${ActionDialog} action=${action} tables=${[...selected]} findings=${shown.flatMap(allFindings)} onClose=${() => setAction(null)} />`}`;
}
