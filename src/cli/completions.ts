import type { Command } from 'commander';

function wordsAfter(command: Command): string[] {
  const choices = command.registeredArguments.flatMap((argument) => argument.argChoices ?? []);
  const options = [command, ...command.commands].flatMap(({ options: own }) => own.flatMap(({ long }) => long ?? []));
  return [...new Set([...command.commands.map((child) => child.name()), ...choices, ...options, '--help'])];
}

/** One script, made from the declared commands. zsh runs it through its own bash compatibility. */
export function completionScript(program: Command, shell: 'bash' | 'zsh'): string {
  const values = new Map(
    program.commands.flatMap(({ options }) =>
      options.flatMap(({ long, argChoices }) => (argChoices ? [[long, argChoices]] : [])),
    ),
  );
  const arm = (name: string | undefined, words: string[]): string => `    ${name}) words="${words.join(' ')}" ;;`;
  return `${shell === 'zsh' ? 'autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n' : ''}_belay() {
  local words="" word="\${COMP_WORDS[COMP_CWORD]}"
  case "\${COMP_WORDS[1]}" in
${program.commands.map((command) => arm(command.name(), wordsAfter(command))).join('\n')}
  esac
  # With nothing typed, the shell's own completion of paths is the more useful.
  [ -n "$word" ] || words=""
  case "\${COMP_WORDS[COMP_CWORD-1]}" in
${[...values].map(([name, words]) => arm(name, words)).join('\n')}
  esac
  [ "$COMP_CWORD" != 1 ] || words="${program.commands.map((command) => command.name()).join(' ')}"
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _belay belay
`;
}
