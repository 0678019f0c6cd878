import { forEachEdge, indexRecord } from '../record/graph.ts';
import { printRecord } from '../record/jsonl.ts';
import type { RunRecord, Step } from '../record/types.ts';
import { shortHash } from '../text/hash.ts';

type Attributes = Record<string, unknown>;

/**
 * W3C PROV-JSON. Steps and messages are entities and lanes are agents. Names are scoped by the record's hash, so that
 * two runs loaded into one store do not merge. Of entries that share an id, the first is kept.
 */
export function toProv(record: RunRecord): string {
  const graph = indexRecord(record);
  const groups: Record<string, Record<string, Attributes>> = {};
  let relations = 0;
  const declare = (group: string, name: string, attributes: Attributes): void => {
    groups[group] ??= {};
    groups[group][name] = attributes;
  };
  const relate = (group: string, attributes: Attributes): void => declare(group, `_:r${++relations}`, attributes);
  const agent = (lane: string): string => {
    declare('agent', nameOf('agent', lane), { 'prov:label': lane });
    return nameOf('agent', lane);
  };
  const entity = (name: string, lane: string, time: string, attributes: Attributes): void => {
    declare('entity', name, attributes);
    relate('wasAttributedTo', { 'prov:entity': name, 'prov:agent': agent(lane) });
    relate('wasGeneratedBy', { 'prov:entity': name, 'prov:time': time });
  };

  for (const { id, kind, from, to, at } of graph.messages.values()) {
    entity(nameOf('message', id), from, at, {
      'prov:type': qualified('belay:Message'),
      'prov:label': id,
      'belay:kind': kind,
      'belay:to': qualified(agent(to)),
    });
  }
  for (const [id, position] of [...graph.positions].sort((a, b) => a[1] - b[1])) {
    const step = graph.steps[position] as Step;
    const name = nameOf('step', id);
    const arrived = graph.arrived[position] as number;
    entity(name, step.lane, step.t, {
      'prov:type': qualified('belay:Step'),
      'prov:label': id,
      'belay:kind': step.kind,
      'belay:status': step.status,
      'belay:outcome': step.outcome,
      'belay:statement': step.statement,
      'belay:argument': step.argument,
      'belay:return': step.return && qualified(nameOf('message', step.return)),
      'belay:arrived': Number.isNaN(arrived) ? undefined : { $: new Date(arrived).toISOString(), type: 'xsd:dateTime' },
    });
    const derive = (parent: string, type?: string): void =>
      relate('wasDerivedFrom', {
        'prov:generatedEntity': name,
        'prov:usedEntity': nameOf('step', parent),
        'prov:type': type && qualified(type),
      });
    forEachEdge(graph.parents, position, (parent, examines) =>
      derive((graph.steps[parent] as Step).id, examines ? 'belay:Examination' : 'belay:Use'),
    );
    for (const parent of new Set(graph.missing.get(step))) derive(parent);
  }

  const run = `urn:belay:run:${shortHash(printRecord(record))}`;
  const prefix = {
    belay: 'urn:belay:terms:',
    step: `${run}:step:`,
    message: `${run}:message:`,
    agent: `${run}:agent:`,
  };
  return `${JSON.stringify({ prefix, ...groups }, null, 2)}\n`;
}

function qualified(name: string): Attributes {
  return { $: name, type: 'xsd:QName' };
}

/** A qualified name admits few characters, and no leading hyphen; percent escapes are allowed anywhere. */
function nameOf(prefix: string, id: string): string {
  const escaped = (character: string): string => Buffer.from(character).toString('hex').replace(/../g, '%$&');
  return `${prefix}:${id.replace(/^-|[^\w-]/gu, escaped)}`;
}
