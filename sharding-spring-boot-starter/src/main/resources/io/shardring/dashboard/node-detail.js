// All about the selected node: its charts, replicas and hot keys.

import { chart } from './chart.js';
import { colour } from './colours.js';
import { $, h, render } from './dom.js';
import * as format from './format.js';
import { hotKeyTable } from './hot-keys.js';
import { figure, nodeName, notice, table, upOrDown } from './widgets.js';

export function showDetail(node, placement) {
  render($('detail'), node && [
    h('header', {}, h('h2', {}, nodeName(node.name)), upOrDown(node.status), node.address !== node.name && h('p', { class: 'muted mono' }, node.address)),
    node.error && notice('bad', node.error),
    facts(node, placement),
    charts(node),
    node.members?.length > 0 && members(node.members),
    node.hotKeys?.length > 0 && hotKeyTable(node.hotKeys.slice(0, 5)),
  ]);
}

function facts({ weight, share, held, spans, label, server, traffic }, placement) {
  const limit = server?.memoryLimitBytes;
  const list = [
    ['Weight', weight],
    ['Share', `${held == null ? '' : `${format.percent(held)} real, `}${format.percent(share)} expected`],
    ['Memory', server && format.bytes(server.memoryBytes) + (limit ? ` of ${format.bytes(limit)}` : ', no limit')],
    ['Connections', server?.clients],
    ['Queued', traffic?.queued],
    ['Label', label],
    [placement.type === 'range' ? 'Range' : 'Slots', spans],
  ];
  return h('dl', { class: 'facts' }, list
    .filter(([, value]) => value != null && value !== '')
    .map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))));
}

const charts = ({ name, traffic }) => h('div', { class: `charts ${colour(name)}`, 'data-key': 'charts' },
  figure('Commands/s', format.rate(traffic?.commandsPerSecond), chart(['commandsPerSecond'], name, format.rate)),
  figure('Latency: p99 · p50 (dashed)', [format.millis(traffic?.p99Millis), traffic?.p50Millis != null && h('span', { class: 'muted' }, ` · ${format.millis(traffic?.p50Millis)}`)],
    chart(['p99Millis', 'p50Millis'], name, format.millis)),
  figure('Errors/s', format.rate(traffic?.errorsPerSecond), chart(['errorsPerSecond'], name, format.rate)));

const members = servers => table('Primary and replicas', servers, [
  ['Server', member => member.address, 'mono'],
  ['Role', member => member.role],
  ['Status', member => upOrDown(member.status)],
  ['Lag', member => format.bytes(member.lagBytes), 'number'],
  ['Last heard', member => (member.lagSeconds == null ? '–' : `${format.duration(member.lagSeconds)} ago`), 'number wide'],
]);
