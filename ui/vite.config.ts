import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";

/**
 * The page loads in steps, each with all that it imports and that no earlier one has. A key that is typed meanwhile
 * waits for one step's code at most. Without these, each module that a step shares would be a request of its own.
 */
const STEPS = {
  text: /shell[\\/]firstText\.ts$/,
  react: /node_modules[\\/]react-dom[\\/]client/,
  controls: /node_modules[\\/](@radix-ui|@tanstack|react-resizable-panels|cmdk)[\\/]/,
  window: /shell[\\/]window\.tsx$/,
};

/** Every font would be shipped twice, for browsers that cannot run this page anyway. */
const withoutOlderFonts: Plugin = {
  name: "without-older-fonts",
  enforce: "pre",
  transform: {
    filter: { id: /@fontsource.*\.css$/ },
    handler: (text) => text.replace(/, url\([^)]*\.woff\) format\('woff'\)/g, ""),
  },
};

export default defineConfig({
  plugins: [react(), withoutOlderFonts],
  build: {
    target: ["safari16", "chrome110"],
    // The content security policy takes fonts from files only.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: {
      output: {
        // With one character beyond Latin-1, an engine holds and reads the whole script at two bytes a character.
        minify: { codegen: { asciiOnly: true } },
        codeSplitting: {
          groups: [
            { name: "start", tags: ["$initial"], priority: 10 },
            ...Object.entries(STEPS).map(([name, test], index) => ({ name, test, priority: 9 - index })),
          ],
        },
      },
    },
  },
  test: { environment: "happy-dom", include: ["src/**/*.test.{ts,tsx}"] },
});
