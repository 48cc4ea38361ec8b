// Who asked for what: the list of requests, and the audit trail.
import { labelOf } from './actions.js';
import { useApi } from './api.js';
import { number, time } from './format.js';
import { STATES, stateLabel } from './results.js';
import { html, useSession } from './view.js';
import { Badge, Empty, Failure, Grid, joined, Pager, TableLink } from './widgets.js';

export const RequestLink = ({ request: { id, action, dryRun } }) =>
  html`<a href="#/requests/${id}">${labelOf(action, dryRun)}</a>`;

const RequestTables = ({ request: { tables, total } }) => html`
  ${joined(tables.map((name) => html`<${TableLink} name=${name} />`))}
  ${total > tables.length && ` and ${number(total - tables.length)} more`}`;

export const Outcome = ({ request: { counts, total, dryRun, cause } }) => html`
  ${STATES.filter((state) => counts[state]).map((state) => html`
    <${Badge} kind=${state}>${total > 1 && `${number(counts[state])} `}${stateLabel(state, dryRun)}<//>`)}
  ${cause && html`<p class="remedy">${cause}</p>`}`;

const HEADINGS = ['When', 'Who', 'What', 'Tables', 'Outcome'];

const cells = (request) => [
  html`<${RequestLink} request=${request} />`,
  html`<${RequestTables} request=${request} />`,
  html`<${Outcome} request=${request} />`,
];

const List = ({ title, page, query, answer: { data, error }, rows }) => html`
  <h1>${title}</h1>
  <section class="card log">
    <${Failure} error=${error} />
    ${data && (rows.length ? html`<${Grid} headings=${HEADINGS} rows=${rows} />` : html`<${Empty}>Nobody has asked for anything.<//>`)}
    <${Pager} page=${page} query=${query} next=${data?.next} />
  </section>`;

export function RequestsPage({ query }) {
  const answer = useApi(`requests?limit=50&${new URLSearchParams(query)}`);
  const rows = answer.data?.requests.map((request) => [request.id, time(request.createdAt), request.requestedBy, ...cells(request)]);
  return html`<${List} title="Requests" page="requests" query=${query} answer=${answer} rows=${rows} />`;
}

const CALLS = {
  pause: 'Paused the service',
  resume: 'Resumed the service',
  sweep: 'Refreshed the tables',
  cancel: 'Cancelled',
  refused: 'Was refused, as a viewer',
};

function describe({ action, detail, request }) {
  if (!request) return [html`${CALLS[action] ?? labelOf(action)}<p class="remedy">${detail}</p>`, null, null];
  const [what, ...rest] = cells(request);
  return [action === 'cancel' ? html`Cancelled: ${what}` : what, ...rest];
}

export function AuditPage({ query }) {
  const { operator } = useSession();
  const answer = useApi(operator && `audit?limit=50&${new URLSearchParams(query)}`);
  if (!operator) return html`<h1>Audit trail</h1><p class="card">Only an operator can read the audit trail.</p>`;
  const rows = answer.data?.entries.map((entry) => [entry.id, time(entry.at), entry.caller, ...describe(entry)]);
  return html`<${List} title="Audit trail" page="audit" query=${query} answer=${answer} rows=${rows} />`;
}
