import { hasToken, setToken } from './api.js';
import { html, useEffect, useLayoutEffect, useRef, useState } from './view.js';
import { Field } from './widgets.js';

export function SignIn({ error }) {
  const token = useRef();
  const [ways, setWays] = useState({});
  useLayoutEffect(() => token.current.focus(), []);
  useEffect(() => {
    fetch('sign-in/ways').then((response) => response.json()).then(setWays, () => {});
  }, []);
  const complaint = error.status === 403 ? error.message : hasToken() && 'The token was not accepted.';
  function submit(event) {
    event.preventDefault();
    setToken(token.current.value.trim());
    location.reload();
  }
  return html`
    <main>
      <form class="card sign-in" onSubmit=${submit}>
        <h1>Sign in</h1>
        ${complaint && html`<p class="error" role="alert">${complaint}</p>`}
        ${ways.provider && html`<a href="sign-in" onClick=${() => setToken('')}>Sign in with your identity provider</a>`}
        <${Field} label="Token"><input ref=${token} type="password" autocomplete="off" required pattern=" *[!-~]+ *" /><//>
        <button class="main">Sign in</button>
      </form>
    </main>`;
}
