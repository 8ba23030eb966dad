import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

/** Every start waits for all of these, so they come in one request. */
const EDITOR_LIBRARIES =
  /node_modules[\\/](@codemirror[\\/](autocomplete|commands|language|merge|search|state|view)|@lezer[\\/](common|highlight))[\\/]/;

export default defineConfig({
  plugins: [react()],
  build: {
    target: ["safari16", "chrome110"],
    // The content security policy takes fonts from files only.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            // Otherwise each module that the entry shares with a later chunk is a request of its own.
            { name: "shell", tags: ["$initial"] },
            { name: "codemirror", test: EDITOR_LIBRARIES },
          ],
        },
      },
    },
  },
  test: { environment: "happy-dom", include: ["src/**/*.test.{ts,tsx}"] },
});
