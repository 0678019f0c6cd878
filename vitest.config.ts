import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    globalSetup: ['test/support/prepare-run.ts'],
    setupFiles: ['test/support/clean-environment.ts'],
    // Many tests wait for another program, which leaves a core free.
    maxWorkers: availableParallelism() + 2,
    // A worker loads the source once for all its files. The setup file gives each a clean environment.
    isolate: false,
    // Tests drive real processes on shared runners. The report names each test that needed its second try.
    retry: process.env.CI ? 1 : 0,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
