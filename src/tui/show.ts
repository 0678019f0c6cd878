import type { Display } from './display.ts';

/**
 * Ink's layout engine reads its own code through `fetch` if there is one, which makes Node load its whole HTTP
 * client: a tenth of the time to the first frame. Without `fetch` it decodes the same bytes directly.
 */
async function loadApp(): Promise<typeof import('./app.tsx')> {
  const fetchProperty = Object.getOwnPropertyDescriptor(globalThis, 'fetch');
  Reflect.deleteProperty(globalThis, 'fetch');
  try {
    return await import('./app.tsx');
  } finally {
    if (fetchProperty) Object.defineProperty(globalThis, 'fetch', fetchProperty);
  }
}

/** Gives the terminal to a display until it exits or the terminal goes away. */
export async function show(display: Display): Promise<void> {
  await (await loadApp()).run(display);
}
