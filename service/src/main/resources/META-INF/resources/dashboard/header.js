import { call, hasToken, setToken } from './api.js';
import { ago, count, link, number, time } from './format.js';
import { html, useSession, useState } from './view.js';
import { Dialog, Failure, Field, joined, TableLink } from './widgets.js';

function PauseDialog({ onClose }) {
  const [reason, setReason] = useState('');
  const [failure, setFailure] = useState(null);
  const submit = (close) => call('POST', 'pause', { reason: reason.trim() || null }).then(close, setFailure);
  return html`
    <${Dialog} title="Pause the service" onClose=${onClose} onSubmit=${submit} buttons=${html`<button class="main">Pause</button>`}>
      <p class="summary">No new job starts, on any replica, until someone resumes. Running jobs finish.</p>
      <${Field} label="Reason, for everyone to see">
        <input name="reason" maxlength="1000" value=${reason} onInput=${(event) => setReason(event.target.value)} />
      <//>
      <${Failure} error=${failure} />
    <//>`;
}

function signOut() {
  setToken('');
  location.reload();
}

export function Header({ section, caller }) {
  const { operator, overview, attempt } = useSession();
  const [pausing, setPausing] = useState(false);
  const { paused } = overview.pause;
  const pages = [['', 'Overview'], ['tables', 'Tables'], ['requests', 'Requests'], ...(operator ? [['audit', 'Audit']] : [])];
  return html`
    <header>
      <a class="brand" href="#/"><img src="dashboard/logo.svg" alt="" width="26" height="26" />calve</a>
      <span class="catalog name">${overview.catalog}</span>
      <nav aria-label="Pages">
        ${pages.map(([page, label]) => html`<a href=${link(page)} aria-current=${page === section ? 'page' : null}>${label}</a>`)}
      </nav>
      <div class="controls">
        <small class="name">${caller.name}, ${caller.role}</small>
        ${operator && html`
          <button onClick=${() => (paused ? attempt(() => call('POST', 'resume')) : setPausing(true))}>${paused ? 'Resume' : 'Pause'}</button>`}
        ${hasToken() && html`<button class="quiet" onClick=${signOut}>Sign out</button>`}
      </div>
      ${pausing && html`<${PauseDialog} onClose=${() => setPausing(false)} />`}
    </header>`;
}

/** `troubles` are the page's own messages. */
export function Banners({ troubles }) {
  const { catalogHealth, pause, policyError, alarms, alarmed, waiting, unpublished } = useSession().overview;
  const banners = [
    ...troubles.map((trouble) => trouble && ['blocker', trouble]),
    catalogHealth.error && ['blocker',
      `The catalog last answered ${ago(catalogHealth.answeredAt)}, so what you see may be outdated. ${catalogHealth.error}`],
    pause.paused && ['warning', html`
      Paused by ${pause.by} since ${time(pause.since)}${pause.reason ? html`: <q>${pause.reason}</q>` : ''}. No new work starts.
      ${waiting > 0 && html` <a href=${link('jobs', { state: 'queued' })}>${count(waiting, 'job')} will start on resuming.</a>`}`],
    policyError && ['blocker', `The policy file is invalid, so the last good one is in force. ${policyError}`],
    alarms > 0 && ['blocker', html`
      Something has gone wrong since the cut-over with ${joined(alarmed.map((name) => html`<${TableLink} name=${name} />`))}
      ${alarms > alarmed.length && html` and <a href=${link('tables', { alarm: true })}>${number(alarms - alarmed.length)} more</a>`}.`],
    unpublished > 1000 && ['warning', 'Status records are waiting for Kafka.'],
  ];
  return html`
    <div id="banners" role="status">${banners.filter(Boolean).map(([kind, text]) => html`<p class="banner ${kind}">${text}</p>`)}</div>`;
}
