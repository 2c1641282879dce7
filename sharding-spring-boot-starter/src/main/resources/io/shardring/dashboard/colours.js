// Gives each node a colour, which it keeps while the page is open. With more nodes than colours, they repeat.

import { FEW } from './figures.js';
import { naturally } from './format.js';

const assigned = new Map();

/** The CSS class that sets --node. */
export function colour(name) {
  if (!assigned.has(name)) assigned.set(name, `colour-${assigned.size % FEW}`);
  return assigned.get(name);
}

/** Deals in name order, so that neighbours differ. */
export const dealColours = names => names.toSorted(naturally).forEach(colour);
