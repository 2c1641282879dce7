// Small pieces that several panels use. A tone is 'good', 'info', 'warn' or 'bad'; each has a shape as well as a colour.

import { colour } from './colours.js';
import { h, svg } from './dom.js';

const SHAPES = {
  good: 'M2 6.5 4.8 9.2 10 3.2',
  info: 'M6 5.6V10M6 2.2v.1',
  warn: 'M6 1.8 10.8 10.2H1.2Z',
  bad: 'M2.5 2.5l7 7m0-7-7 7',
};

const icon = tone => svg('svg', { class: 'icon', viewBox: '0 0 12 12', 'aria-hidden': 'true' }, svg('path', { d: SHAPES[tone] }));

export const badge = (tone, text) => h('span', { class: `badge ${tone}` }, icon(tone), text);
export const notice = (tone, ...content) => h('div', { class: `notice ${tone}` }, icon(tone), h('p', {}, content));
export const note = (...content) => h('p', { class: 'muted' }, content);
export const code = text => h('code', {}, text);
export const upOrDown = status => (status === 'UP' ? badge('good', 'Up') : badge('bad', 'Down'));

export const nodeName = name =>
  h('span', { class: `node ${colour(name)}`, title: name }, h('bdi', {}, name));

/** A label with its figure. */
export const figure = (label, value, ...more) => h('div', { class: 'figure' }, h('span', {}, label), h('strong', {}, value), more);

export const progressBar = (label, done, total) =>
  h('progress', { 'aria-label': label, max: Math.max(1, done, total), value: done });

/** A bar filled from 0 to 1, with a tick at `mark`. Its figures must also be given as text. */
export function bar(value, { mark, tone = '' } = {}) {
  const at = part => `${(100 * Math.min(1, part || 0)).toFixed(1)}%`;
  return svg('svg', { class: `bar ${tone}`, 'aria-hidden': 'true' },
    svg('rect', { class: 'track', y: 3, width: '100%', height: 6, rx: 2 }),
    svg('rect', { class: 'fill', y: 3, width: at(value), height: 6, rx: 2 }),
    mark != null && svg('line', { x1: at(mark), x2: at(mark), y2: 12 }));
}

/** Each column is [heading, the cell's content for an item, CSS class]. Long tables scroll, also by keyboard. */
export const table = (label, items, columns) =>
  h('div', { class: 'scroll flush', 'data-key': label },
    h('table', { 'aria-label': label },
      h('thead', {}, h('tr', {}, columns.map(([heading, , style]) => h('th', { class: style }, heading)))),
      h('tbody', {}, items.map(item => h('tr', {}, columns.map(([, cell, style]) => h('td', { class: style }, cell(item))))))));
