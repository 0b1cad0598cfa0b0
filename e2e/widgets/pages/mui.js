import * as M from "@mui/material";
import { DateCalendar, DateField, DatePicker, LocalizationProvider, TimePicker } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { RichTreeView } from "@mui/x-tree-view";
import dayjs from "dayjs";
import { createElement as h } from "react";
import { IMaskInput } from "react-imask";
import { countries, folders, fruits } from "./data.js";
import { controlled } from "./react.js";
import { stage } from "./stage.js";

const fromTarget = (set) => (event) => set(event.target.value);
const second = (set) => (_, value) => set(value);

const text = (label, props, initial = "", children = []) =>
  controlled(initial, (value, set) => h(M.TextField, { label, value, onChange: fromTarget(set), fullWidth: true, ...props }, ...children));

const menu = (label, items, initial = "", select = {}) =>
  text(label, { select: true, slotProps: { select } }, initial, items.map((value) => h(select.native ? "option" : M.MenuItem, { value }, value)));

const PhoneInput = ({ ref, onChange, ...props }) =>
  h(IMaskInput, { ...props, mask: "(000) 000-0000", inputRef: ref, onAccept: (value) => onChange({ target: { value } }) });
const phone = text("Phone", { slotProps: { input: { inputComponent: PhoneInput } } });

const picker = (Component, props, initial = null, format = "YYYY-MM-DD") => controlled(
  initial,
  (value, onChange) => h(LocalizationProvider, { dateAdapter: AdapterDayjs }, h(Component, { value, onChange, ...props })),
  (value) => value?.format(format),
);

const autocomplete = (props, initial = null) => controlled(initial, (value, set) => h(M.Autocomplete, {
  options: countries, value, onChange: second(set), renderInput: (field) => h(M.TextField, { ...field, label: "Country" }), ...props,
}));

const tick = (Control, label, initial, props) =>
  controlled(initial, (checked, set) => h(M.FormControlLabel, { label, control: h(Control, { checked, onChange: second(set), ...props }) }));

const slider = (label, initial, props) => controlled(initial, (value, set) => h("div", null,
  h(M.Typography, { id: "label", gutterBottom: true }, label),
  h(M.Slider, { "aria-labelledby": "label", value, onChange: second(set), ...props })));

const items = folders((id, children) => ({ id, label: id, children }));
const tree = (initial, props) =>
  controlled(initial, (selectedItems, set) => h(RichTreeView, { items, selectedItems, onSelectedItemsChange: second(set), ...props }));

stage({
  text: text("Name"),
  "text-replace": text("Name", {}, "Old name"),
  "text-append": text("Name", {}, "Ada"),
  multiline: text("Notes", { multiline: true }),
  password: text("Password", { type: "password" }),
  "phone-digits": phone,
  "phone-formed": phone,

  date: picker(DatePicker, { label: "Arrival" }),
  "date-replace": picker(DateField, { label: "Arrival" }, dayjs("2025-11-30")),
  time: picker(TimePicker, { label: "Start" }, null, "HH:mm"),
  calendar: picker(DateCalendar, {}, dayjs("2027-03-01")),
  "date-native": text("Arrival", { type: "date", slotProps: { inputLabel: { shrink: true } } }),

  select: menu("Fruit", fruits),
  "select-long": menu("Country", countries),
  "select-multiple": menu("Fruit", fruits, [], { multiple: true }),
  "select-native": menu("Fruit", fruits, "Apple", { native: true }),
  autocomplete: autocomplete(),
  "autocomplete-select": autocomplete({}, "Chile"),
  "autocomplete-multiple": autocomplete({ multiple: true }, []),
  "autocomplete-free": autocomplete({ freeSolo: true }),

  checkbox: tick(M.Checkbox, "Newsletter", false),
  switch: tick(M.Switch, "Notifications", true),
  radio: controlled("Apple", (value, set) => h(M.FormControl, null,
    h(M.FormLabel, { id: "label" }, "Fruit"),
    h(M.RadioGroup, { "aria-labelledby": "label", value, onChange: second(set) },
      ...fruits.map((fruit) => h(M.FormControlLabel, { value: fruit, label: fruit, control: h(M.Radio) }))))),
  rating: controlled(2, (value, set) => h("div", null,
    h(M.Typography, { component: "legend" }, "Quality"), h(M.Rating, { name: "quality", value, onChange: second(set) }))),

  slider: slider("Volume", 30),
  "slider-steps": slider("Temperature", 30, { min: 10, max: 110, step: 10, marks: true, valueLabelDisplay: "auto" }),
  "slider-range": slider("Price", [20, 40]),
  "slider-vertical": slider("Volume", 30, { orientation: "vertical", sx: { height: 240 } }),

  tree: tree(null),
  "tree-checkbox": tree([], { checkboxSelection: true, multiSelect: true, defaultExpandedItems: ["Documents"] }),
  "tree-rename": controlled(null, (_, set) => h(RichTreeView, {
    items, isItemEditable: true, defaultExpandedItems: ["Documents"], onItemLabelChange: (id, label) => set([id, label]),
  })),

  "max-length": text("Code", { slotProps: { htmlInput: { maxLength: 4 } } }),
  "read-only": text("Name", { slotProps: { input: { readOnly: true } } }, "Ada"),
  "checkbox-fixed": tick(M.Checkbox, "Newsletter", false, { onChange() {} }),
  "slider-off-step": slider("Volume", 30, { step: 10 }),
});
