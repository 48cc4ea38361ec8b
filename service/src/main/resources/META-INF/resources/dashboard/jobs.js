import { call } from './api.js';
import { h, tableLink } from './dom.js';
import { number, span } from './format.js';

/** A job's step, its progress and its time left. */
export function jobProgress(job) {
  const { step = job.state === 'queued' ? 'queued' : 'starting', done = 0, total = 0 } = job.progress ?? {};
  return h('div', { class: 'progress' },
    h('progress', { 'aria-label': step, ...(total > 0 && { value: done, max: total }) }),
    h('small', null,
      step,
      total > 0 && `, ${number(done)} of ${number(total)}`,
      job.secondsLeft != null && `, about ${span(job.secondsLeft)} left`,
      job.error && `. The last attempt failed: ${job.error}`));
}

export function jobList(jobs, app) {
  const cancel = (job) => h('button', {
    id: `cancel-${job.id}`,
    class: 'quiet',
    'aria-label': `Cancel the job on ${job.table}`,
    onclick: () => app.attempt(() => call('DELETE', `jobs/${job.id}`)),
  }, 'Cancel');
  return h('ul', { class: 'jobs' }, jobs.map((job) =>
    h('li', null,
      h('div', { class: 'row' },
        h('span', { class: 'grow' }, tableLink(job.table), ' ',
          h('small', null, `${job.action}, ${job.request ? 'by request' : 'by the policy'}`)),
        app.operator && cancel(job)),
      jobProgress(job))));
}
