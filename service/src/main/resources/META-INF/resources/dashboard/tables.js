import { get } from './api.js';
import { badge, empty, field, grid, h, tableLink, update } from './dom.js';
import { PHASES, bytes, time } from './format.js';

function rows({ tables }) {
  if (!tables.length) return empty('No table matches.');
  const codes = (table) => [...new Map(
    table.findings.filter((f) => f.severity !== 'info').toReversed().map((f) => [f.code, f])).values()];
  return grid(['Table', 'Phase', 'Findings', 'Owner', 'Size#', 'Changed#'], tables.map((table) => [
    tableLink(table.table),
    badge(table.phase),
    codes(table).map((finding) => badge(finding.severity, finding.code)),
    table.owner,
    table.plan?.bytes ? bytes(table.plan.bytes) : '–',
    time(table.updatedAt),
  ]));
}

export function tablesPage(app, query) {
  const results = h('div');
  const more = h('div', { class: 'row pager' });
  const options = (chosen, values) => ['', ...new Set([chosen, ...values].filter(Boolean))]
    .map((value) => h('option', { value, selected: value === chosen }, value || 'any'));
  const findings = h('select', { name: 'finding' });
  const form = h('form', { class: 'filters', role: 'search', oninput: filter, onsubmit: (event) => event.preventDefault() },
    field('Name', h('input', { id: 'search', name: 'q', type: 'search', value: query.get('q'), placeholder: 'Press / to search' })),
    field('Phase', h('select', { name: 'phase' }, options(query.get('phase'), PHASES))),
    field('Finding', findings),
    field('Owner', h('input', { name: 'owner', value: query.get('owner') })));

  function filter() {
    query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, '', `#/tables?${query}`);
    app.attempt(load);
  }

  function link(after) {
    const next = new URLSearchParams(query);
    next.set('after', after);
    return `#/tables?${next}`;
  }

  async function load() {
    const asked = query;
    const page = await get(`tables?limit=50&${asked}`);
    if (asked !== query) return;
    update(results, page, rows);
    update(more, [query.get('after') && link(''), page.next && link(page.next)], ([first, next]) => [
      first && h('a', { href: first }, 'First page'),
      next && h('a', { href: next }, 'Next page'),
    ]);
  }

  return {
    title: 'Tables',
    content: [h('h1', null, 'Tables'), h('section', { class: 'card' }, form, results, more)],
    refresh(now) {
      update(findings, now.findings.map((f) => f.code).sort(), (codes) => options(query.get('finding'), codes));
      return load();
    },
  };
}
