import { createElement as h } from "react";
import Select from "react-select";
import AsyncSelect from "react-select/async";
import CreatableSelect from "react-select/creatable";
import { countries, fruits, matching, options } from "./data.js";
import { controlled } from "./react.js";
import { stage } from "./stage.js";

const select = (Component, label, props, initial = null) => controlled(
  initial,
  (value, onChange) => h("div", null, h("label", { htmlFor: "field" }, label), h(Component, { inputId: "field", value, onChange, ...props })),
  (value) => (Array.isArray(value) ? value.map((option) => option.value) : value?.value),
);

const loadOptions = (text) => new Promise((resolve) => setTimeout(() => resolve(options(matching(countries, text))), 400));
const groups = [{ label: "Fruit", options: options(fruits) }, { label: "Nuts", options: options(["Almond", "Pecan"]) }];

stage({
  single: select(Select, "Country", { options: options(countries) }),
  change: select(Select, "Fruit", { options: options(fruits), isClearable: true }, options(fruits)[0]),
  unsearchable: select(Select, "Fruit", { options: options(fruits), isSearchable: false }),
  multi: select(Select, "Fruit", { options: options(fruits), isMulti: true }),
  grouped: select(Select, "Snack", { options: groups }),
  search: select(Select, "Country", { options: options(countries) }),
  creatable: select(CreatableSelect, "Fruit", { options: options(fruits) }),
  async: select(AsyncSelect, "Country", { loadOptions }),
  "async-select": select(AsyncSelect, "Country", { loadOptions }),
});
