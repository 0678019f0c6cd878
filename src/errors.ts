/** The user's input cannot be used. The message is one line that names the cause and the way out; the exit status is 2. */
export class BadInput extends Error {}

/** Nothing can be done until the person acts. The message says how; the exit status is 3. */
export class Waiting extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}
