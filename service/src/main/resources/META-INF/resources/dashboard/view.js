// Preact and htm, which index.html loads. A value in a template is only ever text, never markup.
const { preact, preactHooks, htm } = globalThis;

export const html = htm.bind(preact.h);
export const { render } = preact;
export const { useEffect, useLayoutEffect, useRef, useState } = preactHooks;

/** What every page knows: `operator`, the `overview`, and `attempt`, which reports a failure. */
export const Session = preact.createContext(null);
export const useSession = () => preactHooks.useContext(Session);
