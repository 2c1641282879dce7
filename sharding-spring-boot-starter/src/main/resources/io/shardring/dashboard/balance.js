// One column for each node, so that skew and dead nodes show at a glance when the list is too long for that.

import { $, h, render, svg } from './dom.js';
import { FEW, max } from './figures.js';
import { byName } from './format.js';

const WIDTH = 340;
const HEIGHT = 64;

export function showBalance(nodes, selected) {
  const load = node => node.held / node.share;
  const loads = nodes.map(load).filter(Number.isFinite);
  const top = Math.max(1.5, max(loads, each => each) ?? 0);
  const y = value => (HEIGHT * (1 - value / top)).toFixed(1);
  const pitch = WIDTH / nodes.length;

  function column(node, index) {
    const height = Number.isFinite(load(node)) ? load(node) : 0;
    const middle = (index + 0.5) * pitch;
    const tone = !node.up ? 'bad' : node.warnings.skewed ? 'warn' : node.name === selected ? 'info' : null;
    return svg('g', { class: tone, 'data-key': node.name, 'data-node': node.name },
      svg('title', {}, node.name),
      svg('rect', { class: 'target', x: index * pitch, width: pitch, height: HEIGHT }),
      svg('rect', { x: middle - 0.35 * pitch, width: 0.7 * pitch, y: y(height), height: HEIGHT - y(height) }),
      !node.up && svg('path', { d: `M${middle - 3} ${HEIGHT + 4}l6 6m0-6-6 6` }));
  }

  $('balance').hidden = nodes.length <= FEW;
  render($('balance'), nodes.length > FEW && [
    svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT + 12}`, 'aria-hidden': 'true' },
      byName(nodes).map(column),
      svg('line', { x2: WIDTH, y1: y(1), y2: y(1) })),
    h('figcaption', {}, 'Each node’s keys, against the line of its share'),
  ]);
}
