const STEP = 'step-';

function address(): string {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    // An address that was cut short in an e-mail names nothing.
    return '';
  }
}

export function addressedStep(): string | undefined {
  return address().startsWith(STEP) ? address().slice(STEP.length) : undefined;
}

/** A new entry in the browser's history, so that Back returns to the place before. */
export function recordStep(id: string): void {
  if (addressedStep() !== id) history.pushState(null, '', `#${STEP}${encodeURIComponent(id)}`);
}

/** Opens whatever hides the part that the address names, and gives that part. */
function reveal(): Element | null {
  const target = document.getElementById(address());
  for (let fold = target?.closest('details'); fold; fold = fold.parentElement?.closest('details')) fold.open = true;
  return target;
}

export function followAddresses(): void {
  reveal()?.scrollIntoView();
  window.addEventListener('hashchange', reveal);
  // What the reader opens becomes the address, so that a reload or a copied link comes back to it.
  document.addEventListener('click', ({ target }) => {
    if ((target as Element).closest('a')) return;
    const fold = (target as Element).closest('summary')?.parentElement as HTMLDetailsElement | undefined;
    if (fold?.id && !fold.open) history.replaceState(null, '', `#${encodeURIComponent(fold.id)}`);
  });
}
