// Builds elements and brings the page in line with them. Strings only ever become text nodes, so markup in a key is inert.

export const $ = id => document.getElementById(id);

/** An HTML element. Attributes and children that are null, undefined or false are left out. */
export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const isPresent = value => value != null && value !== false;

const toNodes = children =>
  children.flat(Infinity).filter(isPresent).map(child => (child instanceof Node ? child : new Text(child)));

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (isPresent(value)) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...toNodes(children));
  return element;
}

/**
 * Makes the parent's content equal to the children, changing only what differs, so that focus, selection and scrolling
 * survive a refresh. Siblings are matched by data-key, or else by tag and order. Listeners are not carried over: use `on`.
 */
export function render(parent, ...children) {
  const existing = byIdentity(parent.childNodes);
  const nodes = [...byIdentity(toNodes(children))].map(([identity, wanted]) => {
    const node = existing.get(identity);
    existing.delete(identity);
    return node ? patch(node, wanted) : wanted;
  });
  existing.forEach(node => node.remove());
  arrange(parent, nodes);
}

function byIdentity(nodes) {
  const counts = new Map();
  return new Map([...nodes].map(node => {
    const kind = `${node.nodeName} ${node.dataset?.key ?? ''}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return [`${counts.get(kind)} ${kind}`, node];
  }));
}

function patch(node, wanted) {
  if (node.isEqualNode(wanted)) return node;
  if (node instanceof Text) {
    if (!isSelected(node)) node.data = wanted.data;
    return node;
  }
  for (const name of node.getAttributeNames()) {
    // The user opens and closes a details element.
    if (!wanted.hasAttribute(name) && name !== 'open') node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  render(node, [...wanted.childNodes]);
  return node;
}

/** Only a selection within one text holds it still. "Select all" must not freeze the page. */
function isSelected(text) {
  const { anchorNode, focusNode, anchorOffset, focusOffset } = getSelection();
  return anchorNode === text && focusNode === text && anchorOffset !== focusOffset;
}

/** Moving an element takes its focus away, so the others move round the focused one. */
function arrange(parent, nodes) {
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** Listens for events on whatever matches the selector within the parent, now or later. */
export function on(parent, type, selector, listener) {
  parent.addEventListener(type, event => {
    const element = event.target.closest(selector);
    if (element) listener(element);
  });
}

export function onSubmit(form, listener) {
  form.addEventListener('submit', event => {
    event.preventDefault();
    listener();
  });
}

/** Runs the work unless the button is busy with it. It is not disabled meanwhile, because it would lose the focus. */
export async function whileBusy(button, work) {
  if (button.ariaDisabled === 'true') return;
  button.ariaDisabled = 'true';
  try {
    await work();
  } finally {
    button.ariaDisabled = null;
  }
}
