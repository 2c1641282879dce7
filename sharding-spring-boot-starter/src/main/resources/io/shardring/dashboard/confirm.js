// Asks before a risky action.

import { $, render } from './dom.js';

/** Resolves to whether the user chose the action. The focus starts on Cancel. */
export function confirmed(title, action, ...content) {
  const dialog = $('confirm');
  render($('confirm-title'), title);
  render($('confirm-body'), content);
  render($('confirm-yes'), action);
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), { once: true }));
}
