// Numbers as text. One that is not known reads as a dash.

const known = format => value => (value == null || Number.isNaN(value) ? '–' : format(value));
const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const rounded = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const tenths = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export const count = known(whole.format);
export const rate = known(value => (value < 10 ? tenths : whole).format(value));
export const percent = known(share => (share > 0 && share < 0.0005 ? '<0.1%' : `${(100 * share).toFixed(1)}%`));
export const millis = known(value => (value < 1000 ? `${value.toFixed(value < 10 ? 2 : 0)} ms` : `${(value / 1000).toFixed(1)} s`));

export const bytes = known(value => {
  const units = ['B', 'KB', 'MB', 'GB', 'TB'];
  let unit = 0;
  for (; value >= 1000 && unit < units.length - 1; unit++) value /= 1024;
  return `${rounded.format(value)} ${units[unit]}`;
});

export const duration = known(seconds => {
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes ? `${minutes} min${seconds % 60 ? ` ${seconds % 60} s` : ''}` : `${seconds} s`;
});

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export const shorten = (text, length) => ([...text].length > length ? `${[...text].slice(0, length - 1).join('')}…` : text);

/** The first few names, and how many more there are. */
export const some = (names, limit = 6) =>
  names.slice(0, limit).join(', ') + (names.length > limit ? ` and ${names.length - limit} more` : '');

/** Puts node2 before node10. */
export const naturally = new Intl.Collator('en', { numeric: true }).compare;

export const byName = nodes => nodes.toSorted((a, b) => naturally(a.name, b.name));

export function placement({ type, virtualNodes, ...settings }) {
  const details = [...Object.values(settings), virtualNodes && `${count(virtualNodes)} virtual nodes`].filter(Boolean);
  return details.length ? `${type} (${details.join(', ')})` : type;
}
