import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // The content security policy takes fonts from files only.
  build: { target: ["safari16", "chrome110"], assetsInlineLimit: 0, reportCompressedSize: false },
  test: { environment: "happy-dom", include: ["src/**/*.test.{ts,tsx}"] },
});
