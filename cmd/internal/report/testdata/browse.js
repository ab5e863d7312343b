// This follows the page's own script. It uses the page as a reader would, and leaves what is wrong in the title.
const problems = [];
const need = (truth, what) => { if (!truth) problems.push(what); };
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const inside = (x, y, box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
const titles = () => all("details").filter(m => !m.hidden).map(m => m.querySelector("summary b").textContent).join();

need(titles() === "bad.ll and b.ll,good.ll and b.ll,same.ll and b.ll", "the order is " + titles());
need(all(".badge", all("details")[1])[0].classList.contains("different"), "a module that --exact failed is not red");

let absent = 0, sideways = 0;
for (const [i, finding] of all(".finding").entries()) {
  window.scrollTo(0, 0);
  if (i % 2) finding.click();
  else finding.dispatchEvent(new KeyboardEvent("keydown", {key: " ", cancelable: true}));
  need(finding.classList.contains("chosen"), `finding ${i} was not chosen`);
  for (const pane of all(".pane", finding.closest("details"))) {
    const lines = all(".chosen", pane), listing = pane.querySelector(".listing");
    if (lines.length === 0) {
      absent++;
      need(pane.innerText.includes("no counterpart") && getComputedStyle(listing).visibility === "hidden", `finding ${i} leaves old lines`);
      continue;
    }
    need(!pane.innerText.includes("no counterpart"), `finding ${i} has lines, and is said to have none`);
    const range = document.createRange(), text = lines[0].lastChild.firstChild, column = Number(finding.dataset.column);
    range.setStart(text, column);
    range.setEnd(text, column + 1);
    const {x, y} = range.getBoundingClientRect();
    need(inside(x, y, listing.getBoundingClientRect()), `finding ${i} is out of its pane`);
    need(inside(x, y, {left: 0, top: 0, right: innerWidth, bottom: innerHeight}), `finding ${i} is out of the window`);
    sideways += listing.scrollLeft > 0;
  }
}
need(absent > 0 && sideways > 0, `${absent} panes were empty, and ${sideways} went sideways`);

const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255)
  .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
  .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
for (const module of all("details")) module.open = true;
for (const element of all("body *:not(script)")) {
  if (![...element.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
  let behind = element;
  while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
  const [x, y] = [getComputedStyle(element).color, getComputedStyle(behind).backgroundColor].map(luminance);
  need((Math.max(x, y) + 0.05) / (Math.min(x, y) + 0.05) >= 4.5, "low contrast of " + element.className);
}

const filter = (id, property, value) => {
  document.getElementById(id)[property] = value;
  document.getElementById(id).dispatchEvent(new Event("input", {bubbles: true}));
};
filter("failed", "checked", true);
need(titles() === "bad.ll and b.ll,good.ll and b.ll", "those that failed are " + titles());
filter("name", "value", "GOOD");
need(titles() === "good.ll and b.ll", "those that are named so are " + titles());

document.title = `dark ${matchMedia("(prefers-color-scheme: dark)").matches}, problems: [${[...new Set(problems)].join("; ")}]`;
