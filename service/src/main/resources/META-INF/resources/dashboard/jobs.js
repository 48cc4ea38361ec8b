import { labelOf } from './actions.js';
import { call, useApi } from './api.js';
import { number, span } from './format.js';
import { html, useSession } from './view.js';
import { Empty, Failure, Pager, TableLink } from './widgets.js';

/** A job's step, its progress and its time left. */
export function JobProgress({ job }) {
  const { paused } = useSession().overview.pause;
  const retry = job.error && ` The last attempt failed: ${job.error}`;
  if (job.state === 'queued') {
    return html`<small>${paused ? 'Waits until the service is resumed.' : 'Waits for its turn.'}${retry}</small>`;
  }
  const { step = 'starting', done = 0, total = 0 } = job.progress ?? {};
  return html`
    <div class="progress">
      <progress key=${total > 0} aria-label=${step} ...${total > 0 && { value: done, max: total }} />
      <small>
        ${step}${total > 0 && `, ${number(done)} of ${number(total)}`}
        ${job.secondsLeft != null && `, about ${span(job.secondsLeft)} left`}.${retry}
      </small>
    </div>`;
}

/** The policy would only queue its waiting job again, so that has no button. */
export function CancelJob({ job }) {
  const { operator, attempt } = useSession();
  return operator && (job.state === 'running' || (job.state === 'queued' && job.request)) && html`
    <button class="quiet" type="button" aria-label="Cancel the job on ${job.table}"
      onClick=${() => attempt(() => call('DELETE', `jobs/${job.id}`))}>Cancel</button>`;
}

export const JobList = ({ jobs }) => html`
  <ul class="jobs">
    ${jobs.map((job) => html`
      <li key=${job.id}>
        <div class="row">
          <span class="grow">
            ${labelOf(job.action, job.dryRun)} <${TableLink} name=${job.table} />${' '}
            <small>${job.request ? html`<a href="#/requests/${job.request}">by request</a>` : 'by the policy'}</small>
          </span>
          <${CancelJob} job=${job} />
        </div>
        <${JobProgress} job=${job} />
      </li>`)}
  </ul>`;

export function JobsPage({ query }) {
  const { data, error } = useApi(`jobs?${new URLSearchParams(query)}`);
  return html`
    <h1>${query.state === 'queued' ? 'Waiting jobs' : 'Jobs'}</h1>
    <section class="card">
      <${Failure} error=${error} />
      ${data && (data.jobs.length ? html`<${JobList} jobs=${data.jobs} />` : html`<${Empty}>No job waits.<//>`)}
      <${Pager} page="jobs" query=${query} next=${data?.next} />
    </section>`;
}
