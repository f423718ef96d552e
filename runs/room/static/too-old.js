// In old syntax, so that it runs where phone.js cannot. That needs iOS 14 or Chrome 86.
function sayTooOld() {
  document.getElementById("too-old").hidden = false;
}
if (!Element.prototype.replaceChildren) sayTooOld();
window.addEventListener("error", function (event) {
  if (event.error instanceof SyntaxError) sayTooOld();
});
