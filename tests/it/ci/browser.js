// Appended to a report: uses it as a reader would, and leaves what was seen in the page.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.innerText);
  const grid = () => ({ rows: all(".grid tbody tr").length, cells: all(".grid td").length });
  const type = (text) => {
    document.querySelector("#search").value = text;
    document.querySelector("#search").dispatchEvent(new Event("input", { bubbles: true }));
  };
  const seen = { all: grid(), plots: all(".plots svg").length, closed: texts("details pre") };

  document.querySelector("#only-failures").click();
  seen.failures = grid();
  type("wrong.sh");
  seen.named = grid();
  document.querySelector("summary").click();
  seen.opened = { input: texts("details[open] pre")[0], marked: texts("details[open] mark") };
  document.querySelector(".grid td button").click();
  seen.dialog = texts("dialog[open] mark");
  document.querySelector("dialog button").click();
  type("no such name");
  seen.nothing = texts("main")[0];

  type("");
  all("summary").forEach((summary) => summary.click());
  seen.injected = all("img, main b:not(.plot b)").length;
  seen.showsMarkup = texts("main")[0].includes("script><img src=x");
  seen.overflows = document.documentElement.scrollWidth > document.documentElement.clientWidth;
  document.body.textContent = `SEEN ${JSON.stringify(seen)} SEEN`;
}
