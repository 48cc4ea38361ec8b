import { get } from './api.js';
import { empty, grid, h, update } from './dom.js';
import { time } from './format.js';

export function auditPage(query) {
  const list = h('section', { class: 'card' });
  const row = (entry) => [time(entry.at), entry.caller, entry.action, h('small', null, entry.detail)];
  return {
    title: 'Audit trail',
    content: [h('h1', null, 'Audit trail'), list],
    async refresh() {
      update(list, await get(`audit?${query}`), ({ entries, next }) => [
        entries.length ? grid(['When', 'Who', 'What', 'Detail'], entries.map(row)) : empty('Nobody has asked for anything.'),
        next && h('div', { class: 'row pager' }, h('a', { href: `#/audit?after=${next}` }, 'Older')),
      ]);
    },
  };
}
