import { simulate } from '../simulation/simulate.ts';

/** BELAY_BENCH_SEEDS=1-10000 chooses the seeds. With TMPDIR on a RAM disk it runs several times faster. */
export default async function () {
  const [first, last] = (process.env.BELAY_BENCH_SEEDS ?? '1-10000').split('-').map(Number);
  const totals = {
    seeds: 0,
    failed: 0,
    crashes: 0,
    calls: 0,
    batches: 0,
    carriedOn: 0,
    outages: 0,
    answers: 0,
    frozen: 0,
  };
  for (let seed = first; seed <= last; seed++) {
    totals.seeds++;
    try {
      const run = await simulate(seed);
      for (const name of Object.keys(run).filter((one) => one in totals)) totals[name] += run[name];
    } catch (error) {
      totals.failed++;
      process.exitCode = 1;
      console.log(`${error.message}\n`);
    }
  }
  const { user, system } = process.cpuUsage();
  console.table([{ ...totals, 'CPU ms a seed': Math.round((user + system) / 1000 / totals.seeds) }]);
}
