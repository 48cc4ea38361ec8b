// Builds elements. Text only ever becomes a text node, so markup in a name stays text.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(node.style, value);
    else if (value === true) node.setAttribute(name, '');
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...nodes(children));
  return node;
}

const nodes = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

export const h = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const show = (target, ...children) => target.replaceChildren(...nodes(children));

const drawn = new WeakMap();
const identity = (node) => node.id || node.getAttribute('href') || node.textContent;

/** Redraws a region if its data changed, and leaves the keyboard's focus where it was. */
export function update(target, data, draw) {
  const state = JSON.stringify(data);
  if (drawn.get(target) === state) return;
  drawn.set(target, state);
  const focused = target.contains(document.activeElement) && identity(document.activeElement);
  show(target, draw(data));
  if (focused) {
    [...target.querySelectorAll('a, button')].find((node) => identity(node) === focused)?.focus();
  }
}

export const card = (title, ...content) =>
  h('section', { class: 'card' }, h('h2', null, title), content);

export const empty = (text) => h('p', { class: 'empty' }, text);

export const badge = (kind, text = kind) => h('span', { class: `badge ${kind}` }, text);

export const tableLink = (name) => h('a', { href: `#/tables/${encodeURIComponent(name)}` }, name);

export const field = (label, input) => h('label', null, h('span', null, label), input);

/** A heading that ends in # has its column aligned for numbers. */
export function grid(headings, rows) {
  const align = (column) => (headings[column].endsWith('#') ? 'number' : null);
  const heading = (text, i) => h('th', { scope: 'col', class: align(i) }, text.replace(/#$/, ''));
  const row = (cells) => h('tr', null, cells.map((cell, i) => h('td', { class: align(i) }, cell)));
  return h('div', { class: 'scroll' },
    h('table', null,
      h('thead', null, h('tr', null, headings.map(heading))),
      h('tbody', null, rows.map(row))));
}

export const facts = (pairs) =>
  h('dl', { class: 'facts' },
    pairs.map(([name, value]) => h('div', null, h('dt', null, name), h('dd', null, value))));
