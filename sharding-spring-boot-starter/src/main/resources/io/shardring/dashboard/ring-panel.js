// The ring as it is now, and the look-up of a key.

import * as api from './api.js';
import { $, h, on, onSubmit, render } from './dom.js';
import { FEW } from './figures.js';
import * as format from './format.js';
import { ring, slotCount } from './ring.js';
import { code, nodeName, notice } from './widgets.js';

const TYPING_PAUSE_MILLIS = 250;

/** `select` is told of a node that the user has clicked or located. */
export function ringPanel(select) {
  let state, selected, map, mapVersion, pointedAt, location, typing;
  let lookUps = 0;

  function centre(highlight) {
    if (location && !pointedAt) return { title: location.node, subtitle: 'owns this key' };
    const node = state.nodes.find(each => each.name === highlight);
    if (node) return { title: node.name, subtitle: `${format.percent(node.share)} of the ring` };
    const nodes = state.nodes.filter(each => each.share > 0).length;
    return { title: format.plural(nodes, 'node'), subtitle: `${map.before ? 'moving to ' : ''}revision ${state.revision}` };
  }

  function draw() {
    // Where colours repeat, one node's arcs can be seen only if the others step back.
    const highlight = pointedAt ?? (state.nodes.length > FEW ? location?.node ?? selected : undefined);
    const down = state.nodes.filter(node => !node.up).map(node => node.name);
    if (map) render($('ring'), ring(map, { ...centre(highlight), highlight, down, marker: location, slots: slotCount(state.placement) }));
  }

  async function locate() {
    const key = $('key').value;
    const lookUp = ++lookUps;
    const answer = key ? await api.get('/locate', { key }).catch(error => error) : null;
    if (lookUp !== lookUps) return;
    location = answer instanceof Error ? null : answer;
    render($('location'), answer instanceof Error ? notice('warn', answer.message) : location && describe(location));
    draw();
    return location;
  }

  async function locateAndSelect() {
    clearTimeout(typing);
    const found = await locate();
    if (found) select(found.node);
  }

  function pickOut(name) {
    if (name === pointedAt) return;
    pointedAt = name;
    draw();
  }

  async function loadMap(version) {
    const isChange = mapVersion !== undefined;
    mapVersion = version;
    try {
      const answer = await api.get('/map');
      if (version !== mapVersion) return;
      map = answer;
      draw();
      if (isChange) locate();
    } catch (error) {
      mapVersion = null;
      render($('ring'), notice('warn', 'The ring cannot be drawn. ', error.message));
      map = null;
    }
  }

  onSubmit($('locate'), locateAndSelect);
  $('key').addEventListener('input', () => {
    clearTimeout(typing);
    typing = setTimeout(locateAndSelect, TYPING_PAUSE_MILLIS);
  });
  on($('placement'), 'click', '[data-node]', shape => select(shape.dataset.node));
  for (const area of [$('placement'), $('nodes')]) {
    for (const type of ['pointerover', 'focusin']) {
      area.addEventListener(type, ({ target }) => pickOut(target.closest('[data-node]')?.dataset.node));
    }
    for (const type of ['pointerleave', 'focusout']) area.addEventListener(type, () => pickOut(undefined));
  }

  return (latest, name) => {
    [state, selected] = [latest, name];
    render($('ring-kind'), format.placement(state.placement));
    const version = `${state.epoch} ${state.phase}`;
    if (version === mapVersion) draw();
    else loadMap(version);
  };
}

const describe = ({ key, node, address, tag, slot }) =>
  h('p', {}, code(key), ' belongs on ', h('strong', {}, nodeName(node)),
    h('span', { class: 'muted' }, address !== node && ` at ${address}`, slot != null && `, in slot ${slot}`, tag !== key && [', by its tag ', code(tag)]));
