// The list of nodes, which can be sorted and filtered. In a long list, those that need attention come first.

import { $, h, on, render } from './dom.js';
import { FEW, max } from './figures.js';
import * as format from './format.js';
import { badge, bar, nodeName, upOrDown } from './widgets.js';

const trouble = node => (node.up ? Object.values(node.warnings).filter(Boolean).length : 10);
const signed = part => `${part < 0 ? '−' : '+'}${Math.abs(Math.round(100 * part))}%`;

const status = ({ status, up, warnings }) => [
  upOrDown(status),
  warnings.replica && badge('warn', 'Replica'),
  up && warnings.hot && badge('warn', 'Hot key'),
];

const share = (node, scale) => h('span', { class: 'gauge' },
  bar(node.held / scale, { mark: node.share / scale, tone: node.warnings.skewed ? 'warn' : '' }),
  h('span', { class: 'pair' }, format.percent(node.held), h('span', { class: 'muted' }, ` / ${format.percent(node.share)}`)));

function skew({ skew, warnings }) {
  if (skew == null) return '–';
  return warnings.skewed ? badge('warn', signed(skew)) : h('span', { class: 'muted' }, Math.abs(skew) < 0.005 ? '0%' : signed(skew));
}

function memory({ server, memoryUse, warnings }) {
  const use = `${Math.round(100 * memoryUse)}%`;
  return h('span', { class: 'gauge' },
    format.bytes(server?.memoryBytes),
    memoryUse != null && bar(memoryUse, { tone: warnings.full ? 'warn' : '' }),
    memoryUse != null && h('span', { class: 'use' }, warnings.full ? badge('warn', use) : h('span', { class: 'muted' }, use)));
}

const errors = ({ traffic, warnings }) =>
  warnings.failing ? badge('bad', format.rate(traffic.errorsPerSecond)) : format.rate(traffic?.errorsPerSecond);

/** `rank` sorts, the highest first; ties go by name. */
const COLUMNS = [
  { title: 'Node', rank: () => 0, cell: node => h('button', { type: 'button', class: 'plain' }, nodeName(node.name)) },
  { title: 'Status', rank: trouble, cell: status, style: 'badges' },
  { title: 'Keys', rank: node => node.keys, cell: node => format.count(node.keys), style: 'number' },
  { title: 'Real / expected share', rank: node => node.share, cell: share, style: 'number wide' },
  { title: 'Skew', rank: node => node.skew && Math.abs(node.skew), cell: skew, style: 'number' },
  { title: 'Memory', rank: node => node.server?.memoryBytes, cell: memory, style: 'number wide' },
  { title: 'Cmd/s', rank: node => node.traffic?.commandsPerSecond, cell: node => format.rate(node.traffic?.commandsPerSecond), style: 'number wide' },
  { title: 'p99', rank: node => node.traffic?.p99Millis, cell: node => format.millis(node.traffic?.p99Millis), style: 'number wider' },
  { title: 'Errors/s', rank: node => node.traffic?.errorsPerSecond, cell: errors, style: 'number wider' },
];

const ordered = (nodes, rank) => nodes.toSorted((a, b) => (rank(b) ?? -1) - (rank(a) ?? -1) || format.naturally(a.name, b.name));

export const worstOf = nodes => ordered(nodes, trouble)[0];

/** `select` is told of the node that the user has chosen. */
export function nodeTable(select) {
  const table = $('nodes');
  let nodes, selected, chosenColumn;
  let places = new Map();

  function draw() {
    const column = chosenColumn ?? COLUMNS[nodes.length > FEW ? 1 : 0];
    // Rows must not slip away from under the pointer or the keyboard.
    const inUse = table.querySelector('tbody:hover, tbody:focus-within');
    const sorted = ordered(nodes, inUse ? node => -(places.get(node.name) ?? nodes.length) : column.rank);
    places = new Map(sorted.map((node, place) => [node.name, place]));
    const filter = nodes.length > FEW ? $('filter').value.trim().toLowerCase() : '';
    const shown = sorted.filter(node => `${node.name}\n${node.address}`.toLowerCase().includes(filter));
    const tabStop = shown.find(node => node.name === selected) ?? shown[0];
    const scale = 1.15 * max(nodes, node => Math.max(node.share, node.held ?? 0));
    $('filter').hidden = nodes.length <= FEW;
    render($('nodes-note'), filter ? `${shown.length} of ${nodes.length} match` : attention(nodes));
    render(table,
      h('thead', {}, h('tr', {}, COLUMNS.map(each => heading(each, column)))),
      h('tbody', {}, shown.map(node => row(node, scale, node.name === selected, node === tabStop))));
  }

  on(table, 'click', '[data-column]', button => {
    chosenColumn = COLUMNS[button.dataset.column];
    draw();
  });
  on(table, 'click', '[data-node]', clicked => select(clicked.dataset.node));
  table.addEventListener('keydown', event => {
    const from = event.target.closest('[data-node]');
    const to = from && {
      ArrowDown: from.nextSibling, ArrowUp: from.previousSibling, Home: from.parentNode.firstChild, End: from.parentNode.lastChild,
    }[event.key];
    if (!to) return;
    event.preventDefault();
    to.querySelector('button').focus();
    select(to.dataset.node);
  });
  $('filter').addEventListener('input', draw);

  return (latest, name) => {
    [nodes, selected] = [latest, name];
    draw();
  };
}

function attention(nodes) {
  const number = nodes.filter(trouble).length;
  return number ? `${number} of ${nodes.length} ${number === 1 ? 'needs' : 'need'} attention` : 'None needs attention';
}

function heading(column, sortedBy) {
  const index = COLUMNS.indexOf(column);
  return h('th', { class: column.style, 'aria-sort': column === sortedBy && (index ? 'descending' : 'ascending') },
    h('button', { type: 'button', class: 'plain', 'data-column': index }, column.title));
}

/** The table is one stop for the Tab key; the arrow keys move within it. */
function row(node, scale, isSelected, isTabStop) {
  const element = h('tr', { 'data-key': node.name, 'data-node': node.name, 'aria-current': isSelected && 'true' },
    COLUMNS.map(({ cell, style }) => h('td', { class: style }, cell(node, scale))));
  element.querySelector('button').tabIndex = isTabStop ? 0 : -1;
  return element;
}
