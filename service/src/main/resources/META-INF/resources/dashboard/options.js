// A request's options as controls. Each shows its flag, since that is what a remedy calls it.
import { ACTIONS } from './actions.js';
import { html, useSession } from './view.js';
import { Field } from './widgets.js';

/** A list has an item on each line. The first of the choices is the default. */
const OPTIONS = {
  verify: { label: 'Verify', choices: ['sample', 'full'] },
  allowRewrite: { label: 'Allow rewriting files', check: true },
  dropMissing: { label: 'Forget files that have vanished', check: true },
  rewriteOldData: { label: 'Rewrite old data', check: true },
  timestamps: { label: 'Timestamps', choices: ['auto', 'timestamp', 'timestamptz'] },
  calendar: { label: 'Calendar', choices: ['auto', 'julian', 'gregorian'] },
  to: { label: 'Keep the writes up to', choices: ['now', 'cutover'] },
  sourceZone: { label: 'Zone', example: 'Europe/Berlin' },
  root: { label: 'Where calve writes', example: 's3://lake/calve' },
  as: { label: 'Name', example: 'orders_copy' },
  partitionBy: { label: 'The whole new spec', example: 'hour(ts), country' },
  sortBy: { label: 'The new sort order', example: 'country, ts DESC' },
  yes: { label: 'Delete the files. This cannot be undone', check: true },
  addColumn: { label: 'Add', example: 'city=string', list: true },
  dropColumn: { label: 'Drop', example: 'note', list: true },
  renameColumn: { label: 'Rename', example: 'old=new', list: true },
  retypeColumn: { label: 'Retype', example: 'id=bigint', list: true },
  moveColumn: { label: 'Move', example: 'city=after:id', list: true },
};

const flag = (name) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
const given = (value) => (Array.isArray(value) ? value.length > 0 : Boolean(value));

/** The options in a request's body, as the controls hold them. */
export const valuesOf = (body) => Object.fromEntries(
  Object.entries(body).filter(([name, value]) => (OPTIONS[name] || name === 'accept') && given(value))
    .map(([name, value]) => [name, name !== 'accept' && Array.isArray(value) ? value.join(OPTIONS[name].list ? '\n' : ', ') : value]));

/** The controls' values, as a request takes them. */
export function bodyOf(values) {
  const lines = (text) => text.split('\n').map((line) => line.trim()).filter(Boolean);
  return Object.fromEntries(Object.entries(values)
    .map(([name, value]) => [name, OPTIONS[name]?.list ? lines(value) : (value.trim?.() ?? value)])
    .filter(([, value]) => given(value)));
}

/** As on the command line. */
export const flagsOf = (body) => Object.entries(valuesOf(body))
  .map(([name, value]) => (value === true ? flag(name) : `${flag(name)} ${value}`)).join(' ');

const Check = ({ name, checked, onChange, children }) => html`
  <label class="check">
    <input type="checkbox" name=${name} checked=${checked} onChange=${(event) => onChange(event.target.checked)} />
    <span>${children}</span>
  </label>`;

function Option({ name, value, onChange }) {
  const { label, check, choices, example, list } = OPTIONS[name];
  const title = html`${label} <code>${flag(name)}</code>`;
  if (check) return html`<${Check} name=${name} checked=${Boolean(value)} onChange=${onChange}>${title}<//>`;
  const control = { name, value: value ?? choices?.[0] ?? '', onInput: (event) => onChange(event.target.value) };
  return html`
    <${Field} label=${title}>
      ${choices
        ? html`<select ...${control}>${choices.map((choice) => html`<option>${choice}</option>`)}</select>`
        : html`<${list ? 'textarea' : 'input'} ...${control} placeholder=${example} />`}
    <//>`;
}

/** The options and risks that the `findings` name come first, and the rest are folded away. */
export function Options({ action, single, findings, values, onChange, disabled }) {
  const { risks } = useSession().overview;
  const { options, more } = ACTIONS[action];
  const accepted = values.accept ?? [];
  const blockers = findings.filter((finding) => finding.severity !== 'info');
  const optional = more.filter((name) => single || name !== 'as');
  const named = optional.filter((name) => blockers.some(({ remedy }) => new RegExp(`${flag(name)}\\b`).test(remedy)));
  const met = risks.filter((code) => blockers.some((finding) => finding.code === code));

  const option = (name) => html`
    <${Option} key=${name} name=${name} value=${values[name]} onChange=${(value) => onChange({ ...values, [name]: value })} />`;
  const accept = (code, yes) => onChange({ ...values, accept: risks.filter((risk) => (risk === code ? yes : accepted.includes(risk))) });
  const risk = (code) => html`
    <${Check} key=${code} name=${code} checked=${accepted.includes(code)} onChange=${(yes) => accept(code, yes)}>
      Accept <code>${code}</code>
    <//>`;
  return html`
    <fieldset disabled=${disabled}>
      <div class="filters">${[...options, ...named].map(option)}${met.map(risk)}</div>
      <details>
        <summary>More options</summary>
        <div class="filters">${optional.filter((name) => !named.includes(name)).map(option)}</div>
        <div class="risks">${risks.filter((code) => !met.includes(code)).map(risk)}</div>
      </details>
    </fieldset>`;
}
