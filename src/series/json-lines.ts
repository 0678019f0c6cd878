import { z } from 'zod';
import { BadInput } from '../errors.ts';

/** Each line that is not blank, with its number from 1. `needs` tells the person what a line must hold. */
export function parseLines<Fields>(
  text: string,
  path: string,
  schema: z.ZodType<Fields>,
  needs: string,
): { number: number; fields: Fields }[] {
  return text.split('\n').flatMap((source, index) => {
    if (!source.trim()) return [];
    try {
      return [{ number: index + 1, fields: schema.parse(JSON.parse(source)) }];
    } catch (error) {
      const field = error instanceof z.ZodError ? error.issues[0]?.path.join('.') : undefined;
      const fault = field === undefined ? 'it is not JSON' : 'it is not one JSON object';
      const cause = field ? `its "${field}" is missing, empty or of the wrong type` : fault;
      throw new BadInput(`${path}, line ${index + 1}: ${cause}; each line needs ${needs}.`);
    }
  });
}
