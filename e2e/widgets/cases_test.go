package widgets

type texts = []string

const (
	notes = "First line\nSecond line, with \"quotes\""
	phone = "(555) 123-4567"

	oldCode    = "function old() {\n  return 1;\n}\n" // as in pages/data.js
	javascript = `function greet(names) {
  for (const name of names) {
    if (name !== "") {
      console.log('Hello, ' + name, [1, 2]);
    }
  }
  return { count: names.length };
}`
	python = `def greet(names):
    for name in names:
        if name != "":
            print('Hello, ' + name, [1, 2])
    return {"count": len(names)}`
)

const (
	editor       element = `(?:textbox|spinbutton) .* focused` // which a double click has opened
	sliderHandle element = `(?:slider|clickable) `             // jQuery UI gives it no role, name or value
)

// The cases of a library stand together, so that its page loads once.
var widgets = []widget{
	{kind: "text", name: "mui-text", steps: do(typeIn(field("Name"), "Zoë O'Neil")), want: "Zoë O'Neil"},
	{kind: "text", name: "mui-text-replace", steps: do(replace(field("Name"), "Grace Hopper")), want: "Grace Hopper"},
	{kind: "text", name: "mui-text-append", steps: do(typeIn(field("Name"), " Lovelace")), want: "Ada Lovelace"},
	{kind: "text", name: "mui-multiline", steps: do(typeIn(field("Notes"), notes)), want: notes},
	{kind: "text", name: "mui-password", steps: do(typeIn(field("Password"), "c0rrect horse!")), want: "c0rrect horse!"},
	{kind: "masked", name: "mui-phone-digits", steps: do(typeIn(field("Phone"), "5551234567")), want: phone, shows: phone},
	{kind: "masked", name: "mui-phone-formed", steps: do(typeIn(field("Phone"), phone)), want: phone},
	{kind: "date", name: "mui-date", steps: do(typeIn(field("Arrival").or(field("Month")), "03/12/2027")), want: "2027-03-12"},
	{kind: "date", name: "mui-date-replace", steps: do(replace(field("Arrival").or(field("Month")), "03/12/2027")), want: "2027-03-12"},
	{kind: "date", name: "mui-time", steps: do(typeIn(field("Start").or(field("Hours")), "02:45 PM")), want: "14:45"},
	{kind: "date", name: "mui-calendar", steps: do(click(named("12"))), want: "2027-03-12"},
	{kind: "date", name: "mui-date-native", steps: do(typeIn(field("Arrival"), "2027-03-12")), want: "2027-03-12"},
	{kind: "select", name: "mui-select", steps: do(choose(field("Fruit"), "Cherry")), want: "Cherry"},
	{kind: "select", name: "mui-select-long", steps: do(choose(field("Country"), "Sweden")), want: "Sweden"},
	{kind: "select", name: "mui-select-multiple", steps: do(click(field("Fruit")), list, click(named("Banana")), click(named("Mango")), key("escape")), want: texts{"Banana", "Mango"}},
	{kind: "select", name: "mui-select-native", steps: do(choose(field("Fruit"), "Cherry")), want: "Cherry"},
	{kind: "autocomplete", name: "mui-autocomplete", steps: do(typeIn(field("Country"), "Nor"), list, click(named("Norway"))), want: "Norway"},
	{kind: "autocomplete", name: "mui-autocomplete-select", steps: do(choose(field("Country"), "Sweden")), want: "Sweden"},
	{kind: "autocomplete", name: "mui-autocomplete-multiple", steps: do(choose(field("Country"), "Chile"), choose(field("Country"), "Japan")), want: texts{"Chile", "Japan"}},
	{kind: "autocomplete", name: "mui-autocomplete-free", steps: do(typeIn(field("Country"), "Atlantis\n")), want: "Atlantis"},
	{kind: "checkbox", name: "mui-checkbox", steps: do(click(tick("Newsletter"))), want: true},
	{kind: "checkbox", name: "mui-switch", steps: do(click(tick("Notifications"))), want: false},
	{kind: "checkbox", name: "mui-radio", steps: do(click(tick("Cherry"))), want: "Cherry"},
	{kind: "checkbox", name: "mui-rating", steps: do(click(tick("4 Stars"))), want: 4},
	{kind: "slider", name: "mui-slider", steps: do(typeIn(field("Volume"), "73")), want: 73},
	{kind: "slider", name: "mui-slider-steps", steps: do(typeIn(field("Temperature"), "80")), want: 80},
	{kind: "slider", name: "mui-slider-range", steps: do(typeIn(`slider .*value="40"`, "65")), want: []int{20, 65}},
	{kind: "slider", name: "mui-slider-vertical", steps: do(typeIn(field("Volume"), "12")), want: 12},
	{kind: "tree", name: "mui-tree", steps: do(click(named("Pictures")), list, click(named("Family"))), want: "Family"},
	{kind: "tree", name: "mui-tree-checkbox", steps: do(click(tick("Letters"))), want: texts{"Letters"}},
	{kind: "tree", name: "mui-tree-rename", steps: do(doubleClick(named("Letters")), list, replace(editor, "Mail\n")), want: texts{"Letters", "Mail"}},
	{kind: declines, name: "mui-max-length", steps: do(typeIn(field("Code"), "ABCDEFG")), want: "ABCDEFG"},
	{kind: declines, name: "mui-read-only", steps: do(replace(field("Name"), "Grace")), want: "Grace"},
	{kind: declines, name: "mui-checkbox-fixed", steps: do(click(tick("Newsletter"))), want: true},
	{kind: declines, name: "mui-slider-off-step", steps: do(typeIn(field("Volume"), "73")), want: 73},

	{kind: "text", name: "antd-text", steps: do(replace(field("Name"), "Grace Hopper")), want: "Grace Hopper"},
	{kind: "text", name: "antd-textarea", steps: do(typeIn(field("Notes"), notes)), want: notes},
	{kind: "text", name: "antd-number", steps: do(replace(field("Quantity"), "42")), want: 42},
	{kind: "text", name: "antd-validated", steps: do(typeIn(field("Email"), "ada.example")), want: "ada.example", event: "This is not an email address"},
	{kind: "text", name: "antd-code", steps: do(typeIn(field("1 of 6"), "493817")), want: "493817"},
	{kind: "masked", name: "antd-amount-digits", steps: do(replace(field("Amount"), "1234567")), want: 1234567, shows: "$ 1,234,567"},
	{kind: "masked", name: "antd-amount-formed", steps: do(replace(field("Amount"), "$ 1,234,567")), want: 1234567},
	{kind: "date", name: "antd-date", steps: do(typeIn(field("Arrival"), "2027-03-12\n")), want: "2027-03-12"},
	{kind: "date", name: "antd-date-replace", steps: do(replace(field("Arrival"), "2027-03-12\n")), want: "2027-03-12"},
	{kind: "date", name: "antd-date-range", steps: do(typeIn(field("Stay").or(field("Start date")), "2027-03-12"), typeIn(field("End date"), "2027-03-19\n")), want: texts{"2027-03-12", "2027-03-19"}},
	{kind: "date", name: "antd-time", steps: do(typeIn(field("Start"), "14:45:00\n")), want: "14:45:00"},
	{kind: "date", name: "antd-calendar", steps: do(click(field("Arrival")), list, click(named("2027-03-17").or(named("17")))), want: "2027-03-17"},
	{kind: "select", name: "antd-select", steps: do(choose(field("Fruit"), "Grape")), want: "Grape"},
	{kind: "select", name: "antd-select-long", steps: do(choose(field("Country"), "Sweden")), want: "Sweden"},
	{kind: "select", name: "antd-select-multiple", steps: do(choose(field("Fruit"), "Banana"), choose(field("Fruit"), "Mango")), want: texts{"Banana", "Mango"}},
	{kind: "select", name: "antd-cascader", steps: do(click(field("Folder")), list, click(holding("Pictures")), list, click(holding("Family"))), want: texts{"Pictures", "Family"}},
	{kind: "autocomplete", name: "antd-select-search", steps: do(choose(field("Country"), "Sweden")), want: "Sweden"},
	{kind: "autocomplete", name: "antd-tags", steps: do(typeIn(field("Tags"), "urgent\n")), want: texts{"urgent"}},
	{kind: "autocomplete", name: "antd-autocomplete", steps: do(typeIn(field("Country"), "Nor"), list, click(named("Norway"))), want: "Norway"},
	{kind: "checkbox", name: "antd-checkbox", steps: do(click(tick("Newsletter"))), want: true},
	{kind: "checkbox", name: "antd-switch", steps: do(click(tick("Notifications"))), want: true},
	{kind: "checkbox", name: "antd-radio", steps: do(click(tick("Cherry"))), want: "Cherry"},
	{kind: "checkbox", name: "antd-radio-buttons", steps: do(click(tick("Cherry").or(named("Cherry")))), want: "Cherry"},
	{kind: "checkbox", name: "antd-segmented", steps: do(click(tick("Cherry").or(named("Cherry")))), want: "Cherry"},
	{kind: "slider", name: "antd-slider", steps: do(typeIn(field("Volume"), "73")), want: 73},
	{kind: "slider", name: "antd-slider-range", steps: do(typeIn(`slider .*value="40"`, "65")), want: []int{20, 65}},
	{kind: "tree", name: "antd-tree", steps: do(click(holding("Family"))), want: texts{"Family"}},
	{kind: "tree", name: "antd-tree-directory", steps: do(click(holding("Pictures")), list, click(holding("Family"))), want: texts{"Family"}},
	{kind: "tree", name: "antd-tree-checkbox", steps: do(click(tick("Letters"))), want: texts{"Letters"}},
	{kind: "tree", name: "antd-tree-select", steps: do(choose(field("Folder"), "Family")), want: "Family"},
	{kind: "sortable", name: "antd-tree-drag", steps: do(drag(holding("Invoices"), holding("Pictures"))), want: texts{"Invoices", "Pictures"}},
	{kind: "grid", name: "antd-table-select", steps: do(click(tick("Olga"))), want: texts{"Olga"}},
	{kind: "grid", name: "antd-table-sort", steps: do(click(holding("Age"))), want: texts{"age", "ascend"}},
	{kind: declines, name: "antd-max-length", steps: do(typeIn(field("Code"), "ABCDEFG")), want: "ABCDEFG"},
	{kind: declines, name: "antd-switch-fixed", steps: do(click(tick("Notifications"))), want: true},
	{kind: declines, name: "antd-slider-off-step", steps: do(typeIn(field("Volume"), "73")), want: 73},
	{kind: declines, name: "antd-option-disabled", steps: do(choose(field("Fruit"), "Cherry")), want: "Cherry"},

	{kind: "select", name: "reactselect-single", steps: do(choose(field("Country"), "Sweden")), want: "Sweden"},
	{kind: "select", name: "reactselect-change", steps: do(choose(field("Fruit"), "Cherry")), want: "Cherry"},
	{kind: "select", name: "reactselect-unsearchable", steps: do(choose(field("Fruit"), "Cherry")), want: "Cherry"},
	{kind: "select", name: "reactselect-multi", steps: do(choose(field("Fruit"), "Banana"), choose(field("Fruit"), "Mango")), want: texts{"Banana", "Mango"}},
	{kind: "select", name: "reactselect-grouped", steps: do(click(field("Snack")), list, click(named("Pecan"))), want: "Pecan"},
	{kind: "autocomplete", name: "reactselect-search", steps: do(typeIn(field("Country"), "Norw\n")), want: "Norway"},
	{kind: "autocomplete", name: "reactselect-creatable", steps: do(typeIn(field("Fruit"), "Quince"), list, click(holding("Create"))), want: "Quince"},
	{kind: "autocomplete", name: "reactselect-async", steps: do(typeIn(field("Country"), "Nor"), list, click(named("Norway"))), want: "Norway"},
	{kind: "autocomplete", name: "reactselect-async-select", steps: do(choose(field("Country"), "Norway")), want: "Norway"},

	{kind: "masked", name: "imask-phone-digits", steps: do(typeIn(field("Phone"), "5551234567")), want: "5551234567", shows: phone},
	{kind: "masked", name: "imask-phone-formed", steps: do(typeIn(field("Phone"), phone)), want: "5551234567"},
	{kind: "masked", name: "imask-blanks-digits", steps: do(typeIn(field("Phone"), "5551234567")), want: "5551234567", shows: phone},
	{kind: "masked", name: "imask-blanks-formed", steps: do(typeIn(field("Phone"), phone)), want: "5551234567"},
	{kind: "masked", name: "imask-prefix", steps: do(typeIn(field("Phone"), "9161234567")), want: "79161234567", shows: "+7 (916) 123-45-67"},
	{kind: "masked", name: "imask-amount-digits", steps: do(typeIn(field("Amount"), "1234567.89")), want: "1234567.89", shows: "1,234,567.89"},
	{kind: "masked", name: "imask-amount-formed", steps: do(typeIn(field("Amount"), "1,234,567.89")), want: "1234567.89"},
	{kind: "masked", name: "imask-date", steps: do(typeIn(field("Birthday"), "12.03.1987")), want: "12.03.1987"},
	{kind: "masked", name: "imask-card-replace", steps: do(replace(field("Card"), "4242424242424242")), want: "4242424242424242", shows: "4242 4242 4242 4242"},
	{kind: declines, name: "imask-letters", steps: do(typeIn(field("Postcode"), "SW1A2")), want: "SW1A2"},

	{kind: "text", name: "jqueryui-spinner", steps: do(typeIn(field("Quantity"), "42")), want: 42},
	{kind: "date", name: "jqueryui-date", steps: do(typeIn(field("Arrival"), "03/12/2027")), want: "2027-03-12"},
	{kind: "date", name: "jqueryui-calendar", steps: do(click(field("Arrival")), list, click(named("17"))), want: "2027-03-17"},
	{kind: "select", name: "jqueryui-selectmenu", steps: do(choose(`combobox `, "Cherry")), want: "Cherry"},
	{kind: "autocomplete", name: "jqueryui-autocomplete", steps: do(typeIn(field("Country"), "Nor"), list, click(named("Norway"))), want: "Norway"},
	{kind: "checkbox", name: "jqueryui-checkbox", steps: do(click(tick("Newsletter").or(named("Newsletter")))), want: "Newsletter"},
	{kind: "checkbox", name: "jqueryui-radio", steps: do(click(tick("Cherry").or(named("Cherry")))), want: "Cherry"},
	{kind: "slider", name: "jqueryui-slider", steps: do(typeIn(sliderHandle, "73")), want: 73},
	{kind: "slider", name: "jqueryui-slider-keys", steps: do(click(sliderHandle), key("right"), key("right"), key("right")), want: 33},
	{kind: "sortable", name: "jqueryui-sort-down", steps: do(drag(named("Apple"), named("Grape"))), want: texts{"Banana", "Cherry", "Grape", "Apple", "Mango"}},
	{kind: "sortable", name: "jqueryui-sort-up", steps: do(drag(named("Mango"), named("Banana"))), want: texts{"Apple", "Mango", "Banana", "Cherry", "Grape"}},
	{kind: "sortable", name: "jqueryui-sort-far", steps: do(drag(named("Austria"), named("Japan"))), want: 24},
	{kind: "sortable", name: "jqueryui-sort-across", steps: do(drag(named("Cherry"), named("Pecan"))), want: texts{"Almond", "Cherry", "Pecan"}},

	{kind: "grid", name: "aggrid-edit-text", steps: do(doubleClick(named("Riga")), list, replace(editor, "Oslo\n")), want: texts{"Lisbon", "Taipei", "Oslo", "Cairo"}},
	{kind: "grid", name: "aggrid-type-in-cell", steps: do(click(named("Riga")), typing("Oslo\n")), want: texts{"Lisbon", "Taipei", "Oslo", "Cairo"}},
	{kind: "grid", name: "aggrid-edit-number", steps: do(doubleClick(named("35")), list, replace(editor, "36\n")), want: []int{41, 29, 36, 52}},
	{kind: "grid", name: "aggrid-edit-select", steps: do(doubleClick(named("Riga")), list, choose(`combobox `, "Oslo")), want: texts{"Lisbon", "Taipei", "Oslo", "Cairo"}},
	{kind: "grid", name: "aggrid-edit-boolean", steps: do(click(tick("Olga"))), want: []bool{false, false, true, false}},
	{kind: "grid", name: "aggrid-select-row", steps: do(click(tick("Olga"))), want: texts{"Olga"}},
	{kind: "grid", name: "aggrid-select-far-row", steps: do(scrollDown(named("Belgium"), 20), list, click(tick("Sweden"))), want: texts{"Sweden"}},
	{kind: "grid", name: "aggrid-sort", steps: do(click(named("Age"))), want: texts{"Chen", "Olga", "Maria", "Amir"}},
	{kind: "grid", name: "aggrid-filter", steps: do(typeIn(field("City"), "ai")), want: texts{"Chen", "Amir"}},
	{kind: "sortable", name: "aggrid-drag-row", steps: do(drag(named("Maria"), named("Olga"))), want: texts{"Chen", "Olga", "Maria", "Amir"}},
	{kind: "sortable", name: "aggrid-drag-column", steps: do(drag(named("Name"), named("Age"))), want: texts{"city", "age", "name"}},

	{kind: "code", name: "codemirror-javascript", steps: do(typeIn(field("Source"), javascript)), want: javascript},
	{kind: "code", name: "codemirror-python", steps: do(typeIn(field("Source"), python)), want: python},
	{kind: "code", name: "codemirror-replace", steps: do(replace(field("Source"), javascript)), want: javascript},
	{kind: "code", name: "codemirror-append", steps: do(typeIn(field("Source"), javascript)), want: oldCode + javascript},

	{kind: "code", name: "monaco-javascript", steps: do(typeIn(field("Source"), javascript)), want: javascript},
	{kind: "code", name: "monaco-python", steps: do(typeIn(field("Source"), python)), want: python},
	{kind: "code", name: "monaco-replace", steps: do(replace(field("Source"), javascript)), want: javascript},
	{kind: "code", name: "monaco-append", steps: do(typeIn(field("Source"), javascript)), want: oldCode + javascript},
}
