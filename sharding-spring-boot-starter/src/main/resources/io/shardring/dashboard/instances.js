// The applications on the ring, and whether they route by the same epoch.

import { $, h, render } from './dom.js';
import * as format from './format.js';
import { badge, note, notice, table } from './widgets.js';

export function showInstances({ instances = [], epoch }) {
  const newest = Math.max(epoch, ...instances.map(instance => instance.epoch));
  const behind = instances.filter(instance => instance.epoch < newest).length;
  const sorted = instances.toSorted((a, b) => a.epoch - b.epoch || format.naturally(a.id, b.id));
  render($('instances'), instances.length === 0 ? note('None is listed. That needs a node that answers CLIENT LIST.') : [
    behind > 0 && notice('warn', h('strong', {}, `Out of step: ${format.plural(behind, 'instance')}. `),
      `The ring is at epoch ${newest}. After a change, this should last only moments.`),
    table('Instances', sorted, [
      ['Instance', ({ name, id, self }) => [name || id, self && h('span', { class: 'muted' }, ' (this one)')], 'fill'],
      ['Address', instance => instance.address, 'mono wide'],
      ['Settings', instance => `revision ${instance.revision}`, 'number wide'],
      ['Epoch', instance => instance.epoch, 'number'],
      ['State', instance => stateOf(instance, newest)],
    ]),
  ]);
}

function stateOf({ state, epoch }, newest) {
  if (state === 'notready') return badge('bad', 'Cannot reach a new node');
  if (epoch < newest) return badge('warn', 'Behind');
  return state === 'warn' ? badge('warn', 'cross-tag: warn') : badge('good', 'In step');
}
