// Takes a change of layout from the draft through its preview to the start. Only what was previewed can be started.

import * as api from './api.js';
import { confirmed } from './confirm.js';
import { $, onSubmit, render, whileBusy } from './dom.js';
import { byName } from './format.js';
import { nodeForm } from './node-form.js';
import { isOrdered, placementForm } from './placement-form.js';
import { consequences, findings, has, preview } from './plan.js';
import { note, notice } from './widgets.js';

/** `refresh` asks for the state at once. */
export function editorPanel(refresh) {
  let state, nodes, placement;
  /** The state that the draft was made from. */
  let base;
  /** The draft as last sent for a preview, and its plan. Any edit drops both. */
  let request, plan;

  function open() {
    if (state.phase !== 'STABLE') return;
    if ($('editor').hidden) {
      base = state;
      nodes = nodeForm($('draft-nodes'), isOrdered(base.placement) ? base.layout : byName(base.layout), forget);
      placement = placementForm($('draft-placement'), base.placement, adapt);
      adapt();
      markDown();
      forget();
      $('editor').hidden = false;
    }
    $('editor-title').focus();
  }

  function close() {
    if ($('editor').contains(document.activeElement)) $('edit').focus();
    $('editor').hidden = true;
    forget();
  }

  const adapt = () => nodes.adapt(placement.nodeFields(), placement.type() === base.placement.type);
  const markDown = () => nodes?.markDown(state.nodes.filter(node => !node.up).map(node => node.name));

  function forget() {
    request = plan = undefined;
    $('force').checked = false;
    render($('plan'), note('Edit the nodes, then preview to see the new ring, what would move and what the checks find.'));
    render($('plan-verdict'));
    offerStart();
  }

  function offerStart() {
    const possible = Boolean(plan) && state.admin && !has(plan, 'BLOCKER');
    $('force-choice').hidden = !possible || !has(plan, 'FORCEABLE');
    $('start').hidden = !possible || !(plan.ready || $('force').checked);
  }

  async function check() {
    forget();
    // With the revision given, a draft is refused if the ring has changed since it was begun.
    const sent = (request = { ...nodes.read(), placement: placement.read(), revision: base.revision + 1 });
    try {
      const map = await api.post('/map', sent);
      if (sent !== request) return;
      render($('plan'), preview(sent, map));
      render($('plan-verdict'), note('Scanning the keys…'));
      const answer = await api.post('/plan', sent);
      if (sent !== request) return;
      plan = answer;
      render($('plan'), preview(sent, map, plan));
      render($('plan-verdict'), findings(plan));
      offerStart();
    } catch (error) {
      if (sent === request) fail(error);
    }
  }

  async function start() {
    const sent = { ...request, force: $('force').checked };
    if (!await confirmed(`Reshard to revision ${sent.revision}?`, 'Start the move', consequences(base, sent, plan))) return;
    render($('plan-verdict'), note('Checking again and starting…'));
    try {
      await api.post('/reshard', sent);
      close();
    } catch (error) {
      fail(error);
    }
    refresh();
  }

  const fail = error => render($('plan-verdict'), notice('bad', error.message,
    state.revision !== base.revision && ' The ring has changed since this draft was begun. Close it and begin again.'));

  $('edit').addEventListener('click', open);
  $('close-editor').addEventListener('click', close);
  $('add-node').addEventListener('click', () => nodes.add());
  $('draft').addEventListener('input', forget);
  $('force').addEventListener('change', offerStart);
  $('start').addEventListener('click', () => whileBusy($('start'), start));
  onSubmit($('draft'), () => whileBusy($('preview'), check));

  return latest => {
    state = latest;
    $('edit').hidden = false;
    $('edit').ariaDisabled = state.phase === 'STABLE' ? null : 'true';
    render($('edit'), state.admin ? 'Reshard…' : 'Plan a change…');
    markDown();
  };
}
