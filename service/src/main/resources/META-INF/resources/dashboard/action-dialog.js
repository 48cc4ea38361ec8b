// Options, then the plan, then its confirmation. What runs is the stored plan's own request.
import { ACTIONS } from './actions.js';
import { call, useApi } from './api.js';
import { count } from './format.js';
import { bodyOf, Options } from './options.js';
import { confirmable, confirmLabel, OneResult, RequestProgress, ResultGrid, subject, unfinished } from './results.js';
import { html, useState } from './view.js';
import { Dialog, Failure } from './widgets.js';

/** `tables` are names or globs, of `total` tables. `findings` are those known beforehand. */
export function ActionDialog({ action, tables, total = tables.length, findings = [], initial = {}, onClose }) {
  const { label, reads, warning } = ACTIONS[action];
  const [values, setValues] = useState(initial);
  const [sent, setSent] = useState(null);
  const [edited, setEdited] = useState(false);
  const [sending, setSending] = useState(false);
  const [failure, setFailure] = useState(null);
  const polled = useApi(sent && `requests/${sent.id}`, { every: 700 });
  const view = polled.current && polled.data ? polled.data : sent;
  const refused = useApi(
    view?.total > 1 && view.counts.blocked + view.counts.failed > 0 && `requests/${view.id}?state=blocked,failed`,
    { every: 0, version: view?.finished });

  const busy = sending || Boolean(view && unfinished(view));
  const confirms = view && !edited && confirmable(view);
  const over = view && !view.request.dryRun && !reads && view.state === 'done';
  const leftOut = confirms ? view.total - view.counts.done : 0;
  const known = [...findings, ...[view, refused.data].flatMap((page) => page?.tables ?? []).flatMap((result) => result.findings)];

  async function submit() {
    setSending(true);
    setFailure(null);
    try {
      const next = confirms
        ? await call('POST', `requests/${view.id}/confirm`)
        : await call('POST', 'requests', { tables, action, dryRun: !reads, ...bodyOf(values) });
      if (total > 1 && !next.request.dryRun) location.hash = `#/requests/${next.id}`;
      setSent(next);
      setEdited(false);
    } catch (error) {
      setFailure(error);
    }
    setSending(false);
  }

  function edit(next) {
    setValues(next);
    setEdited(true);
  }

  const go = confirms ? confirmLabel(view) : reads ? label : 'Show the plan';
  return html`
    <${Dialog} title="${label} ${subject(tables, total)}" onClose=${onClose} onSubmit=${submit}
      buttons=${!over && html`<button class="main" disabled=${busy}>${go}</button>`}>
      ${!over && html`<${Options} action=${action} single=${total === 1} findings=${known} values=${values} onChange=${edit} disabled=${busy} />`}
      <${Failure} error=${failure ?? polled.error} />
      ${view && html`
        <div class="output ${edited ? 'outdated' : ''}" aria-live="polite">
          <div class="row">
            <h3 class="grow">${view.request.dryRun ? 'The plan' : 'The result'}${edited && ', with the earlier options'}</h3>
            <a href="#/requests/${view.id}">Open the request</a>
          </div>
          ${view.total === 1
            ? html`<${OneResult} view=${view} />`
            : html`<${RequestProgress} view=${view} /><${ResultGrid} view=${view.next && refused.current && refused.data ? refused.data : view} />`}
          ${view.next && html`<small>The request's page lists the other tables.</small>`}
        </div>`}
      ${leftOut > 0 && html`<p class="note">${count(leftOut, 'table')} will be left out.</p>`}
      ${confirms && warning && html`<p class="note error">${warning}</p>`}
    <//>`;
}

/** The buttons of some actions. `onChoose` gets the action. */
export const ActionButtons = ({ actions, onChoose }) => actions.map((action) => html`
  <button key=${action} type="button" class=${ACTIONS[action].main ? 'main' : null} onClick=${() => onChoose(action)}>
    ${ACTIONS[action].label}
  </button>`);
