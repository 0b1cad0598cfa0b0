import $ from "./jquery.js";
import "jquery-ui/dist/jquery-ui.js";
import "jquery-ui/dist/themes/base/jquery-ui.css";
import { countries, fruits } from "./data.js";
import { stage } from "./stage.js";

// widget applies a plugin to the elements of the class "it". Removing them destroys it.
const widget = (html, plugin, options, state) => (root) => {
  const it = $(root).html(html).find(".it")[plugin](options);
  return {
    state: () => state(it),
    dispose() {
      $("#ui-datepicker-div").stop(true, true).hide();
      $(root).empty();
    },
  };
};

const input = (label) => `<label for="field">${label}</label> <input id="field" class="it">`;
const menu = (label, items) => `<label for="field">${label}</label> <select id="field" class="it"><option>${items.join("<option>")}</select>`;
const tick = (type) => (label) => `<label for="${label}">${label}</label><input type="${type}" name="choice" id="${label}" class="it">`;
const track = (label) => `<p>${label}</p><div class="it"></div>`;
const row = (text) => `<li class="ui-state-default" style="margin: 3px; padding: 8px">${text}</li>`;
const list = (items) => `<ul class="it" style="float: left; width: 240px; padding: 0; list-style: none">${items.map(row).join("")}</ul>`;

const value = (it) => it.val();
const ticked = (it) => it.filter(":checked").attr("id");
const day = (it) => $.datepicker.formatDate("yy-mm-dd", it.datepicker("getDate"));
const order = (it) => it.children().toArray().map((item) => item.textContent);
const slider = widget(track("Volume"), "slider", { value: 30 }, (it) => it.slider("value"));

stage({
  spinner: widget(input("Quantity"), "spinner", {}, (it) => it.spinner("value")),
  date: widget(input("Arrival"), "datepicker", {}, day),
  calendar: widget(input("Arrival"), "datepicker", { defaultDate: new Date(2027, 2, 1) }, day),
  selectmenu: widget(menu("Fruit", fruits), "selectmenu", {}, value),
  autocomplete: widget(input("Country"), "autocomplete", { source: countries }, value),
  checkbox: widget(tick("checkbox")("Newsletter"), "checkboxradio", {}, ticked),
  radio: widget(fruits.map(tick("radio")).join(" "), "checkboxradio", {}, ticked),
  slider,
  "slider-keys": slider,
  "sort-down": widget(list(fruits), "sortable", {}, order),
  "sort-up": widget(list(fruits), "sortable", {}, order),
  "sort-far": widget(list(countries), "sortable", {}, (it) => order(it).indexOf("Austria")),
  "sort-across": widget(list(fruits) + list(["Almond", "Pecan"]), "sortable", { connectWith: ".it" }, (it) => order(it.last()).sort()),
});
