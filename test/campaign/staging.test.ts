import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Staging } from '../../src/store/staging.ts';
import { scratch } from '../support/scratch.ts';

test('a failed creation removes the folders that it made, but no campaign made in them meanwhile', () => {
  const top = scratch();
  const [failing, other] = ['campaigns/deep/one', 'campaigns/two'].map((path) => new Staging(join(top, path)));
  failing.begin();
  other.begin();
  other.finish();
  failing.discard();
  expect(readdirSync(join(top, 'campaigns'))).toEqual(['two']);
  expect(existsSync(join(top, 'campaigns/two/inbox'))).toBe(true);
});
