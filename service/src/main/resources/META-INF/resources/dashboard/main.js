// Routes by the URL's fragment, and refreshes the open page every two seconds.
import { call, get, hasToken, setToken } from './api.js';
import { auditPage } from './audit.js';
import { h, show, update } from './dom.js';
import { count, time } from './format.js';
import { overviewPage } from './overview.js';
import { signInForm } from './sign-in.js';
import { tablePage } from './table.js';
import { tablesPage } from './tables.js';

const part = (id) => document.getElementById(id);
let caller;
let page;
let overview;
let trouble;
let timer;

const app = {
  get operator() {
    return caller?.role === 'operator';
  },
  /** Does something for the user, and shows why if it fails. */
  async attempt(action) {
    try {
      await action();
    } catch (error) {
      trouble = error.message;
      drawBanners();
    }
  },
};

function drawBanners() {
  const { pause, policyError, alarms, unpublished } = overview ?? {};
  const banners = [
    trouble && ['blocker', trouble],
    pause?.paused && ['warning', `Paused by ${pause.by} since ${time(pause.since)}: no new work starts. ${pause.reason ?? ''}`],
    policyError && ['blocker', `The policy file is invalid, so the last good one is in force. ${policyError}`],
    alarms > 0 && ['blocker', `Something has gone wrong with ${count(alarms, 'table')} since the cut-over. See the findings.`],
    unpublished > 1000 && ['warning', 'Status records are waiting for Kafka.'],
  ];
  update(part('banners'), banners.filter(Boolean), (list) =>
    list.map(([kind, text]) => h('p', { class: `banner ${kind}` }, text)));
}

function drawControls() {
  part('catalog').textContent = overview.catalog;
  const toggle = (paused) => app.attempt(() => call('POST', paused ? 'resume' : 'pause', {}).then(refresh));
  const signOut = () => {
    setToken('');
    location.reload();
  };
  update(part('controls'), overview.pause.paused, (paused) => [
    h('small', null, `${caller.name}, ${caller.role}`),
    app.operator && h('button', { id: 'pause', onclick: () => toggle(paused) }, paused ? 'Resume' : 'Pause'),
    hasToken() && h('button', { class: 'quiet', onclick: signOut }, 'Sign out'),
  ]);
}

async function refresh() {
  try {
    overview = await get('overview');
    drawControls();
    await page.refresh(overview);
    trouble = null;
  } catch (error) {
    if (error.status === 401) return signIn(error);
    trouble = error.message;
  }
  drawBanners();
  clearTimeout(timer);
  timer = setTimeout(function next() {
    if (document.hidden) timer = setTimeout(next, 500);
    else refresh();
  }, 2000);
}

function route() {
  const [path, search] = location.hash.slice(1).split('?');
  const query = new URLSearchParams(search);
  const [, section = '', name] = path.split('/');
  if (section === 'tables') page = name ? tablePage(app, decodeURIComponent(name)) : tablesPage(app, query);
  else page = section === 'audit' ? auditPage(query) : overviewPage(app);

  const links = [['', 'Overview'], ['tables', 'Tables'], ...(app.operator ? [['audit', 'Audit']] : [])];
  show(part('nav'), links.map(([target, label]) =>
    h('a', { href: `#/${target}`, 'aria-current': target === section && 'page' }, label)));
  document.title = `${page.title} · calve`;
  show(part('page'), page.content);
  refresh();
}

async function signIn(error) {
  clearTimeout(timer);
  show(part('page'), await signInForm(error));
  part('token').focus();
}

function search(event) {
  if (event.key !== '/' || event.target.closest('input, select, dialog')) return;
  event.preventDefault();
  if (!part('search')) {
    history.pushState(null, '', '#/tables');
    route();
  }
  part('search').focus();
}

async function start() {
  try {
    caller = await get('me');
  } catch (error) {
    if (error.status === 401 || error.status === 403) return signIn(error);
    trouble = error.message;
    drawBanners();
    return setTimeout(start, 2000);
  }
  addEventListener('hashchange', () => {
    route();
    part('page').focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  addEventListener('keydown', search);
  route();
}

part('skip').addEventListener('click', () => part('page').focus());
start();
