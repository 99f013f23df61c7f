const VERBS: Record<string, string> = {
  'memory.create': 'remembered',
  create: 'added',
  update: 'changed',
  archive: 'archived',
  delete: 'forgot',
  expire: 'expired',
  supersede: 'replaced',
  restore: 'restored',
  revert: 'reverted',
  reinforce: 'confirmed',
  merge: 'merged another into',
  absorb: 'merged away',
  rename: 'renamed',
};

const NOUNS: Record<string, string> = {
  memory: 'a memory',
  fact: 'a fact',
  entity: 'an entity',
  relation: 'a relation',
};

/** An audit action, such as `entity.update`, in words. */
export function describeAction(action: string) {
  const [kind = '', verb = ''] = action.split('.');
  return {
    verb: VERBS[action] ?? VERBS[verb] ?? verb,
    noun: action === 'memory.create' ? '' : (NOUNS[kind] ?? kind),
    isRemoval: /archive|delete|expire|supersede|absorb/.test(verb),
  };
}
