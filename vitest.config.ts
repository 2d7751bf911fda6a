import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    // Quern keeps no module-level state, so test files can share warm workers.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
