import { useEffect, useState } from './view.js';

// The token lasts as long as the tab, and goes to this origin only.
const TOKEN = 'calve.token';

export const setToken = (token) => sessionStorage.setItem(TOKEN, token);
export const hasToken = () => Boolean(sessionStorage.getItem(TOKEN));

/** Has everything that is polled fetched again now. */
export const reload = () => dispatchEvent(new Event('reload'));

/** Calls a route. A failure is an Error with the problem's detail, and its status. */
export async function call(method, path, body) {
  let response;
  try {
    response = await fetch(`api/v1/${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        ...(body && { 'Content-Type': 'application/json' }),
        ...(hasToken() && { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` }),
      },
    });
  } catch {
    throw new Error('The service does not answer.');
  }
  const answer = await response.json().catch(() => null);
  if (method !== 'GET') reload();
  if (response.ok) return answer;
  const detail = answer?.detail ?? `The service answered with status ${response.status}.`;
  throw Object.assign(new Error(detail), { status: response.status });
}

export const get = (path) => call('GET', path);

/**
 * A route's latest `data`, and the `error` of the last call. It is fetched every few seconds while
 * the tab is visible; with `every: 0`, only when the path or the `version` changes.
 */
export function useApi(path, { every = 2000, version } = {}) {
  const [state, setState] = useState({});
  useEffect(() => {
    if (!path) return;
    let timer;
    let latest = 0;
    async function load() {
      clearTimeout(timer);
      const mine = ++latest;
      const answer = await get(path).then((data) => ({ data, at: Date.now() }), (error) => ({ error }));
      if (mine !== latest) return;
      setState((last) => ({ ...(last.path === path && last), path, error: null, ...answer }));
      // Asking again would change nothing, and a refusal is audited each time.
      if (every && ![400, 401, 403].includes(answer.error?.status)) timer = setTimeout(poll, every);
    }
    function poll() {
      if (document.hidden) timer = setTimeout(poll, 500);
      else load();
    }
    if (every) addEventListener('reload', load);
    load();
    return () => {
      latest++;
      clearTimeout(timer);
      removeEventListener('reload', load);
    };
  }, [path, every, version]);
  return { ...state, current: state.path === path };
}
