import { statSync } from 'node:fs';
import { AUDIT_LIMITS, auditRecord, isProcessRule, RECORD_RULES } from '../../record/audit.ts';
import type { Violation } from '../../record/types.ts';
import { oneLine, paragraphs, plural } from '../../text/format.ts';
import { EXIT, type JsonOption, print } from '../output.ts';

const LISTED = 100;

interface AuditOptions extends JsonOption {
  /** These two are for the processes that audit a large log, which may be a copy without the campaign's files. */
  logOnly?: boolean;
  eventsUpTo?: string;
}

async function findings(
  path: string,
  { eventsUpTo, logOnly }: AuditOptions,
): Promise<{ rules: readonly string[]; violations: Violation[] }> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    const { recordAt } = await import('./record-file.ts');
    return { rules: RECORD_RULES, violations: auditRecord(recordAt(path)) };
  }
  const { Audit, CAMPAIGN_RULES } = await import('../../audit/index.ts');
  const { withStore } = await import('../../store/open.ts');
  const { auditAside, sharedAudit } = await import('../../audit/shared.ts');
  const violations = await withStore(path, async (store) => {
    if (eventsUpTo) return new Audit(store).examineUpTo(Number(eventsUpTo));
    if (logOnly) return (await sharedAudit(store, () => {})).violations;
    const { materialViolations } = await import('../../orchestrator/material.ts');
    return [...(await auditAside(store)), ...materialViolations(store)];
  });
  return { rules: [...CAMPAIGN_RULES, ...RECORD_RULES], violations };
}

export async function audit(path: string, options: AuditOptions): Promise<void> {
  const { rules, violations } = await findings(path, options);
  const ok = violations.length === 0;
  print(options, { ok, violations, limits: AUDIT_LIMITS }, () =>
    paragraphs(
      ok
        ? `The audit passes: ${rules.join(', ')}.`
        : `The audit fails, with ${plural(violations.length, 'violation')}.`,
      violations
        .slice(0, LISTED)
        .map(({ rule, message }) => `${rule}: ${oneLine(message)}`)
        .join('\n'),
      violations.length > LISTED && `And ${violations.length - LISTED} more; --json lists all.`,
      !ok &&
        !violations.some(({ rule }) => isProcessRule(rule)) &&
        'The process is sound; it is the result that is unchecked.',
      AUDIT_LIMITS,
    ),
  );
  process.exitCode = ok ? EXIT.done : EXIT.no;
}
