// The editor's rows, one for each node. They are built once, so a refresh never touches what is typed.

import { h } from './dom.js';

const HINTS = { name: 'optional', url: 'host:port', range: '1-250000', slots: '0-511,900', label: 'optional' };
const OPTIONAL = ['weight', 'range', 'slots', 'label'];

/** Fills the table's body from the current layout. `changed` is called when a row is added, removed or moved. */
export function nodeForm(body, layout, changed) {
  const table = body.closest('table');
  const originals = new WeakMap();
  let fields = [];

  const input = (row, name) => row.querySelector(`[name=${name}]`);
  const isRemoved = row => row.classList.contains('removed');
  const isBlank = row => !input(row, 'name').value.trim() && !input(row, 'url').value.trim();

  function button(text, label, action, attributes = {}) {
    const element = h('button', { type: 'button', 'aria-label': label, ...attributes }, text);
    element.addEventListener('click', () => {
      action(element.closest('tr'), element);
      changed();
    });
    return element;
  }

  function remove(row, pressed) {
    if (originals.has(row)) {
      pressed.textContent = row.classList.toggle('removed') ? 'Keep' : 'Remove';
      pressed.ariaLabel = `${pressed.textContent} ${originals.get(row).name}`;
    } else {
      row.previousSibling?.querySelector('.remove').focus();
      row.remove();
    }
  }

  /** A node that is in the ring keeps its name and address: to replace its server, it is removed and another added. */
  function addRow(node) {
    const whose = node?.name ?? 'the new node';
    const cell = (name, attributes) => h('td', { 'data-for': OPTIONAL.includes(name) && name },
      h('input', { name, value: node?.[name], placeholder: HINTS[name], 'aria-label': `${name === 'url' ? 'address' : name} of ${whose}`, ...attributes }));
    const fixed = node ? { readonly: true, tabindex: -1 } : {};
    const row = h('tr', {},
      cell('name', fixed), cell('url', fixed), cell('weight', { type: 'number', min: 0, value: node?.weight ?? 1 }),
      cell('range'), cell('slots'), cell('label'),
      h('td', {}, h('div', { class: 'actions end' },
        node && h('label', { class: 'inline lost' }, h('input', { type: 'checkbox', name: 'lost' }), 'Lost: give up its keys'),
        // The neighbour moves, so that this row keeps the focus.
        button('↑', `Move ${whose} up`, own => own.previousSibling && own.after(own.previousSibling), { 'data-for': 'order' }),
        button('↓', `Move ${whose} down`, own => own.nextSibling && own.before(own.nextSibling), { 'data-for': 'order' }),
        button('Remove', `Remove ${whose}`, remove, { class: 'remove' }))));
    if (node) originals.set(row, node);
    row.addEventListener('input', () => (input(row, 'url').required = !isBlank(row)));
    body.append(row);
    return row;
  }

  function showFields() {
    table.querySelectorAll('[data-for]').forEach(element => (element.hidden = !fields.includes(element.dataset.for)));
  }

  const readRow = row => Object.fromEntries(['name', 'url', ...OPTIONAL.filter(name => fields.includes(name))]
    .map(name => [name, input(row, name).value.trim()])
    .filter(([, value]) => value));

  body.replaceChildren();
  layout.forEach(addRow);

  return {
    add() {
      const row = addRow();
      showFields();
      input(row, 'name').focus();
      changed();
    },
    /** Labels mean something only to the placement that they were made for. */
    adapt(nodeFields, keepsType) {
      fields = nodeFields;
      for (const row of body.rows) input(row, 'label').value = (keepsType && originals.get(row)?.label) || '';
      showFields();
    },
    /** Only a node that is down can be given up. */
    markDown(names) {
      for (const row of body.rows) row.classList.toggle('down', names.includes(originals.get(row)?.name));
    },
    read: () => ({
      nodes: [...body.rows].filter(row => !isRemoved(row) && !isBlank(row)).map(readRow),
      lost: [...body.querySelectorAll('.removed.down:has([name=lost]:checked)')].map(row => originals.get(row).name),
    }),
  };
}
