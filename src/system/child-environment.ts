const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)S?(_|$)|^(ANTHROPIC|OPENAI)_/i;

/** A short value may equal or occur in an innocent one, and is no real key. */
export const SHORTEST_KEY = 8;

/**
 * The environment for any program that Belay starts; give it with `extendEnv: false`. It lacks the variables in
 * `secretNames`, those that repeat their values, and those named like secrets. `passed` lets only the last through.
 */
export function childEnvironment(
  secretNames: readonly string[],
  passed: readonly string[] = [],
  source: NodeJS.ProcessEnv = process.env,
): Record<string, string> {
  const keys = secretNames.map((name) => source[name]?.trim() ?? '').filter((key) => key.length >= SHORTEST_KEY);
  const environment: Record<string, string> = {};
  for (const [name, value] of Object.entries(source)) {
    if (value === undefined || secretNames.includes(name) || keys.some((key) => value.includes(key))) continue;
    if (passed.includes(name) || !SECRET_NAME.test(name)) environment[name] = value;
  }
  return environment;
}

/** Options for execa, for a program of Belay's own choosing: it gets what finds programs and toolchains, and nothing else. */
export function bareEnvironment(): { env: Record<string, string | undefined>; extendEnv: false } {
  const kept = Object.entries(process.env).filter(([name]) =>
    /^(PATH|HOME|LANG|TMPDIR|LD_LIBRARY_PATH|ELAN_\w+)$/.test(name),
  );
  return { env: Object.fromEntries(kept), extendEnv: false };
}
