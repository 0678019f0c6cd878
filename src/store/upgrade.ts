import { BadInput } from '../errors.ts';
import { whileIdle } from './while-idle.ts';

/** Opening a campaign for writing rebuilds its tables from the log. */
export function upgradeTables(dir: string): void {
  if (!whileIdle(dir, () => {}))
    throw new BadInput(`Another version of Belay is running ${dir}; end it with \`belay stop\`, and try again.`);
}
