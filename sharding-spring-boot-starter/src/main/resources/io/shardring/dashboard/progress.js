// A move under way, the buttons that steer it, and the settings to commit at its end.

import * as api from './api.js';
import { confirmed } from './confirm.js';
import { $, h, onSubmit, render, whileBusy } from './dom.js';
import * as format from './format.js';
import { figure, note, notice, progressBar } from './widgets.js';
import { yamlBlock } from './yaml.js';

const TITLES = {
  WAITING: 'Waiting to move to revision',
  PREPARING: 'Telling the instances of revision',
  MOVING: 'Moving keys to revision',
  PAUSED: 'Paused on the way to revision',
};

/** `refresh` asks for the state at once. */
export function progressPanel(refresh) {
  let state, paused;
  /** The last revision whose settings the user needs no telling of. */
  let known;

  const steer = (button, path, body) => whileBusy(button, async () => {
    render($('progress-answer'));
    await api.post(path, body).catch(error => render($('progress-answer'), notice('bad', error.message)));
    refresh();
  });

  async function reverse() {
    const { revision, keysMoved } = state.reshard;
    const sure = await confirmed(`Reverse the move to revision ${revision}?`, 'Reverse the move',
      h('p', {}, `${format.plural(keysMoved, 'moved key')} will go back, with the writes made meanwhile. The old layout then has revision ${revision + 1}.`),
      note(`This is the ring of ${format.some(state.nodes.map(node => node.name))}, through ${location.host}.`));
    if (!sure) return;
    // Someone else may have reversed it while the dialog was open, and a second reversal would undo theirs.
    if (state.reshard && state.reshard.revision !== revision) {
      render($('progress-answer'), notice('warn', 'The move changed meanwhile, so nothing was reversed.'));
    } else {
      await steer($('reverse'), '/reverse');
    }
  }

  $('pause').addEventListener('click', () => steer($('pause'), paused ? '/resume' : '/pause'));
  $('reverse').addEventListener('click', reverse);
  onSubmit($('throttle'), () => steer($('throttle').querySelector('button'), '/throttle', { keysPerSecond: Number($('limit').value) }));
  $('dismiss').addEventListener('click', () => {
    known = state.revision;
    $('finished').hidden = true;
    $('edit').focus();
  });

  return latest => {
    state = latest;
    const { reshard, phase, revision } = state;
    const moving = Boolean(reshard) && reshard.state !== 'WAITING';
    if (phase !== 'STARTING') known ??= moving ? revision - 1 : revision;
    const finished = phase === 'STABLE' && !reshard && revision > known;
    const losesFocus = !reshard && $('progress').contains(document.activeElement);
    $('progress').hidden = !reshard;
    $('finished').hidden = !finished;
    $('steering').hidden = !moving || !state.admin;
    if (reshard) {
      paused = reshard.state === 'PAUSED';
      render($('progress-title'), `${TITLES[reshard.state]} ${reshard.revision}`);
      render($('pause'), paused ? 'Resume' : 'Pause');
      render($('progress-body'), moving && progress(reshard), reshard.message && notice('warn', reshard.message));
    } else {
      render($('progress-answer'));
    }
    if (finished) {
      render($('finished-title'), `The move to revision ${revision} is done`);
      render($('finished-yaml'), yamlBlock(state.yaml));
    }
    if (losesFocus) $(finished ? 'finished-title' : 'edit').focus();
  };
}

const progress = ({ keysMoved, keysLeft, keysPerSecond, secondsLeft, limit }) => [
  progressBar('Keys moved', keysMoved, keysMoved + keysLeft),
  h('div', { class: 'figures', 'data-key': 'figures' },
    figure('Done', format.percent(keysMoved / (keysMoved + keysLeft))),
    figure('Keys moved', format.count(keysMoved)),
    figure('Keys left, about', format.count(keysLeft)),
    figure('Keys a second', format.count(keysPerSecond)),
    figure('Cap', limit ? format.count(limit) : 'none'),
    figure('Time left', format.duration(secondsLeft))),
];
