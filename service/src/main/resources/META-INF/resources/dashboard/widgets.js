import { link } from './format.js';
import { html, useLayoutEffect, useRef } from './view.js';

export const Card = ({ title, note, id, children }) => html`
  <section class="card" id=${id}>
    <div class="row title"><h2 class="grow">${title}</h2>${note}</div>
    ${children}
  </section>`;

export const Empty = ({ children }) => html`<p class="empty">${children}</p>`;

export const Failure = ({ error }) => error && html`<p class="error" role="alert">${error.message}</p>`;

export const Badge = ({ kind, children }) => html`<span class="badge ${kind}">${children ?? kind}</span>`;

export const TableLink = ({ name }) => html`<a class="name" href="#/tables/${encodeURIComponent(name)}">${name}</a>`;

export const Field = ({ label, children }) => html`<label><span>${label}</span>${children}</label>`;

export const joined = (items) => items.flatMap((item, i) => (i ? [', ', item] : [item]));

/**
 * A table whose rows are `[key, ...cells]`. A heading that ends in # has its column aligned for
 * numbers. On a narrow screen each cell shows its own heading.
 */
export function Grid({ headings, rows }) {
  const align = (i) => (headings[i].endsWith?.('#') ? 'number' : null);
  const label = (i) => headings[i].replace?.(/#$/, '');
  return html`
    <table>
      <thead><tr>${headings.map((heading, i) => html`<th scope="col" class=${align(i)}>${label(i) ?? heading}</th>`)}</tr></thead>
      <tbody>
        ${rows.map(([key, ...cells]) => html`
          <tr key=${key}>${cells.map((cell, i) => html`<td class=${align(i)} data-label=${label(i)}>${cell}</td>`)}</tr>`)}
      </tbody>
    </table>`;
}

export const Facts = ({ pairs }) => html`
  <dl class="facts">${pairs.filter(Boolean).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;

export const Pager = ({ page, query, next }) => (query.after || next) && html`
  <div class="row pager">
    ${query.after && html`<a href=${link(page, { ...query, after: null })}>First page</a>`}
    ${next && html`<a href=${link(page, { ...query, after: next })}>Next page</a>`}
  </div>`;

/** A modal form. It ends with the page that shows it, so Back closes it too. */
export function Dialog({ title, onClose, onSubmit, buttons, children }) {
  const dialog = useRef();
  const close = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);
  function submit(event) {
    event.preventDefault();
    // A second Enter must not run a plan that nobody has read.
    close.current.focus();
    onSubmit(() => dialog.current?.close());
  }
  return html`
    <dialog ref=${dialog} aria-labelledby="dialog-title" onClose=${onClose}>
      <form onSubmit=${submit}>
        <h2 id="dialog-title" class="name">${title}</h2>
        ${children}
        <footer><button ref=${close} type="button" onClick=${() => dialog.current.close()}>Close</button>${buttons}</footer>
      </form>
    </dialog>`;
}
