// The grids' own cells. Most of this is components/grid.py's typed_column: AG Grid's own editor opens
// a moment after the key that asks for it, and loses what is typed meanwhile; these fields are always open.
(() => {
  const app = (window.stancetree ??= {});
  const SENT_WITHIN = 2000; // ms
  let recent = new Map();
  let editedAt = 0;

  // Dash reports only the last of two quick changes, so each report repeats the edits just before it.
  const withRecent = (edit) => {
    if (app.isSaved() && Date.now() - editedAt > SENT_WITHIN) recent = new Map();
    editedAt = Date.now();
    return [...recent.set(`${edit.row} ${edit.field}`, edit).values()];
  };

  const move = (from, steps, oneColumn) => {
    const all = [...from.closest(".data-grid").querySelectorAll("input.typed")];
    const fields = all.filter(({ name }) => !oneColumn || name === from.name);
    const next = fields[fields.indexOf(from) + steps];
    next?.focus();
    next?.select();
    return next;
  };

  const cells = (window.dashAgGridComponentFunctions ??= {});

  // Shows the server's escaped markup: see components/markup.py.
  cells.MarkupCell = ({ value }) => React.createElement("div", { className: "markup-cell" }, React.createElement(components.Static, { markup: value }));

  cells.TypedCell = ({ value, data, colDef: { field, headerName }, setData }) => {
    const input = React.useRef();
    const saved = React.useRef(value);
    React.useEffect(() => {
      if (input.current !== document.activeElement) input.current.value = saved.current = value;
    }, [value]);

    const save = ({ target }) => {
      if (target.value !== saved.current) setData(withRecent({ row: data.id, field, value: (saved.current = target.value) }));
    };
    const onKeyDown = (event) => {
      const { key, target, shiftKey, nativeEvent } = event;
      if (nativeEvent.isComposing) return;
      if (key === "Escape") target.value = saved.current;
      if (key !== "Enter" && key !== "Tab") return;
      save(event);
      if (move(target, shiftKey ? -1 : 1, key === "Enter")) event.preventDefault();
    };
    return React.createElement("input", {
      ref: input,
      className: "typed",
      name: field,
      list: `${field}-options`,
      defaultValue: value,
      placeholder: data[`${field}_hint`],
      "aria-label": `${headerName} of ${data.title}`,
      autoComplete: "off",
      maxLength: 200,
      onBlur: save,
      onKeyDown,
    });
  };
})();
