// These pages are generated. After a change, `npx vitest run test/docs -u` writes them again.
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

\`belay\` alone opens your campaign, or offers a choice. \`belay COMMAND --help\` gives examples. Every command takes
\`--json\`, and standard output is then one JSON value; progress goes to standard error. With no terminal, nothing prompts.

| Exit status | Means |
| --- | --- |
| 0 | done, or it holds |
| 1 | the answer is no |
| 2 | bad input; one message names the cause |
| 3 | waiting for you, money or a provider |

${[...groups].map(([heading, rows]) => `## ${heading.replace(':', '')}\n\n${table(['Command', 'Does', 'Options'], ...rows)}`).join('\n\n')}
`).toMatchFileSnapshot('../../docs/commands.md');
});

const MEANINGS = {
  budget: 'The cap; see [money](money.md).',
  providers: 'How models are reached; see [providers](providers.md). With none, there is one of kind `anthropic`.',
  roles:
    '`NAME` is `default` or a role. `panel` is a list of `{provider, model, effort, max_tokens}`, dealt in turn to the five referees.',
  prices:
    'Dollars for a million tokens of the model `NAME`. Left out, `cache_write` is 1.25 × `input`, and `cache_read` is `input`.',
  strategy:
    '`direct` tries the conjecture itself before a ladder is planned. `waves` is the most waves on one statement before you must look, and `provers` the most Provers in one. See [the method](method.md).',
  team: 'The size of a team; see [architectures](architectures.md).',
  notify: 'How you are told; see [providers](providers.md).',
  literature: "The Scout's services; see [sources](sources.md).",
  compute: 'Where scripts and builds run; see [the sandbox](sandbox.md).',
  lean: 'Formalization; see [Lean](lean.md).',
};

function valuesOf({ const: only, enum: choices, anyOf, type }) {
  if (only || choices) return (choices ?? [only]).map((choice) => `\`${choice}\``).join(', ');
  return anyOf ? anyOf.map(valuesOf).join(' or ') : type;
}

function settingRows({ properties, required = [] }) {
  const defaultOf = (key, field) =>
    field.default === undefined ? (required.includes(key) ? 'required' : '') : `\`${JSON.stringify(field.default)}\``;
  return table(
    ['Key', 'Value', 'Default'],
    ...Object.entries(properties).map(([key, field]) => [`\`${key}\``, valuesOf(field), defaultOf(key, field)]),
  );
}

test('docs/settings.md is up to date', async () => {
  const sections = Object.entries(z.toJSONSchema(settingsSchema, { io: 'input' }).properties).map(([name, schema]) => {
    const member = schema.properties ? schema : schema.additionalProperties;
    expect(MEANINGS).toHaveProperty(name);
    return [
      `## \`[${name}${member === schema ? '' : '.NAME'}]\``,
      MEANINGS[name],
      ...(member.oneOf ?? [member]).map(settingRows),
    ].join('\n\n');
  });
  const defaults = parseSettings('', 'belay.toml');
  const roles = Object.entries(ROLES).map(([name, { sees, tools = [], effort, maxTokens }]) => [
    `\`${name}\``,
    routeFor(defaults, name).model,
    effort,
    maxTokens,
    sees.join(', '),
    tools.join(', '),
  ]);
  await expect(`# Settings

A campaign's settings are the \`belay.toml\` in its folder, and the orchestrator reads it again when it changes. It is
copied there from \`--config\`, or else from \`./belay.toml\` or \`~/.config/belay/belay.toml\`; one found in the current
folder may need [your approval](remote.md#settings-from-someone-else). An unknown key is an
error. A key for a provider is named by its variable, and never stored.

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

${sections.join('\n\n')}

## The roles

A role with no provider uses the only one, or the one named \`main\`. The default models are those of an \`anthropic\`
provider. A role's prompt is \`prompts/ROLE.md\`.

${table(['Role', 'Model', 'Effort', 'Output limit', 'Is shown', 'Tools'], ...roles)}
`).toMatchFileSnapshot('../../docs/settings.md');
});
