// The token lasts as long as the tab, and goes to this origin only.
const TOKEN = 'calve.token';

export const setToken = (token) => sessionStorage.setItem(TOKEN, token);
export const hasToken = () => Boolean(sessionStorage.getItem(TOKEN));

/** Calls a route. A failure is an Error with the problem's detail, and its status. */
export async function call(method, path, body, headers = {}) {
  let response;
  try {
    response = await fetch(`api/v1/${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        ...(body && { 'Content-Type': 'application/json' }),
        ...(hasToken() && { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` }),
        ...headers,
      },
    });
  } catch {
    throw new Error('The service does not answer.');
  }
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const detail = answer?.detail ?? `The service answered with status ${response.status}.`;
  throw Object.assign(new Error(detail), { status: response.status });
}

export const get = (path) => call('GET', path);
