let opener: ((url: string) => void) | null = null;

/** The shell says how the Browser panel is shown. Returns the function that takes that back. */
export function registerPageOpener(open: (url: string) => void): () => void {
  opener = open;
  return () => {
    if (opener === open) opener = null;
  };
}

export function openInBrowserPanel(url: string): void {
  opener?.(url);
}
