// Fills the page from its data.

const data = JSON.parse(byId("data").textContent);
byId("data").remove();

function findingCard({ title, cost, text, fix, example }) {
  const show = element("button", { type: "button", title: "Show an example in the timeline" }, "Show");
  show.addEventListener("click", () => {
    timeline.frame(example.start_ns, example.end_ns, example.process);
    byId("timeline").scrollIntoView({ block: "nearest" });
  });
  return element(
    "article",
    {},
    element("h3", {}, title, show),
    element("div", { className: "cost" }, `Costs ${cost}`),
    element("p", {}, text.replace(/(\d) ([nµm]?s|[kMGT]?B)\b/g, "$1\u00a0$2")),
    element("p", {}, element("b", {}, "Fix: "), fix),
  );
}

document.title = `${data.subject} – wavetap`;
byId("subject").textContent = data.subject;
define(byId("figures"), data.figures);
byId("warnings").append(...data.warnings.map((text) => element("li", {}, text)));
byId("findings").append(...(data.findings.length ? data.findings.map(findingCard) : [data.no_findings]));
byId("tables").append(...data.tables.map(sortableTable));
byId("merged").textContent = data.timeline.note;
const timeline = new Timeline(data.timeline);
