// A table that sorts by any column: by value, not by the text that shows it.

function sortableTable({ title, note, columns, rows }) {
  const body = element("tbody");
  const className = (column) => (columns[column].unit === "text" ? "text" : "");
  const cell = (value, column) =>
    element("td", { className: className(column) }, value === null ? "–" : format[columns[column].unit](value));
  const lines = rows.map((values) => ({ values, line: element("tr", {}, ...values.map(cell)) }));
  const fill = () => body.replaceChildren(...lines.map(({ line }) => line));

  const heads = columns.map(({ label, unit }, column) => {
    const head = element("th", { className: className(column) }, element("button", { type: "button" }, label));
    head.addEventListener("click", () => {
      const ascending = head.ariaSort ? head.ariaSort === "descending" : unit === "text";
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = ascending ? "ascending" : "descending";
      const compare = unit === "text" ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => (a ?? -1) - (b ?? -1);
      lines.sort((a, b) => (ascending ? 1 : -1) * compare(a.values[column], b.values[column]));
      fill();
    });
    return head;
  });
  fill();
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body);
  const parts = [element("h2", {}, title), element("div", { className: "table" }, table)];
  return element("section", {}, ...parts, element("p", { className: "note" }, note));
}
