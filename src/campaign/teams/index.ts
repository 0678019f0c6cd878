import type { Agenda } from '../agenda.ts';

export function runTeam(_agenda: Agenda): void {}
