// The top of the page: health, notices and totals.

import { sparkline } from './chart.js';
import { $, h, render } from './dom.js';
import { sum, totalTraffic } from './figures.js';
import * as format from './format.js';
import { badge, code, figure, notice } from './widgets.js';

export function showSummary(state) {
  const down = state.nodes.filter(node => !node.up);
  const [tone, words] = health(state, down);
  document.title = tone === 'good' ? 'Shardring' : `${words} · Shardring`;
  render($('health'), badge(tone, words));
  render($('layout'), `Revision ${state.revision} · epoch ${state.epoch} · ${state.phase.toLowerCase()}`);
  render($('notices'), notices(state, down));
  render($('totals'), totals(state.nodes));
}

/** Says that the figures have stopped, or with no error that they are live again. */
export function showConnection(error, lastAnswer, retrying) {
  document.body.classList.toggle('stale', Boolean(error));
  render($('connection'), error && notice('bad',
    h('strong', {}, error.message),
    lastAnswer && ` The figures below are from ${lastAnswer.toLocaleTimeString()}.`,
    error.needsLogin ? [' ', h('a', { href: '' }, 'Reload')] : retrying && ' The page keeps trying.'));
  if (error) {
    document.title = 'Not live · Shardring';
    render($('health'), badge('warn', 'Not live'));
  }
}

function health({ problem, phase, nodes }, down) {
  if (phase === 'STARTING' && !down.length) return ['warn', 'Starting'];
  if (down.length) return ['bad', `${down.length} of ${format.plural(nodes.length, 'node')} down`];
  if (problem) return ['bad', 'Not serving'];
  return ['good', nodes.length === 1 ? 'The node is up' : `All ${nodes.length} nodes up`];
}

const notices = ({ problem, ejected, admin }, down) => [
  problem && notice('bad', h('strong', {}, 'No command is served. '), problem),
  down.length > 0 && notice('bad',
    h('strong', {}, `Down: ${format.some(down.map(node => node.name))}. `),
    `That is ${format.percent(sum(down, node => node.share))} of the ring.`),
  ejected.length > 0 && notice('warn',
    h('strong', {}, `Ejected: ${format.some(ejected)}. `), 'The other nodes serve that share for now.'),
  !admin && notice('info',
    h('strong', {}, 'This page is read-only. '), 'To reshard from here, set ', code('sharding.redis.admin.enabled=true'),
    ', leave Actuator’s access to the endpoint unrestricted, and let only operators reach it.'),
];

function totals(nodes) {
  const traffic = totalTraffic(nodes);
  const ofServers = field => sum(nodes, node => node.server?.[field]);
  const small = text => h('small', {}, text);
  const answering = nodes.filter(node => node.keys != null).length;
  const limited = nodes.every(node => !node.server || node.server.memoryLimitBytes > 0) && ofServers('memoryLimitBytes');
  return [
    figure('Keys', format.count(sum(nodes, node => node.keys)),
      small(`on ${answering < nodes.length ? `${answering} of ` : ''}${format.plural(nodes.length, 'node')}`)),
    figure('Memory', format.bytes(ofServers('memoryBytes')), small(limited ? `of ${format.bytes(limited)}` : ofServers('memoryBytes') ? 'no overall limit' : 'not reported')),
    figure('Connections', format.count(ofServers('clients')), small(`sending ${format.rate(ofServers('commandsPerSecond'))} commands/s`)),
    figure('Commands/s from here', format.rate(traffic.commandsPerSecond), sparkline('commandsPerSecond')),
    figure('Slowest node, p99', format.millis(traffic.p99Millis), sparkline('p99Millis')),
    figure('Errors/s', format.rate(traffic.errorsPerSecond), sparkline('errorsPerSecond')),
  ];
}
