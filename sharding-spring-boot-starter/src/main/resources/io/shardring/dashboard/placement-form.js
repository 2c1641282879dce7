// The editor's fields for the placement. The endpoint checks the values; this only offers them.

import { h } from './dom.js';

/** For each type: its settings, with their choices (the default first) or a hint, and what it asks of each node. */
const TYPES = {
  ring: { settings: { hash: ['xxh3', 'djbx33a'], virtualNodes: '1000' }, fields: ['weight'] },
  modulo: { settings: { hash: ['xxh3', 'numeric-id', 'java-hashcode', 'djbx33a', 'djbx33a-php64'] }, fields: ['order'] },
  range: { settings: {}, fields: ['range'] },
  slots: { settings: { hash: ['codis', 'cluster'] }, fields: ['weight', 'slots'] },
  twemproxy: {
    settings: {
      distribution: ['ketama', 'modula'],
      hash: ['fnv1a_64', 'fnv1_64', 'fnv1a_32', 'fnv1_32', 'md5', 'crc16', 'crc32', 'crc32a', 'murmur', 'one_at_a_time', 'hsieh', 'jenkins'],
      hashTag: 'none',
    },
    fields: ['weight', 'label'],
  },
  jedis: { settings: { hash: ['murmur64a', 'md5'], labels: ['jedis-3', 'jedis-2.9'], hashTag: 'none' }, fields: ['weight', 'label', 'order'] },
  custom: { settings: { name: '' }, fields: ['weight', 'order'] },
};

const LABELS = {
  type: 'Type', hash: 'Hash', virtualNodes: 'Virtual nodes', distribution: 'Distribution', labels: 'Labels', hashTag: 'Hash tag', name: 'Name',
};

/** Whether a node's place in the list decides which keys it gets. */
export const isOrdered = ({ type }) => TYPES[type].fields.includes('order');

const field = (name, choices, value) => h('label', {}, LABELS[name], Array.isArray(choices)
  ? h('select', { name }, choices.map(choice => h('option', { selected: choice === value }, choice)))
  : h('input', { name, value, placeholder: choices, class: 'short' }));

/** Fills the fieldset from the current placement. `changed` is called when the nodes' fields may have changed. */
export function placementForm(fieldset, current, changed) {
  const type = field('type', Object.keys(TYPES), current.type);
  const settings = h('div', { class: 'contents' });
  const byWeight = h('input', { type: 'checkbox', checked: true });
  const dealing = h('label', { class: 'inline' }, byWeight, 'Share the slots out by weight');
  const chosen = () => type.control.value;

  function fill() {
    const values = chosen() === current.type ? current : {};
    settings.replaceChildren(...Object.entries(TYPES[chosen()].settings).map(([name, choices]) => field(name, choices, values[name])));
    dealing.hidden = chosen() !== 'slots';
  }

  type.addEventListener('change', () => {
    fill();
    changed();
  });
  byWeight.addEventListener('change', changed);
  fieldset.replaceChildren(fieldset.querySelector('legend'), type, settings, dealing);
  fill();

  return {
    type: chosen,
    nodeFields: () => TYPES[chosen()].fields.filter(name => name !== 'slots' || !byWeight.checked),
    /** An empty field means what its hint says; left out, it would keep its current value. */
    read: () => Object.fromEntries([...fieldset.querySelectorAll('[name]')]
      .map(control => [control.name, control.value || control.placeholder])
      .filter(([, value]) => value)),
  };
}
