import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { toProv } from '../../src/reports/prov.ts';
import { at, smallRecord, step } from '../support/records.ts';

// The part of PROV-JSON (https://www.w3.org/submissions/prov-json/) that the export uses, with PROV-N's names.
const name = z.string().regex(/^(prov|xsd|belay|step|message|agent):(\w|%[0-9a-f]{2})([\w-]|%[0-9a-f]{2})*$/i);
const value = z.union([z.string(), z.strictObject({ $: z.string(), type: name })]);
const elements = z.record(name, z.record(name, value));
const relations = (shape) => z.record(z.string().regex(/^_:\w+$/), z.object(shape).catchall(value));
const document = z.strictObject({
  prefix: z.record(z.string().regex(/^[\w-]+$/), z.url()),
  entity: elements,
  agent: elements,
  wasAttributedTo: relations({ 'prov:entity': name, 'prov:agent': name }),
  wasGeneratedBy: relations({ 'prov:entity': name, 'prov:time': z.iso.datetime({ offset: true }) }),
  wasDerivedFrom: relations({ 'prov:generatedEntity': name, 'prov:usedEntity': name }),
});

function oddRecord() {
  const record = smallRecord();
  record.steps.push(step('-é <x>:.-1', 5, { parents: ['__proto__'] }), step('__proto__', 5, { lane: 'a b' }));
  return record;
}

it('gives each step its attribution, generation time and derivations', () => {
  const prov = document.parse(JSON.parse(toProv(smallRecord())));
  expect(Object.keys(prov.agent).sort()).toEqual(['agent:A1', 'agent:A2', 'agent:A3', 'agent:R']);
  expect(prov.entity['step:A1-2']).toMatchObject({ 'belay:kind': 'computation', 'belay:arrived': { $: at(100) } });
  expect(Object.values(prov.wasAttributedTo)).toContainEqual({ 'prov:entity': 'step:A1-2', 'prov:agent': 'agent:A1' });
  expect(Object.values(prov.wasGeneratedBy)).toContainEqual({ 'prov:entity': 'step:A1-2', 'prov:time': at(20) });
  const edges = Object.values(prov.wasDerivedFrom).map(
    (edge) => `${edge['prov:usedEntity']} ${edge['prov:generatedEntity']} ${edge['prov:type'].$}`,
  );
  expect(edges).toHaveLength(7);
  expect(edges).toContain('step:A1-1 step:A1-2 belay:Use');
  expect(edges).toContain('step:A1-1 step:A2-1 belay:Examination');
});

it('makes a valid name of any id', () => {
  expect(Object.keys(document.parse(JSON.parse(toProv(oddRecord()))).entity)).toHaveLength(15);
});

const python = ['python3', '/usr/bin/python3'].find((path) => spawnSync(path, ['-c', 'import prov']).status === 0);

it.skipIf(!python)('is read by the Python library prov', () => {
  const script = `import sys, prov.model as m
print(m.ProvDocument.deserialize(content=sys.stdin.read(), format='json').get_provn())`;
  const { stdout, stderr } = spawnSync(python, ['-c', script], { input: toProv(oddRecord()), encoding: 'utf8' });
  expect(stderr).toBe('');
  expect(stdout.match(/^\s*entity\(/gm)).toHaveLength(15);
  expect(stdout).toContain('wasDerivedFrom(step:A1-2, step:A1-1,');
  expect(stdout).toContain('wasGeneratedBy(step:A1-2, -, 2027-01-02T02:00:20');
});
