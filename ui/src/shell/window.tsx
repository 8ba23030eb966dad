import { startTransition } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { followKeys } from "./keymap";
import { boundStyleCache } from "./styleCache";

export function drawWindow(): void {
  followKeys();
  boundStyleCache();
  const root = document.getElementById("root");
  // React then works in slices, between which a key reaches the first text.
  if (root) startTransition(() => createRoot(root).render(<App />));
}
