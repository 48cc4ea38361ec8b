import { hasToken, setToken } from './api.js';
import { field, h } from './dom.js';

export async function signInForm(error) {
  const ways = await fetch('sign-in/ways').then((response) => response.json()).catch(() => ({}));
  const token = h('input', { id: 'token', type: 'password', autocomplete: 'off', required: true, pattern: '\\s*[!-~]+\\s*' });
  const complaint = error.status === 403 ? error.message : hasToken() && 'The token was not accepted.';
  const submit = (event) => {
    event.preventDefault();
    setToken(token.value.trim());
    location.reload();
  };
  return h('form', { class: 'card sign-in', onsubmit: submit },
    h('h1', null, 'Sign in'),
    complaint && h('p', { class: 'error', role: 'alert' }, complaint),
    ways.provider && h('a', { href: 'sign-in', onclick: () => setToken('') }, 'Sign in with your identity provider'),
    field('Token', token),
    h('button', { class: 'main' }, 'Sign in'));
}
