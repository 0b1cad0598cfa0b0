export const countries = `Argentina Australia Austria Belgium Brazil Bulgaria Canada Chile Colombia Croatia Denmark Egypt Estonia
  Finland France Germany Ghana Greece Hungary Iceland India Indonesia Ireland Italy Japan Kenya Latvia Mexico Morocco Nepal Nigeria
  Norway Peru Poland Portugal Romania Spain Sweden Thailand Uruguay Vietnam`.split(/\s+/);

export const fruits = ["Apple", "Banana", "Cherry", "Grape", "Mango"];

export const options = (labels) => labels.map((label) => ({ label, value: label }));

export const matching = (labels, text) => labels.filter((label) => label.toLowerCase().includes(text.toLowerCase()));

export const people = () => [
  { name: "Maria", city: "Lisbon", age: 41, active: false },
  { name: "Chen", city: "Taipei", age: 29, active: false },
  { name: "Olga", city: "Riga", age: 35, active: false },
  { name: "Amir", city: "Cairo", age: 52, active: false },
];

// folders builds a small tree from node(name, children).
export const folders = (node) => [
  node("Documents", [node("Invoices"), node("Letters")]),
  node("Pictures", [node("Holiday"), node("Family")]),
];

export const oldCode = "function old() {\n  return 1;\n}\n";
