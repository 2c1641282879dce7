// Shows what a change of layout would do: in the preview, and in the question before it starts.

import { h } from './dom.js';
import * as format from './format.js';
import { isOrdered } from './placement-form.js';
import { ring, slotCount } from './ring.js';
import { code, figure, nodeName, note, notice, table } from './widgets.js';
import { yamlBlock } from './yaml.js';

const SHOWN_MOVES = 100;
const SEVERITIES = { BLOCKER: ['bad', 'Blocker'], FORCEABLE: ['warn', 'Needs force'], WARNING: ['info', 'Warning'] };

export const has = (plan, severity) => plan.findings.some(finding => finding.severity === severity);

const folded = (title, content) => h('details', { 'data-key': title }, h('summary', {}, title), content);

/** The plan is absent while the keys are being scanned. */
export const preview = (request, map, plan) => [
  h('div', { class: 'preview' },
    ring(map, { title: format.plural(request.nodes.length, 'node'), subtitle: 'preview', slots: slotCount(request.placement) }),
    plan && h('div', { class: 'figures' },
      figure('Keys to move', format.count(plan.keysToMove)),
      plan.keys > 0 && figure(`Of all ${format.count(plan.keys)}`, format.percent(plan.keysToMove / plan.keys)),
      figure('Data to move', format.bytes(plan.bytesToMove)))),
  plan && h('div', { 'data-key': 'details' }, details(plan)),
];

const details = ({ moves, bigKeys, otherClients, yaml }) => [
  moves.length > 0 && folded(moves.length > SHOWN_MOVES ? `The ${SHOWN_MOVES} largest moves` : 'Moves between nodes',
    table('Moves', moves.toSorted((a, b) => b.keys - a.keys).slice(0, SHOWN_MOVES), [
      ['From', move => nodeName(move.from)],
      ['To', move => nodeName(move.to)],
      ['Keys', move => format.count(move.keys), 'number'],
      ['Data', move => format.bytes(move.bytes), 'number'],
    ])),
  bigKeys.length > 0 && folded('Big keys that move', table('Big keys that move', bigKeys, [
    ['Key', each => code(each.key), 'fill'],
    ['Node', each => nodeName(each.node)],
    ['Size', each => format.bytes(each.bytes), 'number'],
    ['Pause', each => format.millis(each.pauseMillis), 'number'],
  ])),
  otherClients.length > 0 && folded('Clients without the starter', table('Other clients', otherClients, [
    ['Client', client => `${client.address} ${client.name}`, 'fill'],
    ['Node', client => nodeName(client.node)],
    ['Last command', client => `${client.lastCommand}, ${format.duration(client.idleSeconds)} ago`],
  ])),
  folded('Settings for this layout', yamlBlock(yaml)),
];

export const findings = plan => [
  Object.entries(SEVERITIES).map(([severity, [tone, name]]) => plan.findings
    .filter(finding => finding.severity === severity)
    .map(finding => notice(tone, h('strong', {}, `${name}: `), finding.message))),
  plan.ready && notice('good', 'The checks pass, so this move can start.'),
];

/** Names the ring, and all that the request changes in it. */
export function consequences({ layout, placement }, request, plan) {
  const before = new Map(layout.map(node => [node.name, node]));
  const named = node => (node.name && node.name !== node.url ? `${node.name} (${node.url})` : node.url);
  const differs = node => ['weight', 'range', 'slots', 'label']
    .some(field => field in node && node[field] !== String(before.get(node.name)[field] ?? ''));
  const line = (title, names) => names.length > 0 && h('li', {}, h('strong', {}, `${title} `), format.some(names, 10));
  const newPlacement = Object.entries(request.placement).some(([name, value]) => value !== String(placement[name] ?? 'none'));
  const kept = request.nodes.map(node => node.name).filter(name => before.has(name));
  const reordered = isOrdered(placement) && layout.filter(old => kept.includes(old.name)).some((old, place) => old.name !== kept[place]);
  return [
    h('ul', {},
      line('Add', request.nodes.filter(node => !before.has(node.name)).map(named)),
      line('Remove', layout.filter(old => !request.nodes.some(node => node.name === old.name)).map(named)),
      line('Change', request.nodes.filter(node => before.has(node.name) && differs(node)).map(named)),
      reordered && line('Reorder to', kept),
      newPlacement && line('Place keys by', [format.placement(request.placement)]),
      line('Move', [plan.keysToMove === 0 ? 'no keys'
        : `${format.count(plan.keysToMove)} of ${format.plural(plan.keys, 'key')} (${format.bytes(plan.bytesToMove)})`])),
    request.lost.length > 0 && notice('bad', `The keys on ${format.some(request.lost)} are given up. This cannot be reversed.`),
    request.force && notice('warn', 'The findings that need force are overridden.'),
    note(`This is the ring of ${format.some(format.byName(layout).map(node => node.name))}, through ${location.host}.`),
  ];
}
