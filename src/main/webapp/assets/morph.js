// Brings a part of the page up to date in place. Elements stay the same objects, so focus, scroll positions,
// open details and typed text are untouched.

/** Whether the person is using this element in a way that new content would spoil. */
function held(element) {
  return element.matches("[data-keep], [data-selectable]:has(input[name=ids]:checked)");
}

function selected(text) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(text, true);
}

function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
}

// Not node.id, which on a form is its field of that name.
const idOf = (node) => node.getAttribute?.("id");

const alike = (old, fresh) => old.nodeName === fresh.nodeName && idOf(old) === idOf(fresh);

function morphChildren(old, fresh) {
  // What has gone is removed first, so that what stays never has to move, which would take its focus.
  const ids = new Set([...fresh.children].map(idOf));
  [...old.children].filter((child) => idOf(child) && !ids.has(idOf(child))).forEach((child) => child.remove());
  let next = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const known = idOf(wanted) && [...old.children].find((child) => alike(child, wanted));
    while (known && next && next !== known && !idOf(next)) {
      next = next.nextSibling;
      (next ? next.previousSibling : old.lastChild).remove();
    }
    const match = known || (next && alike(next, wanted) ? next : null);
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match ?? wanted, next);
    if (match) morph(match, wanted);
  }
  while (next) {
    const surplus = next;
    next = next.nextSibling;
    surplus.remove();
  }
}

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue && !selected(old)) old.nodeValue = fresh.nodeValue;
  } else if (!held(old)) {
    copyAttributes(old, fresh);
    if (!old.matches("[data-chart]")) morphChildren(old, fresh);
  }
}
