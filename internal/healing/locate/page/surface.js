/**
 * The id of the field, or of the label that is shown in place of a hidden one.
 * @param {Element} field
 */
function visibleSurface(field) {
  return rpa.hold([field, ...rpa.labelsOf(field)].find(rpa.isVisible) ?? field);
}
