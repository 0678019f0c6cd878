import { z } from 'zod';
import { BadInput } from '../../errors.ts';
import { paragraphs } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { parseLines } from '../json-lines.ts';

const line = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  problem: z.string().regex(/\S/),
  proof: z.string(),
  correct: z.boolean(),
  answer: z.string().optional(),
});

interface GradedProof {
  id: string;
  /** Names its campaign. It comes from the texts alone, so that not even a path can tell a model the grade. */
  key: string;
  statement: string;
  proof: string;
  correct: boolean;
}

const CLAIMED_ANSWER =
  'Where this asks for an answer, the statement to be proved is that the answer which the proof gives is right and complete.';

export function parseGraded(text: string, path: string): GradedProof[] {
  const proofs = parseLines(text, path, line, '"problem", "proof" and "correct" (true or false)').map(
    ({ number, fields }) => {
      const { id = `line ${number}`, problem, proof, correct, answer } = fields;
      const statement = paragraphs(problem.trim(), answer ? `The answer is: ${answer}` : CLAIMED_ANSWER);
      return {
        id: String(id),
        key: shortHash(JSON.stringify([statement, proof])).slice(0, 10),
        statement,
        proof,
        correct,
      };
    },
  );
  if (proofs.length === 0) throw new BadInput(`${path} holds no graded proof; give one JSON object on each line.`);
  return proofs;
}
