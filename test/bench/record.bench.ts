import { auditRecord } from '../../src/record/audit.ts';
import { parseRecord, printRecord } from '../../src/record/jsonl.ts';
import { chainRecord } from '../support/records.ts';
import { median } from './timing.ts';

const ROUNDS = 15;

function timeMs(work: () => unknown, repeats: number): number {
  const start = performance.now();
  for (let done = 0; done < repeats; done++) work();
  return (performance.now() - start) / repeats;
}

/** The small record runs ten times a round, so that both sizes pay their share of garbage collection. */
export default async function (): Promise<void> {
  const texts = [10_000, 100_000].map((size) => printRecord(chainRecord(size)));
  const records = texts.map(parseRecord);
  const jobs = {
    audit: (size: number) => auditRecord(records[size]),
    'parse and audit': (size: number) => auditRecord(parseRecord(texts[size])),
  };
  console.table(
    Object.entries(jobs).map(([job, work]) => {
      const rounds = Array.from({ length: ROUNDS }, () => [timeMs(() => work(0), 10), timeMs(() => work(1), 1)]);
      const [small, large] = [0, 1].map((size) => median(rounds.map((round) => round[size])));
      const round = (value: number): number => Number(value.toFixed(1));
      return { job, '10,000 steps, ms': round(small), '100,000 steps, ms': round(large), ratio: round(large / small) };
    }),
  );
}
