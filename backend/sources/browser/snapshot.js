// The page's HTML, with what its style sheets hide or strike out marked on the elements themselves.
() => {
  const copy = document.documentElement.cloneNode(true);
  const live = document.body ? document.body.querySelectorAll("*") : [];
  const copied = copy.querySelectorAll(":scope > body *");
  live.forEach((element, index) => {
    if (["SCRIPT", "META", "LINK", "STYLE"].includes(element.tagName)) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || style.visibility === "hidden") copied[index].style.display = "none";
    if (style.textDecorationLine.includes("line-through")) copied[index].style.textDecoration = "line-through";
  });
  return copy.outerHTML;
}
