// Draws recent traffic. The scale starts at zero.

import { h, svg } from './dom.js';
import { max } from './figures.js';
import * as format from './format.js';
import * as history from './history.js';

const HEIGHT = 100;
const WIDTH = 300;

/** The least of 1, 2, 5, 10, 20 and so on that is not below the peak, so that the scale seldom jumps. */
function ceiling(peak) {
  if (!peak) return 1;
  const power = 10 ** Math.floor(Math.log10(peak));
  return power * [1, 2, 5, 10].find(step => step * power >= peak);
}

function plot(fields, node) {
  const series = fields.map(field => history.lines(field, node));
  const peak = max(series.flat(2), point => point.y);
  const top = ceiling(peak);
  const x = point => (WIDTH * point.x).toFixed(1);
  // The repeated first point makes a lone sample show as a dot.
  const path = line => `M${[line[0], ...line].map(point => `${x(point)} ${(HEIGHT * (1 - point.y / top)).toFixed(1)}`).join('L')}`;
  const area = line => `${path(line)}V${HEIGHT}H${x(line[0])}Z`;
  const style = fields[0] === 'errorsPerSecond' && peak > 0 ? 'plot failing' : 'plot';
  const picture = svg('svg', { class: style, viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    svg('path', { class: 'area', d: series[0].map(area).join('') }),
    series.map((lines, index) => svg('path', { class: index ? 'line second' : 'line', d: lines.map(path).join('') })));
  return { picture, top, peak };
}

/** One field of a node's traffic, or with no node of the total, without a scale. */
export const sparkline = (field, node) => plot([field], node).picture;

/** With a scale. A second field is dashed. */
export function chart(fields, node, unit) {
  const { picture, top, peak } = plot(fields, node);
  const span = format.duration(history.spanSeconds());
  return h('div', { class: 'chart', role: 'img', 'aria-label': `Peak in the last ${span}: ${unit(peak)}` },
    h('span', {}, unit(top)), picture, h('span', { class: 'spread' }, h('span', {}, `${span} ago`), h('span', {}, 'now')));
}
