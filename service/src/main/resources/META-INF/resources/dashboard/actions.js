// What can be asked for a table. An action that changes something is first sent as a dry run.
const unconverted = (table) => table.format === 'hive' && table.phase !== 'shadowing';
const shadowing = (table) => table.phase === 'shadowing';
const watched = (table) => table.canRollBack || table.phase === 'converted';
const synced = (table) => shadowing(table) || watched(table);
const iceberg = (table) => table.format === 'iceberg';
const calved = (table) => ['converted', 'finalized'].includes(table.phase);

const TYPES = ['timestamps', 'sourceZone', 'calendar', 'root'];
const CONVERSION = { options: ['verify', 'allowRewrite'], more: TYPES };

/** `more` options are folded away until a remedy names one. `single` ones take only one table. */
export const ACTIONS = {
  assess: { label: 'Assess', offered: unconverted, reads: true, options: [], more: ['allowRewrite', ...TYPES] },
  snapshot: { label: 'Snapshot', offered: unconverted, ...CONVERSION, more: ['as', 'partitionBy', ...TYPES] },
  migrate: { label: 'Migrate', offered: unconverted, ...CONVERSION, main: true },
  verify: { label: 'Verify', offered: synced, reads: true, options: ['verify'], more: ['root'] },
  sync: { label: 'Sync', offered: synced, options: ['verify', 'allowRewrite', 'dropMissing'], more: TYPES },
  cutover: { label: 'Cut over', offered: shadowing, ...CONVERSION, main: true },
  evolve: {
    label: 'Evolve',
    offered: iceberg,
    single: true,
    options: ['partitionBy', 'rewriteOldData'],
    more: ['addColumn', 'dropColumn', 'renameColumn', 'retypeColumn', 'moveColumn', 'allowRewrite'],
  },
  mirror: { label: 'Mirror', offered: calved, options: [], more: ['as'] },
  optimize: { label: 'Optimize', offered: iceberg, options: ['sortBy'], more: [] },
  rollback: { label: 'Roll back', offered: watched, options: ['to'], more: ['root'] },
  finalize: {
    label: 'Finalize',
    offered: watched,
    options: [],
    more: [],
    warning: 'This cannot be undone: there is no way back to Hive afterwards.',
  },
  reclaim: { label: 'Reclaim', offered: (table) => table.phase === 'finalized', options: ['yes'], more: [] },
};

export function labelOf(action, dryRun) {
  const label = ACTIONS[action]?.label ?? action[0].toUpperCase() + action.slice(1);
  return dryRun ? `Plan to ${label.toLowerCase()}` : label;
}

/** The actions that apply to any of these tables. */
export const actionsFor = (tables) => Object.keys(ACTIONS).filter((action) =>
  tables.some((table) => table.kind === 'table' && ACTIONS[action].offered(table)));
