// Signs in, routes by the URL's fragment, and keeps the overview that every page shares.
import { useApi } from './api.js';
import { ago } from './format.js';
import { Banners, Header } from './header.js';
import { JobsPage } from './jobs.js';
import { OverviewPage } from './overview.js';
import { RequestPage } from './request.js';
import { AuditPage, RequestsPage } from './requests.js';
import { SignIn } from './sign-in.js';
import { TablePage } from './table.js';
import { TablesPage } from './tables.js';
import { html, render, Session, useLayoutEffect, useRef, useState } from './view.js';
import { Failure } from './widgets.js';

/** Each section's title, its page, and the page of one of its items. */
const SECTIONS = new Map([
  ['', ['Overview', OverviewPage]],
  ['tables', ['Tables', TablesPage, TablePage]],
  ['requests', ['Requests', RequestsPage, RequestPage]],
  ['jobs', ['Jobs', JobsPage]],
  ['audit', ['Audit trail', AuditPage]],
]);

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

let visits = 0;

function currentRoute() {
  const [path, ...search] = location.hash.slice(1).split('?');
  const [, section = '', name = ''] = path.split('/');
  return {
    visit: visits++,
    section: SECTIONS.has(section) ? section : '',
    name: decoded(name),
    query: Object.fromEntries(new URLSearchParams(search.join('?'))),
  };
}

function Dashboard({ caller, overview }) {
  const [route, setRoute] = useState(currentRoute);
  const [trouble, setTrouble] = useState(null);
  const main = useRef();
  const [title, List, Item] = SECTIONS.get(route.section);
  const Page = (route.name && Item) || List;

  useLayoutEffect(() => {
    addEventListener('hashchange', () => setRoute(currentRoute()));
    addEventListener('keydown', (event) => {
      if (event.key !== '/' || event.target.closest('input, select, dialog')) return;
      event.preventDefault();
      const search = document.getElementById('search');
      if (search) return search.focus();
      history.pushState(null, '', '#/tables');
      setRoute({ ...currentRoute(), searching: true });
    });
  }, []);
  useLayoutEffect(() => {
    document.title = `${Page === TablePage ? route.name : title} · calve`;
    setTrouble(null);
    if (route.visit === 0) return;
    (route.searching ? document.getElementById('search') : main.current).focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [route]);

  const session = {
    operator: caller.role === 'operator',
    overview: overview.data,
    attempt: (action) => action().then(() => setTrouble(null), (error) => setTrouble(error.message)),
  };
  const outage = overview.error && `${overview.error.message} What you see is from ${ago(overview.at)}.`;
  // The keys end a page's state, and with it any dialog, when the address changes.
  return html`
    <${Session.Provider} value=${session}>
      <button class="skip" onClick=${() => main.current.focus()}>Skip to the content</button>
      <${Header} key=${route.visit} section=${route.section} caller=${caller} />
      <${Banners} troubles=${[outage, trouble]} />
      <main ref=${main} tabindex="-1"><${Page} key=${route.visit} name=${route.name} query=${route.query} /></main>
    <//>`;
}

function App() {
  const overview = useApi('overview');
  const me = useApi(overview.data && 'me', { every: 60000 });
  const error = overview.error ?? me.error;
  if ([401, 403].includes(error?.status)) return html`<${SignIn} error=${error} />`;
  if (!me.data) return html`<main><${Failure} error=${error} /></main>`;
  return html`<${Dashboard} caller=${me.data} overview=${overview} />`;
}

render(html`<${App} />`, document.getElementById('app'));
