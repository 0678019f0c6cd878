import type { Role } from './roles.ts';

export const teamRoles: Record<string, Role> = {};
