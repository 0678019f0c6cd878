import type { Agenda } from '../agenda.ts';

export function formalize(_agenda: Agenda): void {}
