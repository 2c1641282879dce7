// Asks for the ring's state, and hands it to the panels.

import * as api from './api.js';
import { showBalance } from './balance.js';
import { dealColours } from './colours.js';
import { $, render } from './dom.js';
import { editorPanel } from './editor.js';
import { assess, totalTraffic } from './figures.js';
import * as history from './history.js';
import { showHotKeys } from './hot-keys.js';
import { showInstances } from './instances.js';
import { showDetail } from './node-detail.js';
import { nodeTable, worstOf } from './node-table.js';
import { Poller } from './poller.js';
import { progressPanel } from './progress.js';
import { ringPanel } from './ring-panel.js';
import { setUpScans } from './scans.js';
import { showConnection, showSummary } from './summary.js';
import { yamlBlock } from './yaml.js';

let state, lastAnswer, selected;

const seconds = () => Number($('refresh').value);
const poller = new Poller(load, seconds);
const refresh = () => poller.now();
const showNodes = nodeTable(select);
const showRing = ringPanel(select);
const panels = [showSummary, progressPanel(refresh), editorPanel(refresh), showHotKeys, showInstances];

function select(name) {
  const node = state.nodes.find(each => each.name === name) ?? worstOf(state.nodes);
  selected = node?.name;
  showNodes(state.nodes, selected);
  showRing(state, selected);
  showBalance(state.nodes, selected);
  showDetail(node, state.placement);
}

async function load() {
  let answer;
  try {
    answer = await api.get();
  } catch (error) {
    showConnection(error, lastAnswer, seconds() > 0);
    return;
  }
  lastAnswer = new Date();
  state = { ...answer, nodes: assess(answer) };
  dealColours(state.nodes.map(node => node.name));
  history.setRefresh(seconds());
  history.record(state.nodes, totalTraffic(state.nodes));
  document.querySelector('main').hidden = false;
  showConnection(null);
  panels.forEach(show => show(state));
  select(selected);
  render($('settings'), yamlBlock(state.yaml));
}

$('refresh').addEventListener('change', refresh);
setUpScans();
refresh();
