// A grid cell that shows the server's escaped markup. A button in it reports its `data-cell`.
(window.dashAgGridComponentFunctions ??= {}).MarkupCell = ({ value, setData }) => {
  const onClick = ({ target, detail }) => {
    const pressed = target.closest("[data-cell]");
    if (pressed && detail < 2) setData(JSON.parse(pressed.dataset.cell));
  };
  return React.createElement("div", { className: "markup-cell", onClick }, React.createElement(components.Static, { markup: value }));
};
