"use strict";

for (const card of document.querySelectorAll(".motif")) {
  const flip = card.querySelector(".flip");
  const reversed = () => flip?.ariaPressed === "true";
  flip?.addEventListener("click", () => {
    flip.ariaPressed = String(!reversed());
    for (const view of card.querySelectorAll(".view")) view.hidden = !view.hidden;
  });
  card.querySelector(".save-logo").addEventListener("click", () => {
    const drawing = new XMLSerializer().serializeToString(card.querySelector(".view:not([hidden]) svg"));
    const link = document.createElement("a");
    link.href = `data:image/svg+xml,${encodeURIComponent(drawing)}`;
    link.download = `${card.dataset.id}${reversed() ? "_reverse" : ""}.svg`;
    link.click();
  });
}
