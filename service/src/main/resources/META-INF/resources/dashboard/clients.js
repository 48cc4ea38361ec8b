import { ago, time } from './format.js';
import { html } from './view.js';
import { Badge, Card, Empty, Grid, joined, TableLink } from './widgets.js';

const HUES = { yes: 'ready', no: 'blocker', unknown: 'info' };

/** Who is affected. `clients` is absent if the service follows no lineage. */
export const Clients = ({ table: { clients, views, mirror } }) => html`
  <${Card} title="Readers and writers" id="clients">
    ${clients?.length > 0 && html`
      <${Grid} headings=${['Job', 'Role', 'Last seen', 'Ready for Iceberg']} rows=${clients.map((client) => [
        `${client.namespace}/${client.job}/${client.role}`,
        html`<span class="name">${client.job} <small>${client.namespace}</small></span>`,
        client.role,
        html`<span title=${time(client.lastSeen)}>${ago(client.lastSeen)}</span>`,
        html`<${Badge} kind=${HUES[client.ready]}>${client.ready}<//> <small>${client.reason}</small>`,
      ])} />`}
    ${clients?.length === 0 && html`<${Empty}>No job has been seen to read or write it.<//>`}
    ${!clients && html`<${Empty}>To see the jobs that use it, set <code>calve.lineage.topic</code>.<//>`}
    ${views && html`<p class="note">Read by the views ${joined(views.map((name) => html`<${TableLink} name=${name} />`))}.</p>`}
    ${mirror && html`<p class="note">The mirror <${TableLink} name=${mirror.table} /> is ${mirror.behindSince ? 'behind' : 'up to date'}.</p>`}
  <//>`;
