// Settings to commit, with a button that copies them.

import { h, on } from './dom.js';

let copied;

const label = text => (text === copied ? 'Copied' : 'Copy');

export const yamlBlock = text => h('div', { class: 'yaml' },
  h('pre', { tabindex: 0, role: 'group', 'aria-label': 'Settings as YAML' }, text),
  h('button', { type: 'button', 'aria-live': 'polite' }, label(text)));

// Copies the selection, because the clipboard API is missing on plain HTTP, which management ports often use.
on(document, 'click', '.yaml button', button => {
  const settings = button.previousSibling;
  getSelection().selectAllChildren(settings);
  copied = document.execCommand('copy') ? settings.textContent : undefined;
  button.textContent = label(settings.textContent);
});

on(document, 'focusout', '.yaml button', button => {
  copied = undefined;
  button.firstChild.data = 'Copy';
});
