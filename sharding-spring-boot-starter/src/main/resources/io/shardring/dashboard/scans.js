// The two scans that run on request: for big keys, and for misplaced ones.

import * as api from './api.js';
import { $, h, render, whileBusy } from './dom.js';
import * as format from './format.js';
import { Poller } from './poller.js';
import { code, nodeName, note, notice, progressBar, table } from './widgets.js';
import { yamlBlock } from './yaml.js';

export function setUpScans() {
  render($('big-keys'), bigKeys({ state: 'NONE' }));
  scan($('scan'), $('big-keys'), bigKeys, '/big-keys', () => api.post('/big-keys')).now();
  // Merely asking would start this one.
  render($('verification'), note('Scans every node, and checks that each key is where the layout looks for it.'));
  scan($('verify'), $('verification'), verification, '/verify', () => api.get('/verify', { refresh: true }));
}

/** Shows the scan's report, and asks for it again while it runs. */
function scan(button, panel, view, path, start) {
  let running = false;

  async function show(request) {
    try {
      const report = await request;
      running = report.state === 'RUNNING';
      render(panel, view(report));
    } catch (error) {
      running = false;
      render(panel, notice('bad', error.message));
    }
  }

  const poller = new Poller(() => show(api.get(path)), () => (running ? 1 : 0));
  button.addEventListener('click', () => whileBusy(button, async () => {
    render(panel, note('Scanning…'));
    await show(start());
    if (running) poller.now();
  }));
  return poller;
}

const scanning = (done, total) => [
  progressBar('Keys scanned', done, total),
  note(`${format.count(done)} of about ${format.plural(total, 'key')} scanned.`),
];

function bigKeys({ state, scanned, total, keys = [], errors = [] }) {
  if (state === 'NONE') return note('Scans every node in the background, and lists the keys that take the most memory.');
  return [
    state === 'RUNNING' ? scanning(scanned, total) : note(`${format.plural(scanned, 'key')} scanned.`),
    errors.length > 0 && notice('warn', format.some(errors, 3)),
    keys.length > 0 && table('Big keys', keys, [
      ['Key', each => code(each.key), 'fill'],
      ['Node', each => nodeName(each.node)],
      ['Type', each => each.type, 'wide'],
      ['Size', each => format.bytes(each.bytes), 'number'],
    ]),
  ];
}

function verification({ state, summary, scanned, expected, nodes, fits }) {
  if (state === 'RUNNING') return scanning(scanned, expected);
  const troubled = nodes.filter(node => node.misplaced > 0 || node.problem);
  return [
    notice({ OK: 'good', MISPLACED: 'bad' }[state] ?? 'warn', summary),
    troubled.length > 0 && table('Misplaced keys', troubled, [
      ['Node', node => nodeName(node.name)],
      ['Misplaced', node => format.count(node.misplaced), 'number'],
      ['Examples', node => [node.problem, ...node.examples].filter(Boolean).map(text => h('p', {}, text)), 'fill'],
    ]),
    fits.map(fit => h('details', {},
      h('summary', {}, `${fit.placement} would find ${format.percent(fit.share)} of the keys`),
      fit.note && note(fit.note),
      yamlBlock(fit.yaml))),
  ];
}
