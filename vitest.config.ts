import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    setupFiles: ['test/support/clean-environment.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
