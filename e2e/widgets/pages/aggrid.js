import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { countries, people } from "./data.js";
import { stage } from "./stage.js";

ModuleRegistry.registerModules([AllCommunityModule]);

const grid = (options, state) => (root) => {
  root.style.height = "360px";
  const api = createGrid(root, { rowData: people(), defaultColDef: { flex: 1 }, ...options });
  return { state: () => state(api), dispose: () => api.destroy() };
};

// columns gives the fields their definitions, with more for those that are named.
const columns = (more = {}) => ["name", "city", "age", ...(more.active ? ["active"] : [])].map((field) => ({ field, ...more[field] }));

const column = (field) => (api) => {
  const values = [];
  api.forEachNodeAfterFilterAndSort((node) => values.push(node.data[field]));
  return values;
};

const selected = (api) => api.getSelectedRows().map((row) => row.name);
const editable = { editable: true };
const cities = { ...editable, cellEditor: "agSelectCellEditor", cellEditorParams: { values: ["Cairo", "Lisbon", "Oslo", "Riga", "Taipei"] } };
const rowSelection = { mode: "multiRow" };

stage({
  "edit-text": grid({ columnDefs: columns({ city: editable }) }, column("city")),
  "type-in-cell": grid({ columnDefs: columns({ city: editable }) }, column("city")),
  "edit-number": grid({ columnDefs: columns({ age: editable }) }, column("age")),
  "edit-select": grid({ columnDefs: columns({ city: cities }) }, column("city")),
  "edit-boolean": grid({ columnDefs: columns({ active: editable }) }, column("active")),
  "select-row": grid({ columnDefs: columns(), rowSelection }, selected),
  "select-far-row": grid({ columnDefs: [{ field: "name" }], rowData: countries.map((name) => ({ name })), rowSelection }, selected),
  sort: grid({ columnDefs: columns() }, column("name")),
  filter: grid({ columnDefs: columns({ city: { filter: true, floatingFilter: true } }) }, column("name")),
  "drag-row": grid({ columnDefs: columns(), rowDragManaged: true, rowDragEntireRow: true }, column("name")),
  "drag-column": grid({ columnDefs: columns() }, (api) => api.getColumnState().map((state) => state.colId)),
});
