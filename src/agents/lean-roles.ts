import type { Role } from './roles.ts';

export const leanRoles: Record<string, Role> = {};
