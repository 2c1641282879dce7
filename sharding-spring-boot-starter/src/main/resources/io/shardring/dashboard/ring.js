// Draws an answer of /map as a ring, clockwise from the top.

import { colour } from './colours.js';
import { h, svg } from './dom.js';
import { FEW } from './figures.js';
import { naturally, shorten } from './format.js';
import { nodeName, upOrDown } from './widgets.js';

const OUTER = 168;
/** Thousands of arcs would blur into one colour, so such a ring is drawn at this many steps. */
const STEPS = 200;

function point(position, radius) {
  const angle = 2 * Math.PI * position;
  return { x: (radius * Math.sin(angle)).toFixed(2), y: (-radius * Math.cos(angle)).toFixed(2) };
}

/** In two halves, because one SVG arc cannot close a circle. */
function arc(from, to, radius) {
  const [start, ...rest] = [from, (from + to) / 2, to].map(position => point(position, radius));
  return `M${start.x} ${start.y}${rest.map(end => `A${radius} ${radius} 0 0 1 ${end.x} ${end.y}`).join('')}`;
}

const outline = (pieces, value, radius) =>
  pieces.filter(piece => piece.value === value).map(({ from, to }) => arc(from, to, radius)).join('');

/** The stretches of equal values, with positions from 0 to 1. */
function runs(values) {
  const result = [];
  values.forEach((value, step) => {
    if (value !== values[step - 1]) result.push({ value, from: step / values.length });
    result.at(-1).to = (step + 1) / values.length;
  });
  return result;
}

const thinned = values => Array.from({ length: STEPS }, (_, step) => values[Math.floor(((step + 0.5) * values.length) / STEPS)]);

function withGap({ value, from, to }) {
  const gap = Math.min(0.0006, (to - from) / 6);
  return { value, from: from + gap, to: to - gap };
}

/** One step is thinner than a pixel. */
const widened = ({ value, from, to }) => ({ value, from: from - 0.0008, to: to + 0.0008 });

/** Where arcs are scattered and nodes are few, each node has a lane of its own, so that colour is not all that tells them apart. */
function geometry(owners) {
  const names = [...new Set(owners)].sort(naturally);
  const stretches = runs(owners);
  const scattered = stretches.length > Math.max(STEPS / 2, 2 * names.length);
  const lanes = scattered && names.length <= FEW;
  const pitch = lanes ? Math.min(22, 76 / names.length) : 40;
  return {
    names,
    scattered,
    lanes,
    crowded: scattered && !lanes,
    stretches,
    width: lanes ? pitch - 3 : pitch,
    pieces: (scattered ? runs(thinned(owners)) : stretches).map(withGap),
    radius: name => OUTER - pitch * ((lanes ? Math.max(0, names.indexOf(name)) : 0) + 0.5),
    inner: OUTER - pitch * (lanes ? names.length : 1),
  };
}

const paint = (name, down) => (down.includes(name) ? 'down' : colour(name));

function arcs(shape, name, highlight, down) {
  const radius = shape.radius(name);
  const emphasis = highlight != null && name !== highlight ? 'dimmed' : '';
  return svg('g', { class: `arcs ${paint(name, down)} ${emphasis}`, 'data-key': name, 'data-node': name, 'stroke-width': shape.width },
    svg('title', {}, name),
    shape.lanes && svg('circle', { class: 'lane', r: radius }),
    svg('path', { 'stroke-width': down.includes(name) && !shape.crowded && shape.width / 3, d: outline(shape.pieces, name, radius) }));
}

/** In a crowd, the thinned ring may have no arc of the node that is picked out, so all its steps are drawn on top. */
const allSteps = (shape, name, down) => svg('path', {
  class: `steps ${paint(name, down)}`,
  'data-key': 'steps',
  'stroke-width': shape.width,
  d: outline(shape.stretches.map(widened), name, shape.radius(name)),
});

/** Names a stretch that is long enough, inside the ring and never upside down. */
function label({ value, from, to }, radius) {
  const letters = Math.min(14, Math.floor(((to - from) * 2 * Math.PI * radius) / 8));
  const middle = (from + to) / 2;
  const { x, y } = point(middle, radius);
  const turn = value.length <= 2 ? 0 : 360 * middle + (middle > 0.25 && middle < 0.75 ? 180 : 0);
  return letters >= Math.min(5, value.length)
    && svg('text', { class: 'name', transform: `translate(${x} ${y}) rotate(${turn})` }, shorten(value, letters));
}

const slotScale = slots => [0, 1, 3, 4, 5, 7].map(eighth =>
  svg('text', { class: 'scale', ...point(eighth / 8, OUTER + (eighth % 2 ? 32 : 22)) }, (slots * eighth) / 8));

/** A small move is drawn at all its steps, because the thinned ring may have none of them. */
function moving({ owners, before }) {
  const changes = owners.map((owner, step) => owner !== before[step]);
  const pieces = runs(runs(changes).length > STEPS ? thinned(changes) : changes);
  return svg('path', { class: 'moving', 'data-key': 'moving', d: outline(pieces, true, OUTER + 6) });
}

function pin({ position, node }, shape) {
  const [from, to, head] = [shape.inner - 6, OUTER + 14, shape.radius(node)].map(radius => point(position, radius));
  return svg('g', { class: `pin ${colour(node)}`, 'data-key': 'pin' },
    svg('path', { d: `M${from.x} ${from.y}L${to.x} ${to.y}` }),
    svg('circle', { cx: head.x, cy: head.y, r: 8 }));
}

function caption(map, { lanes, scattered, names }, down) {
  return h('figcaption', {},
    lanes && h('p', { class: 'legend' }, 'Outside in:', names.map(name => h('span', {}, nodeName(name), down.includes(name) && [' ', upOrDown('DOWN')]))),
    !scattered && down.length > 0 && h('p', {}, 'A node that is down has thin arcs.'),
    scattered && h('p', {}, `The real arcs are finer; this is a sample.`),
    map.before && h('p', {}, map.comparable
      ? [h('span', { class: 'moving-key' }), 'Keys here change their node.']
      : 'This is the new layout. The old one orders keys differently, so moves cannot be marked.'));
}

/**
 * @param title, subtitle the text in the middle
 * @param highlight the name of a node to pick out
 * @param marker an answer of /locate
 * @param down the names of the nodes that are down
 * @param slots how many slots the placement has, if any
 */
export function ring(map, { title, subtitle, highlight, marker, slots, down = [] }) {
  const shape = geometry(map.owners.map(index => map.nodes[index] ?? ''));
  return h('figure', { class: 'ring' },
    svg('svg', { viewBox: slots ? '-186 -200 372 400' : '-186 -186 372 372', role: 'img', 'aria-label': `The ring: ${title} ${subtitle}` },
      shape.names.filter(Boolean).map(name => arcs(shape, name, highlight, down)),
      highlight != null && shape.crowded && allSteps(shape, highlight, down),
      svg('g', { 'data-key': 'labels' },
        !shape.scattered && shape.stretches.map(stretch => label(stretch, shape.inner - 14)),
        slots ? slotScale(slots) : null),
      map.before && map.comparable ? moving(map) : null,
      marker?.position != null && pin(marker, shape),
      svg('text', { class: title.length > 9 ? 'title long' : 'title', y: -8 }, shorten(title, 18)),
      svg('text', { class: 'subtitle', y: 20 }, subtitle)),
    caption(map, shape, down));
}

export const slotCount = ({ type, hash }) => (type === 'slots' ? { codis: 1024, cluster: 16384 }[hash] : undefined);
