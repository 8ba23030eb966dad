import type { ISearchOptions } from "@xterm/addon-search";
import type { ITheme } from "@xterm/xterm";

export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function screenTheme(): ITheme {
  const dark = document.documentElement.dataset.theme !== "light";
  const [red, green, yellow, blue] = ["removed", "added", "ansi-yellow", "info"].map(token);
  const [magenta, cyan] = ["syntax-keyword", "syntax-type"].map(token);
  return {
    background: token("surface"),
    foreground: token("text"),
    cursor: token("text"),
    cursorAccent: token("surface"),
    selectionBackground: token("selection"),
    selectionInactiveBackground: token("selection"),
    scrollbarSliderBackground: token("line-strong"),
    scrollbarSliderHoverBackground: token("line-strong"),
    scrollbarSliderActiveBackground: token("muted"),
    black: token(dark ? "line" : "text"),
    white: token(dark ? "text" : "line"),
    brightBlack: token("muted"),
    brightWhite: token("knob"),
    ...{ red, green, yellow, blue, magenta, cyan },
    ...{ brightRed: red, brightGreen: green, brightYellow: yellow },
    ...{ brightBlue: blue, brightMagenta: magenta, brightCyan: cyan },
  };
}

export function matchColours(): ISearchOptions["decorations"] {
  const [match, accent] = [token("ansi-match"), token("accent")];
  return {
    matchBackground: match,
    matchOverviewRuler: match,
    activeMatchBackground: match,
    activeMatchBorder: accent,
    activeMatchColorOverviewRuler: accent,
  };
}

/** Returns the function that ends the subscription. */
export function onThemeChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => observer.disconnect();
}
