import { z } from 'zod';

/** The `[lean]` table. */
export const leanSettings = z.strictObject({
  /** A Lake project whose built libraries and packages may be imported. */
  project: z.string().min(1).optional(),
  /** Whether each frozen statement is formalized without being asked. */
  formalize: z.boolean().default(false),
  /** Attempts at one statement or lemma. */
  tries: z.int().min(1).max(1000).default(6),
  /** The limit on each run of Lean. */
  seconds: z.number().positive().max(86_400).default(120),
  memory_mb: z.int().min(1024).max(4_194_304).default(8192),
});

export type LeanSettings = z.infer<typeof leanSettings>;
