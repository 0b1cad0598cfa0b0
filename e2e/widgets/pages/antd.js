import * as A from "antd";
import dayjs from "dayjs";
import { createElement as h } from "react";
import { countries, folders, fruits, matching, options, people } from "./data.js";
import { controlled } from "./react.js";
import { stage } from "./stage.js";

const labelled = (label, control) => h(A.Form, { layout: "vertical" }, h(A.Form.Item, { label, htmlFor: "field" }, control));

// field is a labelled control, whose onChange is given the value or an event.
const field = (Component, label, initial, props, plain) => controlled(initial, (value, set) =>
  labelled(label, h(Component, { id: "field", value, onChange: (given) => set(given?.target ? given.target.value : given), ...props })), plain);

const checkbox = (label, props) =>
  controlled(false, (checked, set) => h(A.Checkbox, { checked, onChange: (event) => set(event.target.checked), ...props }, label));

const slider = (label, initial, props) => field(A.Slider, label, initial, { ariaLabelForHandle: label, ...props });

const day = (value) => value?.format("YYYY-MM-DD");
const treeData = folders((name, children) => ({ key: name, value: name, title: name, label: name, children }));
const columns = [
  { title: "Name", dataIndex: "name" },
  { title: "City", dataIndex: "city" },
  { title: "Age", dataIndex: "age", sorter: (a, b) => a.age - b.age },
];
const table = (props) => h(A.Table, { columns, dataSource: people(), rowKey: "name", ...props });
const dollars = {
  formatter: (value) => `$ ${value}`.replace(/\B(?=(\d{3})+$)/g, ","),
  parser: (text) => text.replace(/[$\s,]/g, ""),
  style: { width: 200 },
};

stage({
  text: field(A.Input, "Name", "Old name", { allowClear: true }),
  textarea: field(A.Input.TextArea, "Notes", "", { rows: 4 }),
  number: field(A.InputNumber, "Quantity", 3, { min: 1, max: 100 }),
  validated: controlled("", (_, set) => h(A.Form, { layout: "vertical", onValuesChange: ({ email }) => set(email) },
    h(A.Form.Item, { label: "Email", name: "email", rules: [{ type: "email", message: "This is not an email address" }] }, h(A.Input)))),
  code: field(A.Input.OTP, "Code", ""),
  "amount-digits": field(A.InputNumber, "Amount", 1000, dollars),
  "amount-formed": field(A.InputNumber, "Amount", 1000, dollars),

  date: field(A.DatePicker, "Arrival", null, {}, day),
  "date-replace": field(A.DatePicker, "Arrival", dayjs("2025-11-30"), {}, day),
  "date-range": field(A.DatePicker.RangePicker, "Stay", null, {}, (days) => days?.map(day)),
  time: field(A.TimePicker, "Start", null, {}, (value) => value?.format("HH:mm:ss")),
  calendar: field(A.DatePicker, "Arrival", dayjs("2027-03-01"), {}, day),

  select: field(A.Select, "Fruit", "Apple", { options: options(fruits) }),
  "select-long": field(A.Select, "Country", null, { options: options(countries) }),
  "select-multiple": field(A.Select, "Fruit", [], { options: options(fruits), mode: "multiple" }),
  cascader: field(A.Cascader, "Folder", [], { options: treeData }),
  "select-search": field(A.Select, "Country", null, { options: options(countries), showSearch: true }),
  tags: field(A.Select, "Tags", [], { options: options(fruits), mode: "tags" }),
  autocomplete: controlled("", (value, onChange) =>
    labelled("Country", h(A.AutoComplete, { id: "field", value, onChange, options: value ? options(matching(countries, value)) : [] }))),

  checkbox: checkbox("Newsletter"),
  switch: field(A.Switch, "Notifications", false),
  radio: field(A.Radio.Group, "Fruit", "Apple", { options: fruits }),
  "radio-buttons": field(A.Radio.Group, "Fruit", "Apple", { options: fruits, optionType: "button" }),
  segmented: field(A.Segmented, "Fruit", "Apple", { options: fruits }),

  slider: slider("Volume", 30),
  "slider-range": slider("Price", [20, 40], { range: true }),

  tree: controlled([], (selectedKeys, set) => h(A.Tree, { treeData, selectedKeys, onSelect: set, defaultExpandAll: true })),
  "tree-directory": controlled([], (selectedKeys, set) => h(A.Tree.DirectoryTree, { treeData, selectedKeys, onSelect: set })),
  "tree-checkbox": controlled([], (checkedKeys, set) => h(A.Tree, { treeData, checkable: true, checkedKeys, onCheck: set, defaultExpandAll: true })),
  "tree-select": field(A.TreeSelect, "Folder", null, { treeData, treeDefaultExpandAll: true }),
  "tree-drag": controlled(null, (_, set) => h(A.Tree, {
    treeData, draggable: true, blockNode: true, defaultExpandAll: true, onDrop: ({ dragNode, node }) => set([dragNode.key, node.key]),
  })),

  "table-select": controlled([], (selectedRowKeys, onChange) => table({ rowSelection: { selectedRowKeys, onChange } })),
  "table-sort": controlled(null, (_, set) => table({ onChange: (_page, _filters, { field, order }) => set([field, order]) })),

  "max-length": field(A.Input, "Code", "", { maxLength: 4 }),
  "switch-fixed": field(A.Switch, "Notifications", false, { onChange() {} }),
  "slider-off-step": slider("Volume", 30, { step: 10 }),
  "option-disabled": field(A.Select, "Fruit", "Apple", { options: options(fruits).map((option) => ({ ...option, disabled: option.value === "Cherry" })) }),
});
