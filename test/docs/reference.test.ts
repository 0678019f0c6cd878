// These pages are generated. After a change, `npx vitest run test/docs/reference -u` writes them again.
import { expect, test } from 'vitest';
import { z } from 'zod';

import { ROLES } from '../../src/agents/roles.ts';
import { buildProgram } from '../../src/cli/program.ts';
import { routeFor } from '../../src/orchestrator/routes.ts';
import { parseSettings, settingsSchema } from '../../src/orchestrator/settings.ts';

const cell = (text) => String(text).replaceAll('|', '\\|');
const table = (...rows) =>
  rows
    .toSpliced(
      1,
      0,
      rows[0].map(() => '---'),
    )
    .map((row) => `| ${row.map(cell).join(' | ')} |`)
    .join('\n');

function commandRow(command) {
  const words = command.registeredArguments.map((argument) => {
    const name = argument.argChoices?.join('|') ?? argument.name().toUpperCase() + (argument.variadic ? '…' : '');
    return argument.required ? name : `[${name}]`;
  });
  const options = command.options
    .filter(({ long, hidden }) => long !== '--json' && !hidden)
    .map(({ flags, description }) => `\`${flags.replace(/<(.*)>/, (_, name) => name.toUpperCase())}\`: ${description}`);
  const name = command.parent.parent ? `${command.parent.name()} ${command.name()}` : command.name();
  return [`\`${[name, ...words].join(' ')}\``, command.description(), options.join('<br>')];
}

test('docs/commands.md is up to date', async () => {
  const groups = new Map();
  for (const command of buildProgram().commands) {
    const leaves = command.commands.length > 0 ? command.commands : [command];
    groups.set(command.helpGroup(), [...(groups.get(command.helpGroup()) ?? []), ...leaves.map(commandRow)]);
  }
  await expect(`# Commands

\`\`\`console
$ belay completions bash    # source this from ~/.bashrc, and Tab completes commands
_belay() {
…
\`\`\`

\`belay\` alone opens your campaign, or offers a choice. \`belay COMMAND --help\` gives examples, and [The method](method.md)
explains the words used here. Every command takes \`--json\`, and standard output is then one JSON value; progress goes to
standard error. With no terminal, nothing prompts.

| Exit status | Means |
| --- | --- |
| 0 | done, or it holds |
| 1 | the answer is no |
| 2 | bad input; one message names the cause |
| 3 | waiting for you, money or a provider |

${[...groups].map(([heading, rows]) => `## ${heading.replace(':', '')}\n\n${table(['Command', 'Does', 'Options'], ...rows)}`).join('\n\n')}
`).toMatchFileSnapshot('../../docs/commands.md');
});

const SECTIONS = {
  budget: 'See [Money](money.md).',
  providers: 'See [Providers](providers.md). With none, there is one of kind `anthropic`.',
  roles: '`NAME` is `default` or one of [the roles](#the-roles).',
  prices: 'Dollars for a million tokens of the model `NAME`.',
  strategy: 'See [The method](method.md). A *wave* is a set of attempts at a proof, with their refereeing.',
  team: 'See [Architectures](architectures.md).',
  notify: 'See [Gates](gates.md#before-a-night-away).',
  literature: 'See [Sources](sources.md).',
  compute: 'See [The sandbox](sandbox.md).',
  lean: 'See [Lean](lean.md).',
};

/** By key, or by `section.key` where a key has several meanings. */
const MEANINGS = {
  usd: 'The cap, in dollars',
  kind: 'The kind of provider',
  base_url: "The server's address",
  api_key_env:
    "The variable that holds the key. For `openai`: `OPENAI_API_KEY` at OpenAI's address, and elsewhere no key",
  idle_timeout_seconds: 'The longest silence from the server',
  max_concurrent: 'The most calls at once',
  batch: 'Half the price, and up to a day for each call',
  api: "`responses` at OpenAI's address, and elsewhere `chat`",
  reasoning_mode: 'Needs the `responses` API',
  max_tokens_field: "How `chat` names the output limit: the first at OpenAI's address, and elsewhere the second",
  effort_field: 'How `chat` names the effort',
  max_effort: "Higher efforts are sent as this: `max` at OpenAI's address, and elsewhere `high`",
  command: 'A line for the shell, or a program and its arguments',
  'providers.timeout_seconds': 'The longest call',
  max_calls: 'The most calls in the campaign',
  pass_env: 'Secret-looking variables that the program needs',
  recording: "A demo's name, or a folder",
  provider: 'By default the only one, or the one named `main`',
  model: "The provider's name for it",
  effort: 'How long the model thinks',
  max_tokens: 'The output limit',
  panel: 'Tables of the four keys above, dealt in turn to the five referees',
  input: 'Text sent',
  output: 'Text and thinking received',
  cache_write: 'By default 1.25 × `input`',
  cache_read: 'By default `input`',
  direct: 'Try the conjecture itself before planning special cases',
  waves: 'The most waves on one statement before you must look',
  provers: 'The most attempts in one wave, up to 3',
  agents: 'The number of solvers; checkers come on top',
  rounds: 'The most rounds',
  checkers: 'Whether `memory` has checkers',
  webhook: 'An address that gets a POST',
  'notify.timeout_seconds': 'The longest wait for either; by default 15',
  enabled: 'Whether anything is searched or fetched',
  mailto: 'Your address, sent to Crossref and OpenAlex',
  url: 'May name a mirror',
  env: 'The variable that holds an optional key',
  backend: 'Where scripts and Lean run',
  python: 'The interpreter; by default the first `python3` on PATH, preferring one with sympy',
  seconds: 'The time limit on one run',
  long_seconds: 'The most that a long search may ask for; 0 allows none',
  cpus: 'What a script is told that it may use, and what Slurm is asked for',
  memory_mb: 'The memory limit on one run',
  slurm_args: 'Long options for `sbatch`, one to a string',
  project: 'A built Lake project whose libraries may be imported',
  formalize: 'Formalize each frozen statement without being asked',
  tries: 'The attempts at one statement or lemma',
};

function meaningOf(section, key) {
  const meaning = MEANINGS[`${section}.${key}`] ?? MEANINGS[key] ?? MEANINGS[/_(url|env)$/.exec(key)?.[1]];
  expect(meaning, `the meaning of ${section}.${key}`).toBeDefined();
  return meaning;
}

function valuesOf({ const: only, enum: choices, anyOf, type }) {
  if (only || choices) return (choices ?? [only]).map((choice) => `\`${choice}\``).join(', ');
  return anyOf ? anyOf.map(valuesOf).join(' or ') : type;
}

function settingRows(section, { properties, required = [] }) {
  const defaultOf = (key, field) =>
    field.default === undefined ? (required.includes(key) ? 'required' : '') : `\`${JSON.stringify(field.default)}\``;
  return table(
    ['Key', 'Value', 'Default', 'Means'],
    ...Object.entries(properties).map(([key, field]) => [
      `\`${key}\``,
      valuesOf(field),
      defaultOf(key, field),
      meaningOf(section, key),
    ]),
  );
}

test('docs/settings.md is up to date', async () => {
  const sections = Object.entries(z.toJSONSchema(settingsSchema, { io: 'input' }).properties).map(([name, schema]) => {
    const member = schema.properties ? schema : schema.additionalProperties;
    expect(SECTIONS).toHaveProperty(name);
    return [
      `## \`[${name}${member === schema ? '' : '.NAME'}]\``,
      SECTIONS[name],
      ...(member.oneOf ?? [member]).map((one) => settingRows(name, one)),
    ].join('\n\n');
  });
  const defaults = parseSettings('', 'belay.toml');
  const roles = Object.entries(ROLES).map(([name, { tools = [], effort, maxTokens }]) => [
    `\`${name}\``,
    routeFor(defaults, name).model,
    effort,
    maxTokens,
    tools.join(', '),
  ]);
  await expect(`# Settings

This \`belay.toml\` has Claude write the proofs, and shares the refereeing (the role \`verifier\`) with another maker's model:

\`\`\`toml
[providers.main]
kind = "anthropic"

[providers.other]
kind = "openai"

[roles.verifier]
panel = [{ provider = "main" }, { provider = "other", model = "my-model" }]

[prices.my-model]
input = 2
output = 10
\`\`\`

A new campaign copies its settings from \`--config\`, or else from \`./belay.toml\` or \`~/.config/belay/belay.toml\`. A file
found in the current folder may need [your approval](remote.md#settings-from-someone-else). From then on, edit the copy in the
campaign's folder; Belay reads it again when it changes. An unknown key is an error.

${sections.join('\n\n')}

## The roles

These are the defaults with an \`anthropic\` provider. Authors and referees differ, since a model tends to miss its own mistakes.
A role's instructions are in \`prompts/ROLE.md\`, and the [first Prover's](method.md#proving) in \`prompts/prover-first.md\`.

${table(['Role', 'Model', 'Effort', 'Output limit', 'Tools'], ...roles)}
`).toMatchFileSnapshot('../../docs/settings.md');
});
