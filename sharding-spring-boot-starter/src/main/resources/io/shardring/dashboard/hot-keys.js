// The most used keys.

import { $, h, render } from './dom.js';
import { isHot } from './figures.js';
import * as format from './format.js';
import { badge, bar, code, nodeName, note, table } from './widgets.js';

const SHOWN = 8;

export const hotKeyTable = (keys, ...columns) => table('Hot keys', keys, [
  ['Most used key', each => [code(each.key), isHot(each) && badge('warn', 'Hot')], 'fill badges'],
  ...columns,
  ['Calls/s', each => format.rate(each.perSecond), 'number'],
  ['Of its node', each => h('span', { class: 'gauge' },
    bar(each.share, { tone: isHot(each) ? 'warn' : '' }), h('span', { class: 'part' }, format.percent(each.share))), 'number wide'],
]);

export function showHotKeys({ nodes, showKeys }) {
  const keys = nodes
    .flatMap(node => (node.hotKeys ?? []).map(key => ({ ...key, node: node.name })))
    .sort((a, b) => b.perSecond - a.perSecond)
    .slice(0, SHOWN);
  render($('hot-keys'), keys.length === 0 ? note('No key stands out in the recent calls.') : [
    hotKeyTable(keys, ['Node', each => nodeName(each.node)]),
    !showKeys && note('Ids in key names are masked. ', code('sharding.redis.admin.show-keys=true'), ' shows them.'),
  ]);
}
