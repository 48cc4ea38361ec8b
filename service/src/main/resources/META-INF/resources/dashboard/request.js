import { ActionDialog } from './action-dialog.js';
import { ACTIONS, labelOf } from './actions.js';
import { call, useApi } from './api.js';
import { count, link, number, time } from './format.js';
import { flagsOf, valuesOf } from './options.js';
import {
  confirmable, confirmLabel, OneResult, RequestProgress, ResultGrid, STATES, stateLabel, unfinished,
} from './results.js';
import { html, useSession, useState } from './view.js';
import { Badge, Failure, Pager, TableLink } from './widgets.js';

export function RequestPage({ name: id, query }) {
  const { operator, attempt } = useSession();
  const page = `requests/${encodeURIComponent(id)}`;
  const { data: view, error } = useApi(`${page}?${new URLSearchParams(query)}`, { every: 1000 });
  const [changing, setChanging] = useState(false);
  if (!view) return html`<h1>Request</h1><${Failure} error=${error} />`;

  const { request, counts } = view;
  const single = view.total === 1 && view.jobs.length === 1;
  const undone = unfinished(view) ? 0 : view.total - counts.done;
  const follow = (verb) => attempt(async () => {
    location.hash = `#/requests/${(await call('POST', `${page}/${verb}`)).id}`;
  });
  const flags = flagsOf(request);
  return html`
    <div class="row heading">
      <h1>
        ${labelOf(request.action, request.dryRun)}${' '}
        ${single ? html`<${TableLink} name=${view.jobs[0].table} />` : count(view.total, 'table')}
      </h1>
      ${(unfinished(view) || !request.dryRun) && html`<${Badge} kind=${view.state}>${stateLabel(view.state)}<//>`}
      ${operator && html`
        <div class="controls">
          ${unfinished(view) && html`<button onClick=${() => attempt(() => call('DELETE', page))}>Cancel the request</button>`}
          ${undone > 0 && html`<button onClick=${() => follow('retry')}>Retry ${count(undone, 'table')}</button>`}
          ${undone > 0 && ACTIONS[request.action] && html`<button onClick=${() => setChanging(true)}>Change the options</button>`}
          ${confirmable(view) && html`<button class="main" onClick=${() => follow('confirm')}>${confirmLabel(view)}</button>`}
        </div>`}
    </div>
    <p class="lede">
      Asked by ${view.requestedBy}, ${time(view.createdAt)}${flags && html`, with <code>${flags}</code>`}.
      ${request.dryRun && ' A plan changes nothing.'}
      ${confirmable(view) && html` <span class="error">${ACTIONS[request.action]?.warning}</span>`}
    </p>
    <${Failure} error=${error} />
    <section class="card">
      ${single ? html`<${OneResult} view=${view} />` : html`
        <${RequestProgress} view=${view} />
        <ul class="legend">
          <li><a href=${link(page)} aria-current=${!query.state}>all <b>${number(view.total)}</b></a></li>
          ${STATES.filter((state) => counts[state]).map((state) => html`
            <li key=${state}>
              <a href=${link(page, { state })} aria-current=${query.state === state}>
                <i class=${state} />${stateLabel(state, request.dryRun)} <b>${number(counts[state])}</b>
              </a>
            </li>`)}
        </ul>
        <${ResultGrid} view=${view} />
        <${Pager} page=${page} query=${query} next=${view.next} />`}
    </section>
    ${changing && html`
      <${ActionDialog} action=${request.action} tables=${[request.table ?? [], request.tables ?? []].flat()} total=${view.total}
        findings=${view.tables.flatMap((result) => result.findings)} initial=${valuesOf(request)} onClose=${() => setChanging(false)} />`}`;
}
