import { z } from 'zod';
import { plain } from '../../text/terminal.ts';

/** What the compiler said. It is feedback only, since a proof can print such lines itself. */
export interface Diagnostic {
  file: string;
  severity: 'error' | 'warning' | 'information';
  /** From 1. */
  line: number;
  /** From 0. */
  column: number;
  message: string;
  sourceLine: string;
  /** The open goals in the message, each with its hypotheses. */
  goals: string[];
  sorry: boolean;
}

const MAX_MESSAGE = 8000;
const MAX_SOURCE_LINE = 500;
export const MAX_PER_SEVERITY = 50;

const messageShape = z.object({
  severity: z.enum(['error', 'warning', 'information']),
  pos: z.object({ line: z.int().min(0), column: z.int().min(0) }),
  data: z.string(),
  kind: z.string().optional(),
});

function parseMessage(line: string): z.infer<typeof messageShape> | undefined {
  if (!line.startsWith('{')) return undefined;
  try {
    return messageShape.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function clipped(text: string, length: number): string {
  return plain(text.length > length ? `${text.slice(0, length)}…` : text);
}

function goalsIn(message: string): string[] {
  return message
    .replace(/^unsolved goals\n/, '')
    .split('\n\n')
    .filter((block) => /^⊢/m.test(block));
}

/** Reads the output of `lean --json`, in chunks that may end anywhere. */
export class DiagnosticReader {
  readonly diagnostics: Diagnostic[] = [];
  readonly #counts = { error: 0, warning: 0, information: 0 };
  readonly #file: string;
  readonly #lines: string[];
  #rest = '';

  constructor(file: string, source: string) {
    this.#file = file;
    this.#lines = source.split('\n');
  }

  /** Returns the diagnostics that this chunk completes. */
  read(chunk: string): Diagnostic[] {
    const before = this.diagnostics.length;
    const lines = (this.#rest + chunk).split('\n');
    this.#rest = lines.pop() ?? '';
    for (const line of lines) {
      const said = parseMessage(line);
      if (!said || ++this.#counts[said.severity] > MAX_PER_SEVERITY) continue;
      const message = clipped(said.data, MAX_MESSAGE);
      this.diagnostics.push({
        file: this.#file,
        severity: said.severity,
        ...said.pos,
        message,
        sourceLine: clipped(this.#lines[said.pos.line - 1] ?? '', MAX_SOURCE_LINE),
        goals: goalsIn(message),
        sorry: said.kind === 'hasSorry',
      });
    }
    return this.diagnostics.slice(before);
  }
}

export function headline({ file, line, column, severity, message }: Diagnostic): string {
  return `${file}:${line}:${column}: ${severity}: ${clipped(message.replace(/\s+/g, ' '), 200)}`;
}

/** For a model's brief or a terminal: each message in full, under the line that it is about. */
export function formatDiagnostics(diagnostics: Diagnostic[]): string {
  return diagnostics
    .map(({ file, line, column, severity, sourceLine, message }) =>
      [`${file}:${line}:${column}: ${severity}`, `  | ${sourceLine}`, message].join('\n'),
    )
    .join('\n\n');
}
