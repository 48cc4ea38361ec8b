export const PHASES = [
  'finalized', 'converted', 'evolving', 'iceberg', 'shadowing', 'converting', 'queued',
  'blocked', 'failed', 'rolled-back', 'hive',
];

export const READINESS = {
  iceberg: 'on Iceberg',
  ready: 'ready',
  rewrite: 'needs a rewrite',
  blocked: 'blocked',
  'not-assessed': 'not assessed',
  view: 'view',
  snapshot: 'snapshot',
  mirror: 'mirror',
};

export const number = (value) => value.toLocaleString('en-US');

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export const percent = (part, whole) => `${whole ? Math.floor((100 * part) / whole) : 0}%`;

export function bytes(value) {
  const power = value < 1024 ? 0 : Math.floor(Math.log2(value) / 10);
  const unit = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'][power];
  return `${Number((value / 1024 ** power).toFixed(1))} ${unit}`;
}

export function span(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds >= 172800) return `${Math.round(seconds / 86400)} days`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

export const time = (instant) =>
  new Date(instant).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const ago = (instant) => `${span(Math.max(0, Date.now() - new Date(instant)) / 1000)} ago`;

export const blocks = (finding) => finding.severity === 'blocker';

/** A refusal's cause, or else what was done. */
export const headline = (status) => status.findings.find(blocks)?.message ?? status.summary;

/** A page's address. Parameters without a value are left out. */
export function link(page, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#/${page}${query.size ? `?${query}` : ''}`;
}
