import { call } from './api.js';
import { ago, count } from './format.js';
import { html, useSession } from './view.js';

/** How old the list of tables is, and a way to have it read again. */
export function Sweep() {
  const { overview: { lastSweep, looks }, operator, attempt } = useSession();
  return html`
    <div class="controls">
      <small>
        ${lastSweep ? `Catalog listed ${ago(lastSweep)}` : 'The catalog has not been listed yet'}
        ${looks.size > 0 && `, ${count(looks.size, 'table')} still to read`}
      </small>
      ${operator && html`<button onClick=${() => attempt(() => call('POST', 'sweep'))}>Refresh</button>`}
    </div>`;
}
